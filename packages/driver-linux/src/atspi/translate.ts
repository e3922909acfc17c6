import type { Role, UiNode } from '@terminator-kit/accessibility';
import type { Application } from './application.ts';
import { hasInterface, hasState, type Item, NativeRole } from './protocol.ts';
import { lookUpRole } from './role-table.ts';

const CHECKABLE: readonly number[] = [
  NativeRole.checkBox,
  NativeRole.checkMenuItem,
  NativeRole.radioButton,
  NativeRole.radioMenuItem,
  NativeRole.toggleButton,
  NativeRole.switch,
];
const DIALOGS: readonly number[] = [NativeRole.alert, NativeRole.dialog, NativeRole.fileChooser];
const QT_MARKUP =
  /<\/?(?:html|qt|body|p|b|i|u|s|em|strong|sup|sub|span|font|small|big|a|br|nobr)(?:\s[^<>]*)?\/?>/gi;
const ENTITIES: Record<string, string> = {
  '&lt;': '<',
  '&gt;': '>',
  '&amp;': '&',
  '&quot;': '"',
  '&nbsp;': ' ',
};

/** Turns an object into a node, without its children. `parent` is absent for a window. */
export function translate(application: Application, item: Item, parent: UiNode | undefined): UiNode {
  const gtk4 = application.toolkit === 'gtk4';
  const [nativeRole, mapped] = lookUpRole(item.role);
  const node: UiNode = {
    ref: application.busName + item.path,
    owner: application.owner,
    role: parent ? refineRole(item, mapped, parent) : item.role === NativeRole.toolTip ? 'ToolTip' : 'Window',
    nativeRole,
    name: item.name.trim(),
    description: item.description,
    // GTK 4 sets neither `enabled` nor `showing`, and its states leave out what a widget inherits.
    enabled: gtk4
      ? hasState(item, 'sensitive') && parent?.enabled !== false
      : hasState(item, 'enabled') || hasState(item, 'sensitive'),
    visible: gtk4 ? hasState(item, 'visible') && parent?.visible !== false : hasState(item, 'showing'),
    focusable: hasState(item, 'focusable'),
    focused: hasState(item, 'focused'),
    childCount: Math.max(0, item.childCount),
    children: [],
  };
  if (hasState(item, 'selectable') || hasState(item, 'selected')) node.selected = hasState(item, 'selected');
  if (CHECKABLE.includes(item.role) || hasState(item, 'checkable') || hasState(item, 'checked')) {
    node.toggled =
      hasState(item, 'checked') || (item.role === NativeRole.toggleButton && hasState(item, 'pressed'));
  } else if (gtk4 && node.role === 'Button' && hasState(item, 'pressed')) node.toggled = true;
  if (hasState(item, 'expandable')) node.expanded = hasState(item, 'expanded');
  if (hasState(item, 'editable') && !hasState(item, 'readOnly')) node.editable = true;
  if (item.role === NativeRole.passwordText || parent?.password) node.password = true;
  if (node.editable) node.multiLine = hasState(item, 'multiLine');
  if (hasState(item, 'indeterminate')) node.mixed = true;
  if (node.role === 'ScrollBar') node.vertical = hasState(item, 'vertical');
  if (item.role === NativeRole.scrollPane) node.scrollable = true;
  if (item.role === NativeRole.documentWeb) node.page = true;
  if (hasState(item, 'required')) node.required = true;
  if (hasState(item, 'modal')) node.modal = true;
  if (!parent && (DIALOGS.includes(item.role) || node.modal)) node.dialog = true;

  if (gtk4) tidyGtk4Name(node, item);
  else if (application.toolkit === 'qt') tidyQtNode(node, item, parent);
  // Chromium withholds `enabled` from a field that is only read-only.
  else if (node.focusable && hasState(item, 'readOnly')) node.enabled = true;
  if (item.role === NativeRole.frame && node.role === 'Text') node.value = node.name;
  return node;
}

/** A nameless text that cannot be edited is a display: its content serves as its name. */
export function isDisplay(node: UiNode, item: Item): boolean {
  const textBox = item.role === NativeRole.text || item.role === NativeRole.entry;
  return (
    textBox && !node.name && !node.editable && !node.password && node.enabled && hasInterface(item, 'Text')
  );
}

/** GTK 4 says the label of a button's child twice, and leaves the mnemonic's underscore in a tab's. */
export function preferChildLabel(node: UiNode): void {
  const label = node.children.find(({ role }) => role === 'Text')?.name;
  if (!label || label === node.name) return;
  const said = node.name.replaceAll('_', '');
  if (said === label || node.name === `${label} ${label}` || (node.role === 'TabItem' && said === 'Tab'))
    rename(node, label);
}

function refineRole(item: Item, role: Role, parent: UiNode): Role {
  // Qt calls any framed widget a frame, kcalc's display among them.
  if (item.role === NativeRole.frame && item.childCount === 0 && item.name) return 'Text';
  // GTK 3 merges an item with the submenu that it opens.
  const opensSubmenu = parent.role === 'MenuBar' || parent.role === 'Menu' || parent.role === 'MenuItem';
  if (item.role === NativeRole.menu && item.name && opensSubmenu && hasState(item, 'selectable'))
    return 'MenuItem';
  return role;
}

/** A widget with no label is named after its class, and its tooltip is then the best name there is. */
function tidyGtk4Name(node: UiNode, item: Item): void {
  if (item.role === NativeRole.label && node.name !== 'GtkLabel') return;
  const className = item.role === NativeRole.filler ? /^(?:[A-Z][a-z]+){2,}$/ : /^(?:Gtk|Adw|Vte)[A-Z]\w+$/;
  if (className.test(node.name)) {
    node.className = node.name;
    rename(node, item.role === NativeRole.label ? '' : item.description);
  }
}

function tidyQtNode(node: UiNode, item: Item, parent: UiNode | undefined): void {
  // An item says that it is showing even while its list is not, and a spin box never says that it can be edited.
  if (parent?.visible === false && ['List', 'Table', 'Tree'].includes(parent.role)) node.visible = false;
  if (node.role === 'Spinner' && hasInterface(item, 'EditableText') && !hasState(item, 'readOnly'))
    node.editable = true;
  // Its direct ways emit neither `clicked` nor `editingFinished`.
  const switches = node.toggled !== undefined && ['CheckBox', 'RadioButton'].includes(node.role);
  const oneLine = node.role === 'Spinner' ? node.editable : node.role === 'Edit' && node.multiLine === false;
  if (switches || oneLine) node.skipsHandlers = true;
  const plain = node.name.replace(QT_MARKUP, '');
  if (plain !== node.name)
    rename(node, plain.replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? entity).trim());
}

function rename(node: UiNode, name: string): void {
  node.rawName ??= node.name;
  node.name = name;
}
