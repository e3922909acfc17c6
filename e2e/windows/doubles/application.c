/*
 * The application behind the UI Automation double. Its file name picks its part:
 *   widgets.exe LOG          the driver contract's window; it logs what happens to it, a JSON line each
 *   quirks.exe LOG           the same, with the controls of quirks.h
 *   explorer.exe             exits with 1, and has a process that is already running show a window
 *   ApplicationFrameHost.exe, CalculatorApp.exe and calc.exe: a Store application's frame, content and launcher
 */
#include "model.h"

#define FRAME_CLASS L"ApplicationFrameWindow"

static Model *model;
static HWND server;
static const WCHAR *logPath;
static int reads, dialog, confirm, display, total, entry;

static int add(int parent, int type, const WCHAR *name, int flags) {
  Node *node = &model->nodes[model->count];
  *node = (Node){.parent = parent, .type = type, .flags = flags};
  wcscpy(node->name, name);
  return model->count++;
}

/* Backs a node with a real control, which takes real clicks and keys. */
static int control(int index, const WCHAR *className, DWORD style) {
  Node *node = &model->nodes[index];
  node->window = CreateWindowW(className, node->flags & HAS_VALUE ? L"" : node->name, WS_CHILD | WS_VISIBLE | style,
                               10, 28 * index, 200, 24, server, (HMENU)(INT_PTR)index, NULL, NULL);
  EnableWindow(node->window, !(node->flags & DISABLED));
  return index;
}

static void button(const WCHAR *name, int flags) {
  control(add(0, UIA_ButtonControlTypeId, name, CAN_INVOKE | flags), L"Button", 0);
}

static void edit(const WCHAR *name, int flags) {
  control(add(0, UIA_EditControlTypeId, name, HAS_VALUE | flags), L"Edit",
          WS_BORDER | ES_AUTOHSCROLL | (flags & PASSWORD ? ES_PASSWORD : 0));
}

static void attach(HWND window, int index) {
  model->nodes[index].window = window;
  SetPropW(window, SERVER_PROPERTY, server);
  SetPropW(window, NODE_PROPERTY, (HANDLE)(INT_PTR)index);
}

static void report(const WCHAR *name, const char *json, const WCHAR *text) {
  FILE *log = logPath ? _wfopen(logPath, L"ab") : NULL;
  if (!log) return;
  fprintf(log, "[\"%ls\",%s", name, text ? "\"" : json);
  for (const WCHAR *unit = text; unit && *unit; unit++) fprintf(log, "\\u%04x", *unit);
  fputs(text ? "\"]\n" : "]\n", log);
  fclose(log);
}

static void reportNumber(const WCHAR *name, double number) {
  char json[32];
  snprintf(json, sizeof json, "%g", number);
  report(name, json, NULL);
}

/* Like a WinForms handler, this returns only once its dialog has closed. */
static void ask(void) {
  HWND window = CreateWindowW(L"Widgets", L"Are you sure", WS_POPUP | WS_CAPTION | WS_VISIBLE, 300, 200, 240, 120, server, NULL, NULL, NULL);
  attach(window, dialog);
  model->nodes[dialog].flags &= ~GONE;
  model->nodes[confirm].flags &= ~GONE;
  EnableWindow(server, FALSE);
  for (MSG message; !(model->nodes[dialog].flags & GONE) && GetMessageW(&message, NULL, 0, 0);) DispatchMessageW(&message);
  EnableWindow(server, TRUE);
  DestroyWindow(window);
}

static HWND openWindow(const WCHAR *className, const WCHAR *title, DWORD style, HWND parent);
#include "quirks.h"

static const WCHAR *digits[] = {L"Zero", L"One", L"Two", L"Three", L"Four", L"Five", L"Six", L"Seven", L"Eight", L"Nine"};

static void calculate(const WCHAR *key) {
  for (int digit = 0; digit < 10; digit++)
    if (!wcscmp(key, digits[digit])) entry = 10 * entry + digit;
  if (!wcscmp(key, L"Clear")) total = entry = 0;
  if (!wcscmp(key, L"Plus")) total += entry, entry = 0;
  if (!wcscmp(key, L"Equals")) entry += total, total = 0;
  swprintf(model->nodes[display].name, TEXT_SIZE, L"Display is %d", entry);
}

static void press(int index) {
  Node *node = &model->nodes[index];
  if (display) return calculate(node->name);
  report(index == confirm ? L"answered" : node->name, "true", NULL);
  if (!wcscmp(node->name, L"Keep")) wcscpy(node->name, L"Delete");
  if (!wcscmp(node->name, L"Ask")) ask();
  if (page) pressQuirk(index);
  if (index != confirm) return;
  model->nodes[dialog].flags |= GONE;
  node->flags |= GONE;
  PostMessageW(server, WM_NULL, 0, 0);
}

static void act(int index, int operation) {
  if (index >= FIRST_CELL) {
    if (operation == SELECT) memset(model->selectedCells, 0, sizeof model->selectedCells);
    if (operation != REVEAL) model->selectedCells[index - FIRST_CELL] = operation != DESELECT;
    return;
  }
  Node *node = &model->nodes[index];
  if (page && index == size && operation == EXPAND) showPopup(dropDown, size, TRUE);
  if (page && operation == SET_TEXT) report(L"written", NULL, node->name);
  switch (operation) {
    case INVOKE:
      if (!wcscmp(node->framework, L"WinForm")) model->invoking = TRUE;
      press(index);
      model->invoking = FALSE;
      return;
    case TOGGLE: node->flags ^= ON; return report(node->name, node->flags & ON ? "true" : "false", NULL);
    case SET_TEXT: return (void)SetWindowTextW(node->window, model->text);
    case SET_NUMBER: node->number = model->number; return reportNumber(node->name, node->number);
    case FOCUS: return (void)SetFocus(node->window);
    case SELECT:
      for (int other = 0; other < model->count; other++)
        if (model->nodes[other].parent == node->parent) model->nodes[other].flags &= ~ON;
      /* fall through */
    case EXPAND: node->flags |= ON; return;
    case DESELECT:
    case COLLAPSE: node->flags &= ~ON; return;
    case SCROLL: return reportNumber(L"scrolled", model->number);
    case SHOW: return reportNumber(L"shown", model->number);
    case CARET: return reportNumber(L"caret", model->number);
    case REVEAL: return report(L"revealed", NULL, node->name);
    case FLOOD: return report(L"flooded", "true", NULL);
    case CLOSE: return report(L"closing", "true", NULL);
    case LEGACY: return report(node->name, "true", NULL);
  }
}

static void refresh(void) {
  for (Node *node = model->nodes; node < model->nodes + model->count; node++) {
    if (node->window) GetWindowRect(node->window, &node->bounds);
    else node->bounds = model->nodes[node->parent].bounds;
    if (node->flags & HAS_VALUE) GetWindowTextW(node->window, node->value, TEXT_SIZE);
    node->flags = node->window && GetFocus() == node->window ? node->flags | FOCUSED : node->flags & ~FOCUSED;
  }
}

/* The application answers nothing for as long as the file LOG.frozen exists. */
static void freezeIfAsked(void) {
  WCHAR path[MAX_PATH];
  swprintf(path, MAX_PATH, L"%ls.frozen", logPath ? logPath : L"");
  while (logPath && GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES) Sleep(20);
}

static LRESULT CALLBACK handle(HWND window, UINT message, WPARAM wParam, LPARAM lParam) {
  freezeIfAsked();
  switch (message) {
    case WM_READ: reads++; refresh(); return TRUE;
    case WM_ACT: act(wParam, lParam); return TRUE;
    case WM_OPEN_LATER: Sleep(3000); ShowWindow(window, SW_SHOW); return 0;
    case WM_COUNT_READS: return reads;
    case WM_FAIL: model->failures = wParam, model->failure = lParam; return 0;
    case WM_SPOIL_BULK: model->bulkAnswer = wParam; return 0;
    case WM_MOUSEACTIVATE:
      if (window == popup || window == dropDown) return MA_NOACTIVATE;
      break;
    case WM_MOUSEWHEEL: reportNumber(L"wheel", GET_WHEEL_DELTA_WPARAM(wParam)); return 0;
    case WM_RBUTTONUP: report(L"right", "true", NULL); return 0;
    case WM_MBUTTONUP: report(L"with Ctrl", wParam & MK_CONTROL ? "true" : "false", NULL); return 0;
    case WM_LBUTTONDBLCLK: report(L"double", "true", NULL); return 0;
    case WM_LBUTTONUP: reportNumber(L"released", LOWORD(lParam)); return 0;
    case WM_COMMAND:
      if (HIWORD(wParam) == BN_CLICKED) press(LOWORD(wParam));
      if (display) SetFocus(window);
      if (HIWORD(wParam) != EN_CHANGE) return 0;
      refresh();
      report(model->nodes[LOWORD(wParam)].name, NULL, model->nodes[LOWORD(wParam)].value);
      return 0;
    case WM_SIZE:
      /* A minimized Store application takes its content out of its frame. */
      if (model || !GetPropW(window, SERVER_PROPERTY)) break;
      ShowWindow(GetPropW(window, SERVER_PROPERTY), wParam == SIZE_MINIMIZED ? SW_HIDE : SW_SHOWNA);
      SetParent(GetPropW(window, SERVER_PROPERTY), wParam == SIZE_MINIMIZED ? NULL : window);
      break;
    case WM_CHAR:
      if (!model) SendMessageW(GetWindow(window, GW_CHILD), message, wParam, lParam);
      else if (display) calculate(wParam >= '0' && wParam <= '9' ? digits[wParam - '0'] : L"Clear");
      return 0;
    case WM_DESTROY:
      if (window == server) PostQuitMessage(0);
  }
  return DefWindowProcW(window, message, wParam, lParam);
}

static HWND openWindow(const WCHAR *className, const WCHAR *title, DWORD style, HWND parent) {
  RegisterClassW(&(WNDCLASSW){.style = CS_DBLCLKS, .lpfnWndProc = handle, .lpszClassName = className, .hbrBackground = CreateSolidBrush(RGB(10, 120, 240))});
  return CreateWindowW(className, title, style, parent ? 0 : 40, parent ? 0 : 40, 500, 480, parent, NULL, NULL, NULL);
}

static void buildWidgets(BOOL hidden) {
  server = openWindow(L"Widgets", hidden ? L"Folder" : L"Widgets", WS_OVERLAPPEDWINDOW, NULL);
  model = openModel(server);
  attach(server, add(-1, UIA_WindowControlTypeId, L"Widgets", IS_WINDOW));
  edit(L"Customer", 0);
  edit(L"Passphrase", PASSWORD);
  edit(L"Locked", DISABLED);
  button(L"Inert", 0);
  button(L"Late", DISABLED);
  button(L"Keep", 0);
  button(L"Ask", 0);
  add(0, UIA_CheckBoxControlTypeId, L"Express", CAN_TOGGLE);
  add(0, UIA_SliderControlTypeId, L"Volume", HAS_RANGE);
  add(0, UIA_ButtonControlTypeId, L"Old", HAS_LEGACY | NO_RUNTIME_ID);
  add(0, UIA_EditControlTypeId, L"PIN", PASSWORD);
  Node *notes = &model->nodes[add(0, UIA_DocumentControlTypeId, L"Notes", HAS_TEXT)];
  wcscpy(notes->value, L"one\rtwo");
  wcscpy(notes->className, L"RichEditD2DPT");
  int tabs = add(0, UIA_TabControlTypeId, L"", HAS_SELECTION);
  add(tabs, UIA_TabItemControlTypeId, L"First", CAN_SELECT | ON);
  add(tabs, UIA_TabItemControlTypeId, L"Second", CAN_SELECT);
  int colour = add(0, UIA_ComboBoxControlTypeId, L"Colour", CAN_EXPAND | HAS_SELECTION);
  add(colour, UIA_ListItemControlTypeId, L"Red", CAN_SELECT | ON);
  add(colour, UIA_ListItemControlTypeId, L"Green", CAN_SELECT);
  int table = add(0, UIA_DataGridControlTypeId, L"Orders", IS_GRID | CAN_SCROLL);
  add(table, UIA_HeaderItemControlTypeId, L"Order", 0);
  add(table, UIA_HeaderItemControlTypeId, L"Amount", 0);
  /* UI Automation shows a dialog within the window that owns it. */
  dialog = add(0, UIA_WindowControlTypeId, L"Are you sure", IS_WINDOW | MODAL | GONE);
  confirm = add(dialog, UIA_ButtonControlTypeId, L"Confirm", CAN_INVOKE | GONE);
  if (!hidden) ShowWindow(server, SW_SHOW);
}

static void buildCalculator(void) {
  static const WCHAR *keys[] = {L"Clear", L"Plus", L"Equals", L"Two", L"Four", L"Eight", L"Clear entry", L"Positive negative"};
  HWND frame;
  while (!(frame = FindWindowW(FRAME_CLASS, NULL))) Sleep(20);
  server = openWindow(L"Windows.UI.Core.CoreWindow", L"Calculator", WS_CHILD | WS_VISIBLE, frame);
  model = openModel(server);
  attach(frame, add(-1, UIA_WindowControlTypeId, L"Calculator", IS_WINDOW));
  for (size_t key = 0; key < ARRAYSIZE(keys); key++) button(keys[key], 0);
  display = add(0, UIA_TextControlTypeId, L"Display is 7", 0);
  entry = 7;
  wcscpy(model->nodes[display].id, L"CalculatorResults");
}

/* Shows an application that is already running, and is no child of this process. */
static void wakeCalculator(void) {
  HWND frame;
  while (!(frame = FindWindowW(FRAME_CLASS, NULL)) || !GetPropW(frame, SERVER_PROPERTY)) Sleep(20);
  ShowWindowAsync(frame, SW_SHOW);
}

int wmain(int count, WCHAR **arguments) {
  if (wcsstr(arguments[0], L"calc.exe")) return wakeCalculator(), 0;
  if (wcsstr(arguments[0], L"explorer.exe") && count == 1) return PostMessageW(FindWindowW(L"Widgets", L"Folder"), WM_OPEN_LATER, 0, 0), 1;
  logPath = count > 1 ? arguments[1] : NULL;
  if (wcsstr(arguments[0], L"ApplicationFrameHost")) server = openWindow(FRAME_CLASS, L"Calculator", WS_OVERLAPPEDWINDOW, NULL);
  else if (wcsstr(arguments[0], L"CalculatorApp")) buildCalculator();
  else if (wcsstr(arguments[0], L"quirks")) buildQuirks();
  else buildWidgets(wcsstr(arguments[0], L"explorer.exe") != NULL);
  for (MSG message; GetMessageW(&message, NULL, 0, 0);) {
    TranslateMessage(&message);
    DispatchMessageW(&message);
  }
  return 0;
}
