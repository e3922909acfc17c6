import { type NodeRef, type Owner, type Role, ROLES, type UiNode } from '@terminator-kit/accessibility';
import { MSAA, UIA } from '@terminator-kit/win32';
import type { Value } from '../../com/values.ts';
import { isMultiLine } from '../native-controls.ts';
import { type Property, toRect, toText } from './element.ts';

const ROLE_BY_CONTROL_TYPE = new Map<Value, Role>(
  ROLES.map((role) => [UIA[`UIA_${role}ControlTypeId`], role]),
);

const WEB_FRAMEWORKS: readonly Value[] = ['Chrome', 'Gecko', 'MicrosoftEdge', 'InternetExplorer'];

/** Turns an element's properties into a node, without its children. */
export function translate(ref: NodeRef, owner: Owner, read: (property: Property) => Value): UiNode {
  const role = ROLE_BY_CONTROL_TYPE.get(read('ControlType')) ?? 'Custom';
  const bounds = toRect(read('BoundingRectangle'));
  const node: UiNode = {
    ref,
    owner,
    role,
    nativeRole: toText(read('LocalizedControlType')) || role.toLowerCase(),
    name: toText(read('Name')).trim(),
    description: toText(read('HelpText')),
    enabled: read('IsEnabled') !== false,
    visible: read('IsOffscreen') !== true && bounds !== undefined,
    focusable: read('IsKeyboardFocusable') === true,
    focused: read('HasKeyboardFocus') === true,
    automationId: toText(read('AutomationId')),
    className: toText(read('ClassName')),
    childCount: 0,
    children: [],
  };
  if (bounds) node.bounds = bounds;
  addStates(node, read);
  addContent(node, read);
  addQuirks(node, read);
  const actions = actionsOf(read);
  if (actions.length > 0) node.actions = actions;
  const shortcut = toText(read('AcceleratorKey')) || toText(read('AccessKey'));
  if (shortcut) node.shortcut = shortcut;
  return node;
}

function addStates(node: UiNode, read: (property: Property) => Value): void {
  const selected = read('SelectionItemIsSelected') ?? legacySelectionOf(read);
  if (typeof selected === 'boolean') node.selected = selected;
  const toggle = read('ToggleToggleState');
  if (toggle !== undefined) node.toggled = toggle === UIA.ToggleState_On;
  else if (node.role === 'RadioButton') node.toggled = selected === true;
  if (toggle === UIA.ToggleState_Indeterminate) node.mixed = true;
  const expanded = expansionOf(read);
  if (expanded !== undefined) node.expanded = expanded;
  if (node.role === 'ScrollBar') node.vertical = read('Orientation') === UIA.OrientationType_Vertical;
  if (isScrollable(read)) node.scrollable = true;
  if (read('IsPassword') === true) node.password = true;
  if (read('IsRequiredForForm') === true) node.required = true;
  if (read('WindowIsModal') === true) node.modal = true;
  if (node.modal || read('IsDialog') === true) node.dialog = true;
}

function addContent(node: UiNode, read: (property: Property) => Value): void {
  // Notepad's editor is such a document. A web page or a word processor's page is not.
  if (node.role === 'Document' && WEB_FRAMEWORKS.includes(read('FrameworkId'))) node.page = true;
  else if (node.role === 'Document' && /edit/i.test(node.className ?? '')) node.textBox = true;
  if (isEditable(node, read)) node.editable = true;
  const [rows, columns] = [read('GridRowCount'), read('GridColumnCount')];
  if (typeof rows === 'number' && typeof columns === 'number') node.table = { rows, columns };
  if (node.password) return;
  const [text, number] = [read('ValueValue'), read('RangeValueValue')];
  if (typeof number === 'number') {
    const [minimum, maximum] = [
      Number(read('RangeValueMinimum') ?? 0),
      Number(read('RangeValueMaximum') ?? 0),
    ];
    node.range = { current: number, minimum, maximum };
    node.value = toText(text) || String(number);
  } else if (typeof text === 'string') node.value = text;
}

function addQuirks(node: UiNode, read: (property: Property) => Value): void {
  const framework = read('FrameworkId');
  const handle = Number(read('NativeWindowHandle') ?? 0);
  if (node.editable) {
    const declared = /\bmultiline=(true|false)/.exec(toText(read('AriaProperties')))?.[1];
    const multiLine = declared ? declared === 'true' : isMultiLine(handle);
    if (multiLine !== undefined) node.multiLine = multiLine;
  }
  // WPF hands a field's text to its model as the focus leaves, and raises no Click for a toggle. A page gets no keys.
  const isField = node.role === 'Edit' && node.editable;
  if (
    framework === 'WPF'
      ? isField || node.toggled !== undefined
      : isField && WEB_FRAMEWORKS.includes(framework)
  )
    node.skipsHandlers = true;
  // A button that is a window is sent a message instead.
  if (framework === 'WinForm' && (node.role === 'MenuItem' || (node.role === 'Button' && !handle)))
    node.actionBlocks = true;
}

/** The cells of a Windows Forms grid say whether they are selected only in the older way. */
export function legacySelectionOf(read: (property: Property) => Value): boolean | undefined {
  const state = Number(read('LegacyIAccessibleState') ?? 0);
  const selectable = state & (MSAA.STATE_SYSTEM_SELECTABLE | MSAA.STATE_SYSTEM_SELECTED);
  const isCell =
    selectable &&
    [UIA.UIA_DataItemControlTypeId, UIA.UIA_EditControlTypeId, UIA.UIA_CustomControlTypeId].some(
      (type) => type === read('ControlType'),
    );
  return isCell ? (state & MSAA.STATE_SYSTEM_SELECTED) !== 0 : undefined;
}

/** Lists and buttons may claim a writable value too, so a field is known by its role or its text. */
function isEditable({ role, textBox, password }: UiNode, read: (property: Property) => Value): boolean {
  const [readOnly, hasText] = [read('ValueIsReadOnly'), read('IsTextPatternAvailable') === true];
  const field = role === 'Edit' || textBox === true;
  if (readOnly === undefined) return field && (hasText || password === true);
  return readOnly === false && (field || hasText || role === 'DataItem' || role === 'Spinner');
}

export function expansionOf(read: (property: Property) => Value): boolean | undefined {
  const state = read('ExpandCollapseExpandCollapseState');
  if (state === undefined || state === UIA.ExpandCollapseState_LeafNode) return undefined;
  return state !== UIA.ExpandCollapseState_Collapsed;
}

function isScrollable(read: (property: Property) => Value): boolean {
  return read('ScrollVerticallyScrollable') === true || read('ScrollHorizontallyScrollable') === true;
}

/** Those that may serve as the default come first, in order of preference. */
function actionsOf(read: (property: Property) => Value): string[] {
  const expanded = expansionOf(read);
  return [
    read('IsInvokePatternAvailable') === true && 'invoke',
    read('ToggleToggleState') !== undefined && 'toggle',
    read('SelectionItemIsSelected') !== undefined && 'select',
    expanded !== undefined && (expanded ? 'collapse' : 'expand'),
    toText(read('LegacyIAccessibleDefaultAction')) !== '' && 'default',
  ].filter((name) => name !== false);
}
