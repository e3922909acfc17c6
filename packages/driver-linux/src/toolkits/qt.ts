import { flatten, type UiNode } from '@terminator-kit/accessibility';
import type { Toolkit } from '../atspi/application.ts';
import { hasInterface, hasState, type Item } from '../atspi/protocol.ts';
import { rename } from '../atspi/translate.ts';
import { generic } from './generic.ts';

const MARKUP =
  /<\/?(?:html|qt|body|p|b|i|u|s|em|strong|sup|sub|span|font|small|big|a|br|nobr)(?:\s[^<>]*)?\/?>/gi;
const ENTITIES: Record<string, string> = {
  '&lt;': '<',
  '&gt;': '>',
  '&amp;': '&',
  '&quot;': '"',
  '&nbsp;': ' ',
};

export const qt: Toolkit = {
  ...generic,
  recognizes: ({ toolkitName }) => /^qt$/i.test(toolkitName),
  // A pressed button fires when its animation of 100 ms ends, and swallows a second press until then.
  pacing: { repeatGapMs: 150, actionLagMs: 130, characterLagMs: 130, commandLagMs: 130, treeLagMs: 150 },
  // Its cache is empty.
  bulk: 'none',
  privateSocket: false,
  htmlAttributes: false,
  comboBoxesNamedByChoice: true,
  tidy,
  finish({ application }, { root, nodes, popups }) {
    const lists = nodes.flatMap(({ role, children }) =>
      role === 'ComboBox' ? children.filter((child) => child.role === 'List') : [],
    );
    if (application.hasUnlistedPopups) hideDropDownLists(closedByFocus(lists, root, nodes));
    else if (popups().length === 0) hideDropDownLists(lists);
  },
  choiceOf: (_, item) => item.name.trim(),
};

function tidy(node: UiNode, item: Item, parent: UiNode | undefined): void {
  // An item says that it is showing even while its list is not, and a spin box never says that it can be edited.
  if (parent?.visible === false && ['List', 'Table', 'Tree'].includes(parent.role)) node.visible = false;
  if (node.role === 'Spinner' && hasInterface(item, 'EditableText') && !hasState(item, 'readOnly'))
    node.editable = true;
  // Its direct ways emit neither `clicked` nor `editingFinished`.
  const switches = node.toggled !== undefined && ['CheckBox', 'RadioButton'].includes(node.role);
  const oneLine = node.role === 'Spinner' ? node.editable : node.role === 'Edit' && node.multiLine === false;
  if (switches || oneLine) node.skipsHandlers = true;
  const plain = node.name.replace(MARKUP, '');
  if (plain !== node.name)
    rename(node, plain.replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? entity).trim());
}

/** It says that a combo box's list is showing, and its choice focused, whether it is open or not. */
function hideDropDownLists(lists: readonly UiNode[]): void {
  for (const node of lists.flatMap((list) => flatten(list))) node.visible = node.focused = false;
}

/** An open list takes the focus from everything else in its window. */
function closedByFocus(lists: UiNode[], root: UiNode, nodes: readonly UiNode[]): UiNode[] {
  // The current item of any view says that it is focused.
  const views = nodes.filter(({ role }) => ['List', 'Table', 'Tree', 'Tab'].includes(role));
  const listed = new Set([...lists, ...views.flatMap(({ children }) => children.flatMap(flatten))]);
  if (!root.focused || nodes.some((node) => node.focused && node !== root && !listed.has(node))) return lists;
  return lists.filter((list) => !flatten(list).some(({ focused }) => focused));
}
