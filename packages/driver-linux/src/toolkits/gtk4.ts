import { flatten, type UiNode } from '@terminator-kit/accessibility';
import { type Caller, optional, type Toolkit } from '../atspi/application.ts';
import { readLabelReference } from '../atspi/fields.ts';
import { hasState, type Item, NativeRole } from '../atspi/protocol.ts';
import { sourceOf } from '../atspi/sources.ts';
import { readText } from '../atspi/text.ts';
import { rename } from '../atspi/translate.ts';
import { nameDropDowns } from './drop-down-names.ts';
import { hideRowsScrolledAway, settleGtk4Visibility } from './gtk4-visibility.ts';

const ONE_CHARACTER = 0;

export const gtk4: Toolkit = {
  recognizes: ({ toolkitName, version }) => /^gtk$/i.test(toolkitName) && Number.parseInt(version, 10) >= 4,
  // A button that is pressed through the API fires when its animation of 250 ms ends.
  pacing: { repeatGapMs: 0, actionLagMs: 280, characterLagMs: 0, commandLagMs: 0, treeLagMs: 300 },
  bulk: 'cache',
  cachesOnceListed: true,
  privateSocket: false,
  bearsGetAll: true,
  // GetChildren skips a level around the pages of a stack, and the cache says that the root has no children.
  childrenByIndex: true,
  // Only the interfaces tell a stack's page from a widget.
  plainRoles: [],
  windowCoordinates: true,
  scaleStep: 1,
  hitTest: 'exact',
  tidy(node, item, parent) {
    // It sets neither `enabled` nor `showing`, and its states leave out what a widget inherits.
    node.enabled = hasState(item, 'sensitive') && parent?.enabled !== false;
    node.visible = hasState(item, 'visible') && parent?.visible !== false;
    if (node.role === 'Button' && hasState(item, 'pressed')) node.toggled = true;
    node.padded = true;
    dropClassName(node, item);
  },
  inspectField: readMasking,
  async finish(caller, { root, nodes, popups }) {
    for (const node of nodes) preferChildLabel(node);
    await Promise.all([
      settleGtk4Visibility(caller, root, popups()),
      ...nodes.filter(isNamelessItem).map((item) => nameByLabel(caller, item)),
    ]);
    for (const node of nodes) nameDropDowns(node.children, firstLabel);
    const open = nodes.filter(({ role }) => role === 'ComboBox').flatMap(flatten);
    for (const list of open.filter(
      ({ role, visible, children }) => role === 'List' && visible && children[0]?.role === 'ListItem',
    )) {
      list.makesItemsInView = true;
      await hideRowsScrolledAway(caller, list);
    }
  },
  choiceOf: firstLabel,
};

/** A widget with no label is named after its class, and its tooltip is then the best name there is. */
function dropClassName(node: UiNode, item: Item): void {
  if (item.role === NativeRole.label && node.name !== 'GtkLabel') return;
  const className = item.role === NativeRole.filler ? /^(?:[A-Z][a-z]+){2,}$/ : /^(?:Gtk|Adw|Vte)[A-Z]\w+$/;
  if (className.test(node.name)) {
    node.className = node.name;
    rename(node, item.role === NativeRole.label ? '' : item.description);
  }
}

/** It says the label of a button's child twice, and leaves the mnemonic's underscore in a tab's. */
function preferChildLabel(node: UiNode): void {
  const parts = node.role === 'Button' && node.name ? flatten(node) : node.children;
  const label = parts.find(({ role }) => role === 'Text')?.name;
  if (!label || label === node.name) return;
  const said = node.name.replaceAll('_', '');
  if (said === label || node.name === `${label} ${label}` || (node.role === 'TabItem' && said === 'Tab'))
    rename(node, label);
}

function isNamelessItem({ role, name }: UiNode): boolean {
  return role === 'MenuItem' && !name;
}

/** In 4.14 and later, a menu item's label is left out of the tree and of its name. A relation still leads to it. */
async function nameByLabel(caller: Caller, node: UiNode): Promise<void> {
  const [, path] = (await readLabelReference(caller, sourceOf(node).item)) ?? [];
  const label = path && (await readText(caller, path));
  if (label) rename(node, label.trim());
}

/** An entry that hides its text passes for a plain one. It draws other characters than it holds. */
async function readMasking(caller: Caller, node: UiNode): Promise<void> {
  if (node.role !== 'Edit' || node.password || node.multiLine) return;
  const { path } = sourceOf(node).item;
  const [drawn, held] = await Promise.all([
    optional(caller.call<string>(path, 'Text', 'GetStringAtOffset', 'iu', 0, ONE_CHARACTER)),
    optional(caller.call<number>(path, 'Text', 'GetCharacterAtOffset', 'i', 0)),
  ]);
  if (!drawn || !held) node.mayHideText = true;
  else if (drawn.codePointAt(0) !== held) node.password = true;
}

function firstLabel(node: UiNode): string | undefined {
  if (node.role === 'Text' && node.visible) return node.name;
  return node.children.map(firstLabel).find((label) => label !== undefined);
}
