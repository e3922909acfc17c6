"""Answers one JSON request a line with what pyatspi read, and how long the reading alone took."""
import json
import sys
import time

import pyatspi

BUTTONS = (pyatspi.ROLE_PUSH_BUTTON, pyatspi.ROLE_TOGGLE_BUTTON)
WITH_TEXT = (pyatspi.ROLE_TABLE_CELL, pyatspi.ROLE_PARAGRAPH, pyatspi.ROLE_HEADING)


def window_of(pid):
    for application in pyatspi.Registry.getDesktop(0):
        if application and application.get_process_id() == pid:
            return application[0]
    raise LookupError(f"pid {pid} is not on the accessibility bus")


def read(node):
    """Reads the name, role, states and bounds of one node."""
    name, role, states = node.name, node.getRole(), node.getState()
    if "Component" in node.get_interfaces():
        node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)
    return name, role, states


def count_nodes(node):
    read(node)
    return 1 + sum(count_nodes(child) for child in node if child)


def list_texts(node, parent_role=None):
    """Walks a document's window. Gives what each node says: a cell's or a paragraph's text, or else its name."""
    name, role, states = read(node)
    # Behind GTK's menu bar lies LibreOffice's own, which is never drawn. We leave it out too.
    if role == pyatspi.ROLE_MENU_BAR and parent_role == pyatspi.ROLE_ROOT_PANE:
        return
    yield (role in WITH_TEXT and text_of(node)) or name
    is_sheet = role == pyatspi.ROLE_TABLE and states.contains(pyatspi.STATE_MANAGES_DESCENDANTS)
    for child in visible_cells(node) if is_sheet else node:
        if child is not None:
            yield from list_texts(child, role)


def text_of(node):
    return "Text" in node.get_interfaces() and node.queryText().getText(0, -1).replace("\ufffc", "")


def visible_cells(sheet):
    """Those on screen that hold something, out of billions."""
    table, component = sheet.queryTable(), sheet.queryComponent()
    x, y, width, height = component.getExtents(pyatspi.DESKTOP_COORDS)
    corners = [(x + 3, y + 3), (x + width - 3, y + height - 3)]
    first, last = [component.getAccessibleAtPoint(*at, pyatspi.DESKTOP_COORDS).getIndexInParent() for at in corners]
    columns = range(table.getColumnAtIndex(first), table.getColumnAtIndex(last) + 1)
    rows = range(table.getRowAtIndex(first), table.getRowAtIndex(last) + 1)
    cells = (table.getAccessibleAt(row, column) for row in rows for column in columns)
    return (cell for cell in cells if cell.queryText().characterCount)


def find_button(window, name):
    """Looks at every node, as we do to count the matches and to prefer one that shows."""

    def wanted(node):
        return node.getRole() in BUTTONS and node.name == name

    return pyatspi.findAllDescendants(window, wanted)[0]


def press_between_walks(window, name):
    button = find_button(window, name)
    start = time.perf_counter()
    count_nodes(window)
    button.queryAction().doAction(0)
    return start, count_nodes(window)


for line in sys.stdin:
    request = json.loads(line)
    window = window_of(request["pid"])
    start = time.perf_counter()
    if request["work"] == "walk":
        result = count_nodes(window)
    elif request["work"] == "list":
        result = list(list_texts(window))
    elif request["work"] == "find":
        result = find_button(window, request["name"]).name
    else:
        start, result = press_between_walks(window, request["name"])
    print(json.dumps({"ms": (time.perf_counter() - start) * 1000, "result": result}), flush=True)
