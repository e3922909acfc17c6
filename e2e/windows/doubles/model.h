/* What the test application shares with the UI Automation double: a table of elements, and two messages. */
#include <windows.h>
#include <stdio.h>
#include <uiautomation.h>

/* On each top-level window: the window that answers the messages, and the index of its own node. */
#define SERVER_PROPERTY L"ModelServer"
#define NODE_PROPERTY L"ModelNode"

/* WM_READ brings the table up to date. WM_ACT does operation lParam to node wParam.
   WM_FAIL has the next wParam requests fail with lParam, and WM_SPOIL_BULK sets `bulkAnswer`. */
enum { WM_READ = WM_APP, WM_ACT, WM_COUNT_READS, WM_FAIL, WM_SPOIL_BULK, WM_OPEN_LATER };
enum { INVOKE, TOGGLE, SET_TEXT, SET_NUMBER, SELECT, DESELECT, EXPAND, COLLAPSE, FOCUS, SCROLL, REVEAL, CARET, SHOW, CLOSE, LEGACY, ADD_TO_SELECTION, FLOOD };

enum {
  CAN_INVOKE = 1 << 0, CAN_TOGGLE = 1 << 1, HAS_VALUE = 1 << 2, HAS_RANGE = 1 << 3, CAN_SELECT = 1 << 4,
  HAS_SELECTION = 1 << 5, CAN_EXPAND = 1 << 6, CAN_SCROLL = 1 << 7, IS_GRID = 1 << 8, HAS_TEXT = 1 << 9,
  IS_WINDOW = 1 << 10, HAS_LEGACY = 1 << 11, ON = 1 << 12, DISABLED = 1 << 13, PASSWORD = 1 << 14,
  FOCUSED = 1 << 15, MODAL = 1 << 16, GONE = 1 << 17, NO_RUNTIME_ID = 1 << 18, OFFSCREEN = 1 << 19,
  NOT_CONTROL = 1 << 20, NOT_IN_BULK = 1 << 21, ENDLESS = 1 << 22, SHOWS_CHOICE = 1 << 23, LEGACY_SELECT = 1 << 24,
};

enum { MOST_NODES = 32, TEXT_SIZE = 128, ROWS = 60, COLUMNS = 2, FIRST_CELL = 1000, FIRST_ROW = 2000, MANY_ROWS = 9860 };
enum { TITLE_BAR_ONLY = 1 };

typedef struct {
  int parent, type, flags;
  HWND window;
  RECT bounds;
  double number;
  int selectedFrom, selectedTo;
  WCHAR framework[16], name[TEXT_SIZE], value[TEXT_SIZE], id[TEXT_SIZE], className[TEXT_SIZE];
} Node;

typedef struct {
  int count;
  Node nodes[MOST_NODES];
  BOOL selectedCells[ROWS * COLUMNS];
  /* What a request for a whole tree gets, where that is not the tree: TITLE_BAR_ONLY or an error. */
  HRESULT bulkAnswer, failure;
  int failures;
  /* An Invoke of Windows Forms has not returned. */
  volatile BOOL invoking;
  /* The arguments of WM_ACT. */
  double number;
  WCHAR text[TEXT_SIZE];
} Model;

/* The handle stays open, since the name lasts only as long as one does. */
static Model *openModel(HWND server) {
  WCHAR name[64];
  swprintf(name, 64, L"model-%lu", HandleToULong(server));
  HANDLE mapping = CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, sizeof(Model), name);
  return MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0);
}
