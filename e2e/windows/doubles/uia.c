/*
 * A COM server that stands in for CUIAutomation8. Its vtables are laid out by the real headers, and a slot that
 * it does not fill crashes the caller. It serves only a process that sets UIA_DOUBLE_LEDGER.
 */
#include <initguid.h>
#include "model.h"
#include "ledger.h"

enum { MOST_PROPERTIES = 64 };

/* One shape serves every interface. Objects are never freed, so that a use after the last release is counted. */
typedef struct Object {
  const void *methods;
  LONG references;
  HWND server;
  int node;
  /* A cache request, or what an element was read with. */
  PROPERTYID properties[MOST_PROPERTIES];
  int propertyCount, scope;
  Model *cache;
  /* An array's elements. */
  int items[MOST_NODES], itemCount;
  /* A text range. */
  int from, to;
  BOOL raw;
} Object;

static const IUIAutomationElementVtbl elementMethods;
static const IUIAutomationElementArrayVtbl arrayMethods;
static const IUIAutomationTextRangeVtbl rangeMethods;
static IUnknown notSupported;
static BOOL autoSetFocus = TRUE;
static DWORD connectionTimeout = 2000, transactionTimeout;

static Object *use(void *pointer) {
  Object *object = pointer;
  if (object->references <= 0) misuses++;
  return object;
}

static HRESULT make(const void *methods, const Object *like, int node, void *out) {
  Object *object = calloc(1, sizeof *object);
  if (like) *object = *like;
  object->methods = methods;
  object->references = 1;
  object->node = node;
  made++, liveObjects++;
  return *(Object **)out = object, S_OK;
}

static ULONG WINAPI addRef(void *self) { return ++use(self)->references; }

static ULONG WINAPI release(void *self) {
  if (--use(self)->references == 0) liveObjects--;
  return ((Object *)self)->references;
}

static HRESULT WINAPI query(void *self, REFIID id, void **out) {
  if (!IsEqualIID(id, &IID_IUIAutomation) && !IsEqualIID(id, &IID_IUIAutomation2)) return *out = NULL, E_NOINTERFACE;
  return addRef(self), *out = self, S_OK;
}

#define UNKNOWN .QueryInterface = (void *)query, .AddRef = (void *)addRef, .Release = (void *)release

static Model *modelOf(HWND server) {
  static HWND known;
  static Model *model;
  return server == known ? model : (model = openModel(known = server));
}

/* One round trip to the application, which blocks while it is frozen. */
static Model *readModel(HWND server) {
  Model *model = modelOf(server);
  while (model->invoking) Sleep(20);
  return SendMessageW(server, WM_READ, 0, 0) ? model : NULL;
}

static Node nodeIn(const Model *model, int index) {
  if (index < FIRST_CELL) return model->nodes[index];
  if (index >= FIRST_ROW) {
    Node item = {.parent = -1, .type = UIA_ListItemControlTypeId};
    return swprintf(item.name, TEXT_SIZE, L"Row %d", index - FIRST_ROW), item;
  }
  /* The second column is as in Windows Forms. */
  Node cell = {.parent = -1, .type = UIA_DataItemControlTypeId, .flags = index % COLUMNS ? LEGACY_SELECT : CAN_SELECT};
  if (model->selectedCells[index - FIRST_CELL]) cell.flags |= ON;
  int row = (index - FIRST_CELL) / COLUMNS + 1;
  if ((index - FIRST_CELL) % COLUMNS) swprintf(cell.name, TEXT_SIZE, L"%d", 3 * row);
  else swprintf(cell.name, TEXT_SIZE, L"Order %06d", row);
  return cell;
}

#define READ_LIVE(self)                              \
  Object *object = use(self);                        \
  Model *model = readModel(object->server);          \
  if (!model) return UIA_E_ELEMENTNOTAVAILABLE;      \
  Node node = nodeIn(model, object->node);           \
  if (node.flags & GONE) return UIA_E_ELEMENTNOTAVAILABLE

static HRESULT perform(void *self, int operation, double number, const WCHAR *text) {
  READ_LIVE(self);
  if (node.flags & DISABLED) return UIA_E_ELEMENTNOTENABLED;
  if (autoSetFocus) misuses++;
  model->number = number;
  lstrcpynW(model->text, text ? text : L"", TEXT_SIZE);
  return SendMessageW(object->server, WM_ACT, object->node, operation) ? S_OK : UIA_E_ELEMENTNOTAVAILABLE;
}

static void readProperty(const Node *node, int index, PROPERTYID id, VARIANT *out) {
#define GIVE(condition, type, field, value) if (condition) V_VT(out) = type, field(out) = value; return
#define FLAG(condition, value) GIVE(condition, VT_BOOL, V_BOOL, (value) ? VARIANT_TRUE : VARIANT_FALSE)
#define TEXT_IF(condition, value) GIVE(condition, VT_BSTR, V_BSTR, handOutString(value))
  const int flags = node->flags, runtimeId[] = {42, index};
  const RECT *box = &node->bounds;
  const double bounds[] = {box->left, box->top, box->right - box->left, box->bottom - box->top};
  V_VT(out) = VT_UNKNOWN, V_UNKNOWN(out) = &notSupported;
  switch (id) {
    case UIA_RuntimeIdPropertyId: GIVE(!(flags & NO_RUNTIME_ID), VT_ARRAY | VT_I4, V_ARRAY, handOutArray(VT_I4, runtimeId, 2));
    case UIA_BoundingRectanglePropertyId: GIVE(TRUE, VT_ARRAY | VT_R8, V_ARRAY, handOutArray(VT_R8, bounds, 4));
    case UIA_ControlTypePropertyId: GIVE(TRUE, VT_I4, V_I4, node->type);
    case UIA_NativeWindowHandlePropertyId: GIVE(node->window, VT_I4, V_I4, HandleToLong(node->window));
    case UIA_NamePropertyId: TEXT_IF(TRUE, node->name);
    case UIA_AutomationIdPropertyId: TEXT_IF(*node->id, node->id);
    case UIA_ClassNamePropertyId: TEXT_IF(*node->className, node->className);
    case UIA_FrameworkIdPropertyId: TEXT_IF(*node->framework, node->framework);
    case UIA_IsControlElementPropertyId: FLAG(TRUE, !(flags & NOT_CONTROL));
    case UIA_IsOffscreenPropertyId: FLAG(TRUE, flags & OFFSCREEN);
    case UIA_LegacyIAccessibleStatePropertyId:
      GIVE(flags & LEGACY_SELECT, VT_I4, V_I4, STATE_SYSTEM_SELECTABLE | (flags & ON ? STATE_SYSTEM_SELECTED : 0));
    case UIA_IsEnabledPropertyId: FLAG(TRUE, !(flags & DISABLED));
    case UIA_IsKeyboardFocusablePropertyId: FLAG(TRUE, node->window);
    case UIA_HasKeyboardFocusPropertyId: FLAG(TRUE, flags & FOCUSED);
    case UIA_IsPasswordPropertyId: FLAG(TRUE, flags & PASSWORD);
    case UIA_IsInvokePatternAvailablePropertyId: FLAG(TRUE, flags & CAN_INVOKE);
    case UIA_IsTextPatternAvailablePropertyId: FLAG(TRUE, flags & HAS_TEXT);
    /* A password's too, as a careless application would give it. */
    case UIA_ValueValuePropertyId: TEXT_IF(flags & (HAS_VALUE | SHOWS_CHOICE), node->value);
    case UIA_ValueIsReadOnlyPropertyId: FLAG(flags & HAS_VALUE, FALSE);
    case UIA_RangeValueValuePropertyId: GIVE(flags & HAS_RANGE, VT_R8, V_R8, node->number);
    case UIA_RangeValueMinimumPropertyId: GIVE(flags & HAS_RANGE, VT_R8, V_R8, 0);
    case UIA_RangeValueMaximumPropertyId: GIVE(flags & HAS_RANGE, VT_R8, V_R8, 100);
    case UIA_ToggleToggleStatePropertyId: GIVE(flags & CAN_TOGGLE, VT_I4, V_I4, flags & ON ? ToggleState_On : ToggleState_Off);
    case UIA_SelectionItemIsSelectedPropertyId: FLAG(flags & CAN_SELECT, flags & ON);
    case UIA_ExpandCollapseExpandCollapseStatePropertyId:
      GIVE(flags & CAN_EXPAND, VT_I4, V_I4, flags & ON ? ExpandCollapseState_Expanded : ExpandCollapseState_Collapsed);
    case UIA_ScrollVerticallyScrollablePropertyId: FLAG(flags & CAN_SCROLL, TRUE);
    case UIA_GridRowCountPropertyId: GIVE(flags & IS_GRID, VT_I4, V_I4, ROWS);
    case UIA_GridColumnCountPropertyId: GIVE(flags & IS_GRID, VT_I4, V_I4, COLUMNS);
    case UIA_WindowIsModalPropertyId: FLAG(flags & IS_WINDOW, flags & MODAL);
    case UIA_LegacyIAccessibleDefaultActionPropertyId: TEXT_IF(TRUE, flags & HAS_LEGACY ? L"Press" : L"");
  }
}

/* Like the real one, this gives no array where it would be empty. */
static HRESULT listChildren(const Object *like, const Model *model, int requiredFlags, void *out) {
  Object list = *like;
  list.itemCount = 0;
  for (int index = 0; index < model->count; index++) {
    const Node *node = &model->nodes[index];
    if (node->parent == like->node && (node->flags & (requiredFlags | GONE)) == requiredFlags) list.items[list.itemCount++] = index;
  }
  return list.itemCount ? make(&arrayMethods, &list, 0, out) : (*(void **)out = NULL, S_OK);
}

static HRESULT buildCache(HWND server, int node, void *request, void *out) {
  Object read = *use(request);
  Model *model = readModel(read.server = server);
  if (!model) return UIA_E_ELEMENTNOTAVAILABLE;
  if (!read.raw) misuses++;
  if (read.scope == TreeScope_Subtree && node < FIRST_CELL) {
    if (FAILED(model->bulkAnswer)) return model->bulkAnswer;
    for (int index = 0; index < model->count; index++)
      if ((model->nodes[index].flags & (ENDLESS | GONE)) == ENDLESS) SendMessageW(server, WM_ACT, index, FLOOD);
  }
  read.cache = memcpy(malloc(sizeof *model), model, sizeof *model);
  return make(&elementMethods, &read, node, out);
}

/* Patterns */

static HRESULT WINAPI invoke(IUIAutomationInvokePattern *self) { return perform(self, INVOKE, 0, NULL); }
static HRESULT WINAPI toggle(IUIAutomationTogglePattern *self) { return perform(self, TOGGLE, 0, NULL); }
static HRESULT WINAPI setText(IUIAutomationValuePattern *self, BSTR text) { return trackArgument(text), perform(self, SET_TEXT, 0, text); }
static HRESULT WINAPI setNumber(IUIAutomationRangeValuePattern *self, double number) { return perform(self, SET_NUMBER, number, NULL); }
static HRESULT WINAPI selectItem(IUIAutomationSelectionItemPattern *self) { return perform(self, SELECT, 0, NULL); }
static HRESULT WINAPI deselectItem(IUIAutomationSelectionItemPattern *self) { return perform(self, DESELECT, 0, NULL); }
static HRESULT WINAPI addItem(IUIAutomationSelectionItemPattern *self) { return perform(self, ADD_TO_SELECTION, 0, NULL); }
static HRESULT WINAPI expand(IUIAutomationExpandCollapsePattern *self) { return perform(self, EXPAND, 0, NULL); }
static HRESULT WINAPI collapse(IUIAutomationExpandCollapsePattern *self) { return perform(self, COLLAPSE, 0, NULL); }
static HRESULT WINAPI reveal(IUIAutomationScrollItemPattern *self) { return perform(self, REVEAL, 0, NULL); }
static HRESULT WINAPI closeWindow(IUIAutomationWindowPattern *self) { return perform(self, CLOSE, 0, NULL); }
static HRESULT WINAPI doDefault(IUIAutomationLegacyIAccessiblePattern *self) { return perform(self, LEGACY, 0, NULL); }

static HRESULT WINAPI selectLegacy(IUIAutomationLegacyIAccessiblePattern *self, LONG flags) {
  return perform(self, flags & SELFLAG_TAKESELECTION ? SELECT : flags & SELFLAG_ADDSELECTION ? ADD_TO_SELECTION : DESELECT, 0, NULL);
}

static HRESULT WINAPI showWindow(IUIAutomationWindowPattern *self, enum WindowVisualState state) {
  return perform(self, SHOW, state == WindowVisualState_Maximized, NULL);
}

static HRESULT WINAPI scroll(IUIAutomationScrollPattern *self, enum ScrollAmount across, enum ScrollAmount down) {
  if (across != ScrollAmount_NoAmount) return UIA_E_INVALIDOPERATION;
  return perform(self, SCROLL, (down == ScrollAmount_LargeIncrement) - (down == ScrollAmount_LargeDecrement), NULL);
}

static HRESULT WINAPI getSelection(IUIAutomationSelectionPattern *self, IUIAutomationElementArray **out) {
  READ_LIVE(self);
  return listChildren(object, model, ON, out);
}

static HRESULT WINAPI getHeaders(IUIAutomationTablePattern *self, IUIAutomationElementArray **out) {
  READ_LIVE(self);
  return listChildren(object, model, 0, out);
}

static HRESULT WINAPI getCell(IUIAutomationGridPattern *self, int row, int column, IUIAutomationElement **out) {
  if (row < 0 || row >= ROWS || column < 0 || column >= COLUMNS) return E_INVALIDARG;
  return make(&elementMethods, use(self), FIRST_CELL + COLUMNS * row + column, out);
}

static HRESULT WINAPI getRange(IUIAutomationTextPattern *self, IUIAutomationTextRange **out) {
  READ_LIVE(self);
  object->from = 0, object->to = wcslen(node.value);
  return make(&rangeMethods, object, object->node, out);
}

static HRESULT WINAPI countRanges(IUIAutomationTextRangeArray *self, int *out) { return *out = 1, S_OK; }

static HRESULT WINAPI rangeAt(IUIAutomationTextRangeArray *self, int index, IUIAutomationTextRange **out) {
  return make(&rangeMethods, use(self), use(self)->node, out);
}

static HRESULT WINAPI getSelectedText(IUIAutomationTextPattern *self, IUIAutomationTextRangeArray **out) {
  static const IUIAutomationTextRangeArrayVtbl methods = {UNKNOWN, .get_Length = countRanges, .GetElement = rangeAt};
  READ_LIVE(self);
  object->from = node.selectedFrom, object->to = node.selectedTo;
  return make(&methods, object, object->node, out);
}

static HRESULT WINAPI cloneRange(IUIAutomationTextRange *self, IUIAutomationTextRange **out) {
  return make(&rangeMethods, use(self), use(self)->node, out);
}

static HRESULT WINAPI getText(IUIAutomationTextRange *self, int most, BSTR *out) {
  READ_LIVE(self);
  node.value[object->to] = 0;
  return *out = handOutString(node.value + object->from), S_OK;
}

/* An end that passes the other takes it along. */
static HRESULT WINAPI moveEnd(IUIAutomationTextRange *self, enum TextPatternRangeEndpoint moved, IUIAutomationTextRange *other, enum TextPatternRangeEndpoint target) {
  Object *range = use(self);
  int place = target == TextPatternRangeEndpoint_Start ? use(other)->from : use(other)->to;
  if (moved == TextPatternRangeEndpoint_Start || place < range->from) range->from = place;
  if (moved == TextPatternRangeEndpoint_End || place > range->to) range->to = place;
  return S_OK;
}

/* An emoji is one character, and so is CR LF. */
static HRESULT WINAPI extend(IUIAutomationTextRange *self, enum TextPatternRangeEndpoint moved, enum TextUnit unit, int count, int *done) {
  READ_LIVE(self);
  if (moved != TextPatternRangeEndpoint_End || unit != TextUnit_Character || count < 0) misuses++;
  for (*done = 0; *done < count && node.value[object->to]; ++*done) {
    const WCHAR *next = node.value + object->to;
    object->to += IS_HIGH_SURROGATE(*next) || !wcsncmp(next, L"\r\n", 2) ? 2 : 1;
  }
  return S_OK;
}

static HRESULT WINAPI selectRange(IUIAutomationTextRange *self) {
  READ_LIVE(self);
  model->nodes[object->node].selectedFrom = object->from, model->nodes[object->node].selectedTo = object->to;
  return perform(self, CARET, object->from, NULL);
}

static const IUIAutomationTextRangeVtbl rangeMethods = {
  UNKNOWN, .Clone = cloneRange, .GetText = getText, .MoveEndpointByUnit = extend, .MoveEndpointByRange = moveEnd, .Select = selectRange,
};

#define PATTERN(name, flag, ...) \
  {UIA_##name##PatternId, &IID_IUIAutomation##name##Pattern, flag, &(IUIAutomation##name##PatternVtbl){UNKNOWN, __VA_ARGS__}}

static const struct {
  PATTERNID id;
  const IID *interfaceId;
  int flag;
  const void *methods;
} patterns[] = {
  PATTERN(Invoke, CAN_INVOKE, .Invoke = invoke),
  PATTERN(Toggle, CAN_TOGGLE, .Toggle = toggle),
  PATTERN(Value, HAS_VALUE, .SetValue = setText),
  PATTERN(RangeValue, HAS_RANGE, .SetValue = setNumber),
  PATTERN(Selection, HAS_SELECTION, .GetCurrentSelection = getSelection),
  PATTERN(SelectionItem, CAN_SELECT, .Select = selectItem, .AddToSelection = addItem, .RemoveFromSelection = deselectItem),
  PATTERN(ExpandCollapse, CAN_EXPAND, .Expand = expand, .Collapse = collapse),
  PATTERN(Scroll, CAN_SCROLL, .Scroll = scroll),
  PATTERN(ScrollItem, CAN_SELECT, .ScrollIntoView = reveal),
  PATTERN(Grid, IS_GRID, .GetItem = getCell),
  PATTERN(Table, IS_GRID, .GetCurrentColumnHeaders = getHeaders),
  PATTERN(Text, HAS_TEXT, .get_DocumentRange = getRange, .GetSelection = getSelectedText),
  PATTERN(Window, IS_WINDOW, .Close = closeWindow, .SetWindowVisualState = showWindow),
  /* Every element has this one, with an action or without. */
  PATTERN(LegacyIAccessible, 0, .DoDefaultAction = doDefault, .Select = selectLegacy),
};

/* Elements */

static HRESULT WINAPI setFocus(IUIAutomationElement *self) { return perform(self, FOCUS, 0, NULL); }

static HRESULT WINAPI updateCache(IUIAutomationElement *self, IUIAutomationCacheRequest *request, IUIAutomationElement **out) {
  return buildCache(use(self)->server, use(self)->node, request, out);
}

static HRESULT WINAPI getCurrent(IUIAutomationElement *self, PROPERTYID id, BOOL ignoreDefault, VARIANT *out) {
  READ_LIVE(self);
  return readProperty(&node, object->node, id, out), S_OK;
}

static HRESULT WINAPI getCached(IUIAutomationElement *self, PROPERTYID id, BOOL ignoreDefault, VARIANT *out) {
  Object *object = use(self);
  Node node = nodeIn(object->cache, object->node);
  for (int at = 0; at < object->propertyCount; at++)
    if (object->properties[at] == id && ignoreDefault) return readProperty(&node, object->node, id, out), S_OK;
  return misuses++, E_INVALIDARG;
}

static HRESULT WINAPI getCachedChildren(IUIAutomationElement *self, IUIAutomationElementArray **out) {
  Object *object = use(self);
  if (object->cache->bulkAnswer == TITLE_BAR_ONLY || nodeIn(object->cache, object->node).flags & NOT_IN_BULK) return *out = NULL, S_OK;
  return object->scope == TreeScope_Subtree ? listChildren(object, object->cache, 0, out) : (misuses++, E_INVALIDARG);
}

static HRESULT WINAPI getPattern(IUIAutomationElement *self, PATTERNID id, REFIID interfaceId, void **out) {
  READ_LIVE(self);
  for (size_t at = 0; at < ARRAYSIZE(patterns); at++) {
    if (patterns[at].id != id || (node.flags & patterns[at].flag) != patterns[at].flag) continue;
    return IsEqualIID(interfaceId, patterns[at].interfaceId) ? make(patterns[at].methods, object, object->node, out) : (misuses++, E_NOINTERFACE);
  }
  return *out = NULL, S_OK;
}

static const IUIAutomationElementVtbl elementMethods = {
  UNKNOWN, .SetFocus = setFocus, .BuildUpdatedCache = updateCache, .GetCurrentPropertyValueEx = getCurrent,
  .GetCachedPropertyValueEx = getCached, .GetCachedChildren = getCachedChildren, .GetCurrentPatternAs = getPattern,
};

static HRESULT WINAPI getLength(IUIAutomationElementArray *self, int *out) { return *out = use(self)->itemCount, S_OK; }

static HRESULT WINAPI getElement(IUIAutomationElementArray *self, int index, IUIAutomationElement **out) {
  return make(&elementMethods, use(self), use(self)->items[index], out);
}

static const IUIAutomationElementArrayVtbl arrayMethods = {UNKNOWN, .get_Length = getLength, .GetElement = getElement};

/* The root object */

static HRESULT WINAPI addProperty(IUIAutomationCacheRequest *self, PROPERTYID id) {
  Object *request = use(self);
  return request->properties[request->propertyCount++] = id, S_OK;
}

static HRESULT WINAPI setScope(IUIAutomationCacheRequest *self, enum TreeScope scope) { return use(self)->scope = scope, S_OK; }

static HRESULT WINAPI setFilter(IUIAutomationCacheRequest *self, IUIAutomationCondition *filter) { return use(self)->raw = use(filter)->raw, S_OK; }

static HRESULT WINAPI createRequest(IUIAutomation2 *self, IUIAutomationCacheRequest **out) {
  static const IUIAutomationCacheRequestVtbl methods = {UNKNOWN, .AddProperty = addProperty, .put_TreeScope = setScope, .put_TreeFilter = setFilter};
  return make(&methods, use(self), 0, out);
}

static HRESULT WINAPI getRawCondition(IUIAutomation2 *self, IUIAutomationCondition **out) {
  static const IUIAutomationConditionVtbl methods = {UNKNOWN};
  return make(&methods, &(Object){.raw = TRUE}, 0, out);
}

/* The first child of `parent` whose index is above `after`. */
static HRESULT step(HWND server, const Model *model, int parent, int after, void *request, void *out) {
  for (int index = after + 1; index < model->count; index++)
    if (model->nodes[index].parent == parent && !(model->nodes[index].flags & GONE)) return buildCache(server, index, request, out);
  return *(void **)out = NULL, S_OK;
}

static HRESULT WINAPI firstChild(IUIAutomationTreeWalker *self, IUIAutomationElement *from, IUIAutomationCacheRequest *request, IUIAutomationElement **out) {
  READ_LIVE(from);
  return node.flags & ENDLESS ? buildCache(object->server, FIRST_ROW, request, out) : step(object->server, model, object->node, -1, request, out);
}

static HRESULT WINAPI nextSibling(IUIAutomationTreeWalker *self, IUIAutomationElement *from, IUIAutomationCacheRequest *request, IUIAutomationElement **out) {
  READ_LIVE(from);
  if (object->node < FIRST_ROW) return step(object->server, model, node.parent, object->node, request, out);
  return object->node + 1 < FIRST_ROW + MANY_ROWS ? buildCache(object->server, object->node + 1, request, out) : (*out = NULL, S_OK);
}

static HRESULT WINAPI getWalker(IUIAutomation2 *self, IUIAutomationTreeWalker **out) {
  static const IUIAutomationTreeWalkerVtbl methods = {UNKNOWN, .GetFirstChildElementBuildCache = firstChild, .GetNextSiblingElementBuildCache = nextSibling};
  return make(&methods, use(self), 0, out);
}

static HRESULT WINAPI fromHandle(IUIAutomation2 *self, UIA_HWND window, IUIAutomationElement **out) {
  Object found = {.server = GetPropW(window, SERVER_PROPERTY)};
  use(self);
  if (connectionTimeout <= 2000 || !transactionTimeout) misuses++;
  if (!found.server) return UIA_E_ELEMENTNOTAVAILABLE;
  Model *model = modelOf(found.server);
  if (model->failures > 0) return model->failures--, model->failure;
  return make(&elementMethods, &found, (INT_PTR)GetPropW(window, NODE_PROPERTY), out);
}

static HRESULT WINAPI setTransactionTimeout(IUIAutomation2 *self, DWORD ms) { return transactionTimeout = ms, S_OK; }
static HRESULT WINAPI setAutoFocus(IUIAutomation2 *self, BOOL on) { return autoSetFocus = on, S_OK; }
static HRESULT WINAPI setConnectionTimeout(IUIAutomation2 *self, DWORD ms) { return connectionTimeout = ms, S_OK; }

static HRESULT WINAPI createInstance(IClassFactory *self, IUnknown *outer, REFIID id, void **out) {
  static const IUIAutomation2Vtbl methods = {UNKNOWN, .CreateCacheRequest = createRequest, .ElementFromHandle = fromHandle, .put_AutoSetFocus = setAutoFocus,
                                             .put_ConnectionTimeout = setConnectionTimeout, .put_TransactionTimeout = setTransactionTimeout,
                                             .get_RawViewCondition = getRawCondition, .get_RawViewWalker = getWalker};
  if (!IsEqualIID(id, &IID_IUIAutomation)) return E_NOINTERFACE;
  return FAILED(CoRegisterMallocSpy(&spy)) ? E_FAIL : make(&methods, NULL, 0, out);
}

static IUnknownVtbl uncounted = {.AddRef = (void *)spyCount, .Release = (void *)spyCount};
static IUnknown notSupported = {&uncounted};
static WCHAR ledgerPath[MAX_PATH];

__declspec(dllexport) HRESULT WINAPI DllGetClassObject(REFCLSID classId, REFIID id, void **out) {
  static IClassFactoryVtbl methods = {.AddRef = (void *)spyCount, .Release = (void *)spyCount, .CreateInstance = createInstance};
  static IClassFactory factory = {&methods};
  if (!IsEqualCLSID(classId, &CLSID_CUIAutomation8) || !GetEnvironmentVariableW(L"UIA_DOUBLE_LEDGER", ledgerPath, MAX_PATH))
    return CLASS_E_CLASSNOTAVAILABLE;
  return *out = &factory, S_OK;
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved) {
  if (reason == DLL_PROCESS_DETACH && made) writeLedger(ledgerPath);
  return TRUE;
}
