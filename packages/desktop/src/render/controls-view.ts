import type { Role, UiNode } from '@terminator-kit/accessibility';
import { headOf } from '@terminator-kit/core';
import { nodeLine } from './node-line.ts';

const CONTROLS: readonly Role[] = [
  'Button',
  'Calendar',
  'CheckBox',
  'ComboBox',
  'DataGrid',
  'Document',
  'Edit',
  'Hyperlink',
  'List',
  'ListItem',
  'MenuItem',
  'RadioButton',
  'Slider',
  'Spinner',
  'SplitButton',
  'TabItem',
  'Table',
  'Tree',
  'TreeItem',
];
/** Their parts are worked through them. */
const WHOLE: readonly Role[] = ['ComboBox', 'Spinner'];
/** A larger table is only counted. */
const MAX_LISTED_CELLS = 40;
/** This much of a nameless control's description stands in for its name. */
const DESCRIPTION_CHARS = 40;

/** What shows and can be worked, under the groups that have a name. A dialog keeps its message too. */
export function controlsView(root: UiNode): { text: string; indexed: UiNode[] } {
  const indexed: UiNode[] = [];
  const visit = (node: UiNode, depth: number, above: string): string[] => {
    const control = node.visible && node !== root && isControl(node);
    const heads =
      node === root || (node.visible && node.name !== '' && node.name !== above && node.role !== 'Text');
    const marker = control ? `#${indexed.push(node)}` : '-';
    const listsParts = node.table
      ? !node.sheet && node.childCount <= MAX_LISTED_CELLS
      : !WHOLE.includes(node.role) || node.expanded;
    const name = node.name || (control ? headOf(node.description, DESCRIPTION_CHARS) : '');
    const cutOff = node.table !== undefined && !node.sheet && !listsParts;
    const line = `${' '.repeat(depth)}${marker} ${nodeLine({ ...node, name, focusable: false }, { cutOff })}`;
    const inner = (listsParts ? node.children : []).flatMap((child) =>
      control || heads ? visit(child, depth + 1, node.name) : visit(child, depth, above),
    );
    const message =
      root.dialog && node.visible && node.role === 'Text' && node.name !== '' && node.name !== above;
    return control || message || node === root || (heads && inner.length > 0) ? [line, ...inner] : inner;
  };
  return { text: visit(root, 0, '').join('\n'), indexed };
}

function isControl({ role, focusable }: UiNode): boolean {
  return CONTROLS.includes(role) || (role === 'DataItem' && focusable);
}
