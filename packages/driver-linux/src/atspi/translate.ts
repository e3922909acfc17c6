import { flatten, type Role, type UiNode } from '@terminator-kit/accessibility';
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

/** Turns an object into a node, without its children. `parent` is absent for a window. */
export function translate(application: Application, item: Item, parent: UiNode | undefined): UiNode {
  const [nativeRole, mapped] = lookUpRole(item.role);
  const node: UiNode = {
    ref: application.busName + item.path,
    owner: application.owner,
    role: parent ? refineRole(item, mapped, parent) : item.role === NativeRole.toolTip ? 'ToolTip' : 'Window',
    nativeRole,
    name: item.name.trim(),
    description: item.description,
    enabled: hasState(item, 'enabled') || hasState(item, 'sensitive'),
    visible: hasState(item, 'showing'),
    focusable: hasState(item, 'focusable'),
    focused: hasState(item, 'focused'),
    childCount: Math.max(0, item.childCount),
    children: [],
  };
  if (hasState(item, 'selectable') || hasState(item, 'selected')) node.selected = hasState(item, 'selected');
  if (CHECKABLE.includes(item.role) || hasState(item, 'checkable') || hasState(item, 'checked')) {
    node.toggled =
      hasState(item, 'checked') || (item.role === NativeRole.toggleButton && hasState(item, 'pressed'));
  }
  if (hasState(item, 'expandable')) node.expanded = hasState(item, 'expanded');
  if (hasState(item, 'editable') && !hasState(item, 'readOnly')) node.editable = true;
  if (item.role === NativeRole.passwordText || parent?.password) node.password = true;
  if (item.role === NativeRole.terminal) node.terminal = true;
  if (node.editable) node.multiLine = hasState(item, 'multiLine');
  if (hasState(item, 'indeterminate')) node.mixed = true;
  if (node.role === 'ScrollBar') node.vertical = hasState(item, 'vertical');
  if (item.role === NativeRole.scrollPane) node.scrollable = true;
  if (item.role === NativeRole.documentWeb) node.page = true;
  if (node.page && hasState(item, 'busy')) node.loading = true;
  if (hasState(item, 'required')) node.required = true;
  if (hasState(item, 'modal')) node.modal = true;
  if (!parent && (DIALOGS.includes(item.role) || node.modal)) node.dialog = true;
  if (parent && item.role === NativeRole.dialog) node.innerDialog = true;

  application.toolkit.tidy?.(node, item, parent);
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

function refineRole(item: Item, role: Role, parent: UiNode): Role {
  // Qt calls any framed widget a frame, kcalc's display among them.
  if (item.role === NativeRole.frame && item.childCount === 0 && item.name) return 'Text';
  // GTK 3 merges an item with the submenu that it opens.
  const opensSubmenu = parent.role === 'MenuBar' || parent.role === 'Menu' || parent.role === 'MenuItem';
  if (item.role === NativeRole.menu && item.name && opensSubmenu && hasState(item, 'selectable'))
    return 'MenuItem';
  return role;
}

export function rename(node: UiNode, name: string): void {
  node.rawName ??= node.name;
  node.name = name;
}

export function setChildren(parent: UiNode, children: UiNode[]): void {
  Object.assign(parent, { children, childCount: children.length });
}

/** Of the first node in a subtree that is selected. */
export function selectedName(root: UiNode): string | undefined {
  return flatten(root).find(({ selected }) => selected)?.name;
}
