import { flatten, type UiNode } from '@terminator-kit/accessibility';
import { optional, type Toolkit } from '../atspi/application.ts';
import { readExtents } from '../atspi/placement.ts';
import { hasState, type Item, NativeRole, type ObjectReference } from '../atspi/protocol.ts';
import { nameDropDowns } from './drop-down-names.ts';
import { generic } from './generic.ts';
import { placeSwingMenus } from './swing-menus.ts';

/** The parents of the nodes that have no lasting object. */
const holders = new WeakMap<UiNode, UiNode>();

/** Swing and AWT, through the Java ATK wrapper. */
export const swing: Toolkit = {
  ...generic,
  recognizes: ({ toolkitName }) => toolkitName === 'J2SE-access-bridge',
  // It answers no pings, so nothing shows when it has taken a key or a click.
  pacing: { repeatGapMs: 0, actionLagMs: 100, characterLagMs: 0, commandLagMs: 50, treeLagMs: 700 },
  // Its cache keeps objects that Java has let go of.
  bulk: 'none',
  htmlAttributes: false,
  scaleStep: 1,
  // A frame has no extents, but its root pane fills it.
  async extentsOfWindow(caller, { path }) {
    const pane = await optional(caller.call<ObjectReference>(path, 'Accessible', 'GetChildAtIndex', 'i', 0));
    return pane && readExtents(caller, pane[1]);
  },
  tidy,
  async finish(caller, { nodes, popups }) {
    for (const node of nodes) {
      nameDropDowns(node.children, ({ name }) => name);
      if (node.scrollable) markHeaders(node);
      if (node.table) addressCells(node);
      identifyByPlace(node);
    }
    await placeSwingMenus(caller, nodes, popups());
  },
  choiceOf: (_, item) => item.name.trim(),
};

function tidy(node: UiNode, item: Item, parent: UiNode | undefined): void {
  if (parent && (hasState(item, 'transient') || parent.role === 'Table')) holders.set(node, parent);
  // A drop-down's popup has the wrong place, but what it holds has the right one.
  if (node.role === 'Menu' && parent?.role !== 'ComboBox') node.floats = true;
  if (node.scrollable && parent?.role === 'Menu') node.floats = true;
  if (item.role !== NativeRole.label) return;
  // An item of a list, a tree or a table is only the label that draws it.
  if (parent?.role === 'List') node.role = 'ListItem';
  else if (parent?.role === 'Tree' || parent?.role === 'TreeItem') node.role = 'TreeItem';
  else if (parent?.role !== 'Table') node.focusable = false;
  else
    Object.assign(node, {
      role: 'DataItem',
      value: node.name,
      focused: parent.focused && hasState(item, 'active'),
    });
}

/** Cells are listed row by row. Of a large table only some are, and its headers then all have the last one's name. */
function addressCells(table: UiNode): void {
  const { rows = 0, columns = 0 } = table.table ?? {};
  if (table.children.length !== rows * columns || table.children.some(({ cell }) => cell))
    table.children = table.children.filter(({ cell }) => cell);
  for (const [at, node] of table.children.entries())
    node.cell ??= { row: Math.floor(at / columns), column: at % columns };
}

/** Items and cells are new objects each time that they are asked for. */
function identifyByPlace(node: UiNode): void {
  const table = node.cell && holders.get(node);
  if (table) node.ref = `${table.ref}@${node.cell?.row},${node.cell?.column}`;
  for (const [at, child] of node.children.entries()) if (holders.has(child)) child.ref = `${node.ref}@${at}`;
}

/** A table's header is a row of labels in a second viewport. */
function markHeaders({ children }: UiNode): void {
  const [body, header] = children.filter(({ role }) => role === 'Pane');
  if (!header || !body?.children[0]?.table) return;
  for (const node of flatten(header)) if (node.role === 'Text') node.role = 'HeaderItem';
}
