import { type AppWindow, flatten, type UiNode } from '@terminator-kit/accessibility';
import type { Application, Caller } from '../../atspi/application.ts';
import { readName, readSelectedChild } from '../../atspi/queries.ts';
import { sourceOf } from '../../atspi/sources.ts';
import { setChildren } from '../../atspi/translate.ts';

/** The list of each combo box that has been seen open. It outlives its popup, and alone tells the choice. */
const lists = new WeakMap<Application, Map<string, string>>();

/**
 * A combo box is a box with a field, a hidden stand-in and a button, and its list is a window of its own.
 * This makes one element of them, and gives the windows that remain.
 */
export async function assembleComboBoxes(caller: Caller, windows: AppWindow[]): Promise<AppWindow[]> {
  const boxes = windows
    .flatMap(({ node }) => flatten(node))
    .flatMap((parent) => parent.children.filter((child) => assemble(child, parent)));
  const known = lists.get(caller.application) ?? new Map<string, string>();
  lists.set(caller.application, known);
  const open = boxes.find(({ expanded }) => expanded);
  const popup =
    open && windows.find(({ node, native }) => native?.popup && flatten(node).some(({ table }) => table));
  const list = popup && flatten(popup.node).find(({ table }) => table);
  if (open && list) {
    list.role = 'List';
    list.children = list.children.filter(({ role }) => role !== 'HeaderItem');
    open.childCount = open.children.push(list);
    known.set(open.ref, sourceOf(list).item.path);
  }
  await Promise.all(
    boxes.map(async (box) => {
      const path = box.children.some(({ role }) => role === 'Edit') ? undefined : known.get(box.ref);
      if (path) box.value = await readName(caller, await readSelectedChild(caller, path));
    }),
  );
  return windows.filter((window) => window !== popup);
}

function assemble(box: UiNode, parent: UiNode): boolean {
  const [field, standIn, button] = box.children;
  if (box.children.length !== 3 || field?.role !== 'Edit' || standIn?.role !== 'ComboBox' || standIn.visible)
    return false;
  if (button?.toggled === undefined) return false;
  const labels = parent.children.filter(({ role, name }) => role === 'Text' && name);
  box.role = 'ComboBox';
  box.name = standIn.name || field.name || (labels.length === 1 ? (labels[0]?.name ?? '') : '');
  box.description = standIn.description;
  box.expanded = button.toggled;
  box.focusable = true;
  box.focused = button.focused;
  // Only the stand-in of a box that takes text has a field of its own.
  const takesText = standIn.children.some(({ role }) => role === 'Edit');
  setChildren(box, takesText ? [field, button] : [button]);
  return true;
}

/** Only its field or its button can take the focus. */
export function focusComboBox(caller: Caller, box: UiNode): Promise<boolean> | undefined {
  const part = box.role === 'ComboBox' && box.nativeRole === 'filler' ? box.children[0] : undefined;
  return part && caller.call<boolean>(sourceOf(part).item.path, 'Component', 'GrabFocus');
}
