import {
  centerOf,
  containsPoint,
  flatten,
  type NativeWindow,
  type UiNode,
} from '@terminator-kit/accessibility';
import type { Caller, Toolkit } from '../atspi/application.ts';
import { readDetails } from '../atspi/details.ts';
import { type Item, NativeRole } from '../atspi/protocol.ts';
import { sourceOf } from '../atspi/sources.ts';
import { rename, selectedName, setChildren } from '../atspi/translate.ts';
import { readDateField } from './date-fields.ts';
import { addTextRuns } from './firefox-text.ts';
import { enableReadOnly, generic } from './generic.ts';

export const firefox: Toolkit = {
  ...generic,
  recognizes: ({ toolkitName }) => toolkitName === 'Gecko',
  // A page's process sends its changes with the next frame.
  pacing: {
    repeatGapMs: 0,
    actionLagMs: 0,
    characterLagMs: 0,
    commandLagMs: 0,
    treeLagMs: 700,
    layoutLagMs: 150,
  },
  bulk: 'outline',
  listsHiddenTabs: true,
  textInElements: true,
  padsWideCharacters: true,
  plainRoles: [...generic.plainRoles, 'DataItem', 'HeaderItem', 'ListItem', 'Menu', 'ToolBar'],
  hitTest: 'exact',
  fieldsTakeOnlyKeys: true,
  tidy,
  async finish(caller, { root, popups }) {
    dropUnused(root);
    const nodes = flatten(root);
    await Promise.all([
      ...nodes.filter(isDateField).map((field) => readDateField(caller, field)),
      placePopups(caller, root, nodes, popups()),
    ]);
    // A label's name takes in the value of the control that it wraps.
    for (const node of nodes) if (node.nativeRole === 'label' && node.children.length > 0) rename(node, '');
    await addTextRuns(caller, root);
  },
  choiceOf: selectedName,
  // An option that is selected through the API tells its page nothing.
  performOwn: (_, { role }, { kind }) =>
    Promise.resolve(kind === 'select' && role === 'ListItem' ? false : undefined),
};

function tidy(node: UiNode, item: Item, parent: UiNode | undefined): void {
  enableReadOnly(node, item);
  // A page's drop-down always says that its list is showing. What opens is another list.
  if (node.role === 'Menu' && parent?.role === 'ComboBox' && !parent.expanded) node.visible = false;
  if (parent?.role === 'Menu' && !parent.visible) node.visible = false;
}

/** The panes of the tabs in the background, and dozens of menus that are empty until they open. */
function dropUnused(node: UiNode): void {
  for (const child of node.children) if (!child.page) dropUnused(child);
  const isUsed = ({ visible, role, children }: UiNode): boolean =>
    visible || children.length > 0 || !['Menu', 'Pane'].includes(role);
  setChildren(node, node.children.filter(isUsed));
}

/** A time field is only a panel. */
function isDateField(node: UiNode): boolean {
  const { role } = sourceOf(node).item;
  const panel = role === NativeRole.panel && node.children[0]?.role === 'Spinner';
  return role === NativeRole.dateEditor || panel;
}

/** Panels, suggestions and the list of an open drop-down are children of the window, drawn in popups of their own. */
async function placePopups(
  caller: Caller,
  root: UiNode,
  nodes: readonly UiNode[],
  popups: readonly NativeWindow[],
): Promise<void> {
  if (popups.length === 0 || root.role !== 'Window') return;
  const showing = root.children.filter(({ visible }) => visible);
  await readDetails(caller, showing, ['bounds']);
  for (const node of showing) {
    const { bounds } = node;
    if (
      bounds &&
      popups.some(
        (popup) => bounds.width <= popup.bounds.width && containsPoint(popup.bounds, centerOf(bounds)),
      )
    )
      node.floats = true;
  }
  const stand = showing.find(({ role, expanded }) => role === 'ComboBox' && expanded);
  const [list] = stand?.children ?? [];
  const box =
    list &&
    (await ownerOf(
      caller,
      list,
      nodes.filter((node) => node.role === 'ComboBox' && node !== stand),
    ));
  if (!list || !box) return;
  Object.assign(box, { value: selectedName(box), expanded: true, children: [list] });
  setChildren(
    root,
    root.children.filter((child) => child !== stand),
  );
}

/** Nothing ties the list to its drop-down, but it opens at that one's edge. */
async function ownerOf(caller: Caller, list: UiNode, boxes: readonly UiNode[]): Promise<UiNode | undefined> {
  const closed = boxes.filter(({ visible, editable }) => visible && !editable);
  await readDetails(caller, [list, ...closed], ['bounds']);
  const names = new Set(flatten(list).map(({ name }) => name));
  const apart = ({ bounds: box }: UiNode): number => {
    const open = list.bounds;
    if (!box || !open) return Infinity;
    const vertical = Math.min(Math.abs(box.y + box.height - open.y), Math.abs(open.y + open.height - box.y));
    return vertical + Math.min(Math.abs(box.x - open.x), Math.abs(box.x + box.width - open.x - open.width));
  };
  const alike = closed.filter((box) => names.has(selectedName(box) ?? ''));
  return (alike.length > 0 ? alike : closed).sort((a, b) => apart(a) - apart(b))[0];
}
