/* A window whose controls behave as people have reported of Notepad, WPF, Windows Forms, Chromium and Qt. */
static int page, size, popupNode, rows;
static HWND dropDown, popup;
static WNDPROC plainEdit;

static int of(const WCHAR *framework, int index) { return wcscpy(model->nodes[index].framework, framework), index; }

/* Windows 11's Notepad: a character that comes while the last is being handled is taken for the next one too. */
static LRESULT CALLBACK slowEdit(HWND window, UINT message, WPARAM wParam, LPARAM lParam) {
  static LONG lastAt, sentAt;
  static WPARAM last;
  if (message == WM_KEYDOWN) sentAt = GetMessageTime();
  if (message == WM_CHAR && wParam >= ' ') {
    if (sentAt - lastAt < (last == ' ' ? 60 : 20)) {
      CallWindowProcW(plainEdit, window, message, '\b', lParam);
      CallWindowProcW(plainEdit, window, message, wParam, lParam);
    }
    lastAt = sentAt, last = wParam;
  }
  return CallWindowProcW(plainEdit, window, message, wParam, lParam);
}

static HWND openPopup(int x) {
  return CreateWindowExW(WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE | WS_EX_TOPMOST, L"Widgets", L"", WS_POPUP, x, 100, 120, 80, server, NULL, NULL, NULL);
}

static void addToPopup(HWND window, int index, int row) {
  model->nodes[index].window = CreateWindowW(L"Button", model->nodes[index].name, WS_CHILD | WS_VISIBLE, 0, 30 * row, 120, 28, window, (HMENU)(INT_PTR)index, NULL, NULL);
}

/* WPF makes a popup's elements as it opens. */
static void showPopup(HWND window, int parent, BOOL open) {
  for (Node *node = model->nodes; node < model->nodes + model->count; node++)
    if (node->parent == parent || node->window == window) node->flags = open ? node->flags & ~GONE : node->flags | GONE;
  ShowWindow(window, open ? SW_SHOWNOACTIVATE : SW_HIDE);
}

static void pressQuirk(int index) {
  Node *node = &model->nodes[index];
  if (!wcscmp(node->framework, L"WinForm")) ask();
  if (!wcscmp(node->name, L"Filter")) showPopup(popup, popupNode, TRUE);
  if (node->parent == popupNode) showPopup(popup, popupNode, FALSE);
  if (!wcscmp(node->name, L"Load")) {
    model->nodes[rows].flags &= ~GONE;
    for (int row = 0; row < MANY_ROWS; row++) SendMessageW(model->nodes[rows].window, LB_ADDSTRING, 0, (LPARAM)L"");
  }
  if (node->parent != size) return;
  wcscpy(model->nodes[size].value, node->name);
  model->nodes[size].flags &= ~ON;
  showPopup(dropDown, size, FALSE);
}

static void buildQuirks(void) {
  WNDCLASSW forms;
  GetClassInfoW(NULL, L"Button", &forms);
  forms.lpszClassName = L"WindowsForms10.BUTTON.app.0.141b42a";
  forms.style &= ~CS_GLOBALCLASS;
  RegisterClassW(&forms);
  DestroyWindow(openWindow(L"Widgets", L"", WS_POPUP, NULL));
  server = openWindow(L"Notepad", L"Widgets", WS_OVERLAPPEDWINDOW, NULL);
  model = openModel(server);
  attach(server, add(-1, UIA_WindowControlTypeId, L"Widgets", IS_WINDOW));
  page = control(add(0, UIA_EditControlTypeId, L"Page", HAS_VALUE), L"Edit", ES_MULTILINE | ES_AUTOHSCROLL);
  plainEdit = (WNDPROC)SetWindowLongPtrW(model->nodes[page].window, GWLP_WNDPROC, (LONG_PTR)slowEdit);
  of(L"WinForm", control(add(0, UIA_ButtonControlTypeId, L"Export", CAN_INVOKE), forms.lpszClassName, 0));
  of(L"WinForm", control(add(0, UIA_MenuItemControlTypeId, L"About", CAN_INVOKE), L"Button", 0));
  of(L"WinForm", add(0, UIA_MenuItemControlTypeId, L"Options", CAN_INVOKE | OFFSCREEN));
  of(L"WPF", control(add(0, UIA_EditControlTypeId, L"Bound", HAS_VALUE), L"Edit", 0));
  button(L"Filter", 0);
  button(L"Load", 0);
  size = of(L"WPF", control(add(0, UIA_ComboBoxControlTypeId, L"Size", CAN_EXPAND | SHOWS_CHOICE), L"Static", 0));
  rows = control(add(0, UIA_ListControlTypeId, L"Rows", ENDLESS | GONE), L"ListBox", 0);
  dropDown = openPopup(300);
  addToPopup(dropDown, add(size, UIA_ListItemControlTypeId, L"Small", CAN_SELECT | GONE), 0);
  addToPopup(dropDown, add(size, UIA_ListItemControlTypeId, L"Large", CAN_SELECT | GONE), 1);
  attach(popup = openPopup(500), popupNode = add(0, UIA_WindowControlTypeId, L"", GONE));
  addToPopup(popup, add(popupNode, UIA_ButtonControlTypeId, L"Apply", GONE), 0);
  int view = add(0, UIA_PaneControlTypeId, L"", NOT_IN_BULK);
  wcscpy(model->nodes[view].className, L"Chrome_WidgetWin_1");
  int document = of(L"Chrome", add(view, UIA_DocumentControlTypeId, L"Shop", 0));
  wcscpy(model->nodes[document].className, L"editor");
  of(L"Chrome", add(document, UIA_EditControlTypeId, L"Search", HAS_TEXT));
  int inner = add(add(0, UIA_GroupControlTypeId, L"", NOT_CONTROL), UIA_ButtonControlTypeId, L"Inner", 0);
  add(inner, UIA_TextControlTypeId, L"Inner", NOT_CONTROL);
  add(0, UIA_TextControlTypeId, L"Total", NOT_CONTROL);
  wcscpy(model->nodes[add(0, UIA_EditControlTypeId, L"Letter", HAS_TEXT)].value, L"\U0001F642\U0001F642 Dear Ada,\r\nthanks");
  add(0, UIA_DataGridControlTypeId, L"Orders", IS_GRID);
  dialog = add(0, UIA_WindowControlTypeId, L"Are you sure", IS_WINDOW | MODAL | GONE);
  confirm = add(dialog, UIA_ButtonControlTypeId, L"Confirm", CAN_INVOKE | GONE);
  ShowWindow(server, SW_SHOW);
}
