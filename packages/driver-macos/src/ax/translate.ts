import type { Detail, NodeRef, Owner, Rect, Role, UiNode } from '@terminator-kit/accessibility';
import type { Ref } from '../native/c-types.ts';
import { toPixels } from '../screen/scale.ts';
import { actionLabels } from './actions.ts';
import { type Attributes, type AxClient, unlessDetached } from './client.ts';
import { roleOf } from './roles.ts';
import { AXMenuItemModifiers } from '../native/enums.ts';

export const NODE_ATTRIBUTES = [
  'AXRole',
  'AXSubrole',
  'AXTitle',
  'AXDescription',
  'AXHelp',
  'AXTitleUIElement',
  'AXPlaceholderValue',
  'AXValue',
  'AXEnabled',
  'AXFocused',
  'AXSelected',
  'AXExpanded',
  'AXDisclosing',
  'AXRequired',
  'AXOrientation',
  'AXMenuItemMarkChar',
  'AXModal',
  'AXMinimized',
  'AXIndex',
  'AXPosition',
  'AXSize',
] as const;

export type NodeAttributes = Attributes<(typeof NODE_ATTRIBUTES)[number]>;

const DETAIL_ATTRIBUTES = [
  'AXRole',
  'AXSubrole',
  'AXPosition',
  'AXSize',
  'AXValue',
  'AXMinValue',
  'AXMaxValue',
  'AXIdentifier',
  'AXDOMIdentifier',
  'AXMenuItemCmdChar',
  'AXMenuItemCmdModifiers',
] as const;

export type Details = Pick<
  UiNode,
  'bounds' | 'value' | 'range' | 'automationId' | 'className' | 'actions' | 'shortcut'
>;

/** What a node inherits from the one above it. */
export type Parent = Pick<UiNode, 'ref' | 'role' | 'visible' | 'password'>;

const SECURE = 'AXSecureTextField';
const TEXT_INPUTS = ['AXTextField', 'AXTextArea', 'AXComboBox'];
const RANGES: Role[] = ['Slider', 'Spinner', 'ProgressBar'];
const NEVER_FOCUSED: Role[] = ['Text', 'Image', 'Group', 'Pane', 'Menu', 'MenuItem', 'ScrollBar', 'Thumb'];
const ITEMS: Role[] = ['ListItem', 'TreeItem', 'DataItem'];
/** A closed menu has no size, but one of these with none may still have children that show. */
const CONTAINERS: Role[] = ['Group', 'Pane', 'Custom'];
/** Calculator and others wrap numbers in marks of writing direction. */
const DIRECTION_MARKS = /[\u200E\u200F\u202A-\u202E\u2066-\u2069]/g;
const WINDOW_BUTTONS = new Map([
  ['AXCloseButton', 'Close'],
  ['AXMinimizeButton', 'Minimize'],
  ['AXZoomButton', 'Zoom'],
  ['AXFullScreenButton', 'Full Screen'],
]);

/** Turns an element into a node, without its children. */
export function translate(
  ax: AxClient,
  element: Ref,
  facts: NodeAttributes,
  place: { ref: NodeRef; owner: Owner; parent: Parent | undefined },
): UiNode {
  const { ref, owner, parent } = place;
  const nativeRole = facts.text('AXRole') ?? 'AXUnknown';
  const subrole = facts.text('AXSubrole') ?? '';
  const role = roleOf(nativeRole, subrole, parent?.role);
  const password = subrole === SECURE || parent?.password === true;
  const rawName = nameOf(ax, facts, role, password) || (WINDOW_BUTTONS.get(subrole) ?? '');
  const name = tidy(rawName);
  const { width = 0, height = 0 } = facts.frame('AXPosition', 'AXSize') ?? {};
  const sized = width > 0 && height > 0;
  const focused = facts.flag('AXFocused');
  const node: UiNode = {
    ref,
    owner,
    role,
    nativeRole,
    name,
    description:
      [facts.text('AXHelp'), facts.text('AXDescription')].find((text) => text && text !== rawName) ?? '',
    enabled: role === 'Window' || facts.flag('AXEnabled') !== false,
    visible: parent?.visible !== false && !facts.flag('AXMinimized') && (sized || CONTAINERS.includes(role)),
    focusable: focused !== undefined && !NEVER_FOCUSED.includes(role) && ax.settable(element, 'AXFocused'),
    focused: focused === true,
    childCount: 0,
    children: [],
  };
  if (name !== rawName) node.rawName = rawName;
  if (password) node.password = true;
  if (TEXT_INPUTS.includes(nativeRole) && (password || ax.settable(element, 'AXValue'))) node.editable = true;
  // A terminal's text cannot be set, and yet it takes keys.
  else if (nativeRole === 'AXTextArea') node.role = 'Document';
  if (node.editable) {
    node.multiLine = nativeRole === 'AXTextArea';
    // A written value reaches neither a field's delegate nor its bindings until the field is edited.
    node.skipsHandlers = true;
  }
  if (nativeRole === 'AXWebArea') node.page = true;
  addStates(node, facts, subrole);
  return node;
}

function addStates(node: UiNode, facts: NodeAttributes, subrole: string): void {
  const { role, nativeRole } = node;
  const state = facts.number('AXValue');
  if (role === 'TabItem') node.selected = state === 1;
  else if (nativeRole === 'AXCheckBox' || nativeRole === 'AXRadioButton') {
    node.toggled = state === 1;
    if (state === 2) node.mixed = true;
  } else if (nativeRole === 'AXDisclosureTriangle') node.expanded = state === 1;
  else if (facts.text('AXMenuItemMarkChar')) node.toggled = true;
  const selected = facts.flag('AXSelected');
  if (selected || (selected === false && ITEMS.includes(role))) node.selected = selected;
  // Web views say "not expanded" of every element.
  const expanded = facts.flag('AXDisclosing') ?? facts.flag('AXExpanded');
  if (expanded || (expanded === false && (role === 'TreeItem' || role === 'ComboBox')))
    node.expanded = expanded;
  if (facts.flag('AXRequired')) node.required = true;
  if (nativeRole === 'AXScrollArea') node.scrollable = true;
  if (role === 'ScrollBar') node.vertical = facts.text('AXOrientation') === 'AXVerticalOrientation';
  if (role !== 'Window') return;
  if (nativeRole === 'AXSheet' || facts.flag('AXModal')) node.modal = true;
  if (node.modal || (node.visible && ['AXDialog', 'AXSystemDialog'].includes(subrole))) node.dialog = true;
}

function nameOf(ax: AxClient, facts: NodeAttributes, role: Role, password: boolean): string {
  const shown = role === 'Text' && !password ? facts.text('AXValue') : undefined;
  const own = shown || facts.text('AXTitle') || facts.text('AXDescription');
  if (own) return own;
  const label = facts.element('AXTitleUIElement');
  const about =
    label === undefined ? undefined : unlessDetached(() => ax.read(label, ['AXRole', 'AXValue', 'AXTitle']));
  const text = about?.text(about.text('AXRole') === 'AXStaticText' ? 'AXValue' : 'AXTitle');
  return text || (facts.text('AXPlaceholderValue') ?? '');
}

export function tidy(text: string): string {
  return text.replace(DIRECTION_MARKS, '').trim();
}

export function boundsOf(frame: Rect | undefined, scale: number): Rect | undefined {
  return frame && frame.width > 0 && frame.height > 0 ? toPixels(frame, scale) : undefined;
}

export function readDetails(
  ax: AxClient,
  element: Ref,
  { role, password }: Pick<UiNode, 'role' | 'password'>,
  wanted: readonly Detail[],
  scale: number,
): Details {
  const facts = ax.read(element, DETAIL_ATTRIBUTES);
  const details: Details = {};
  if (wanted.includes('bounds')) details.bounds = boundsOf(facts.frame('AXPosition', 'AXSize'), scale);
  if (wanted.includes('value') && !password && facts.text('AXSubrole') !== SECURE) {
    const [text, current] = [facts.text('AXValue'), facts.number('AXValue')];
    if (text !== undefined) details.value = role === 'Text' ? tidy(text) : text;
    // A scroll bar is left out: its number is a fraction, where callers count in pixels.
    else if (current !== undefined && RANGES.includes(role)) {
      details.value = String(current);
      details.range = {
        current,
        minimum: facts.number('AXMinValue') ?? 0,
        maximum: facts.number('AXMaxValue') ?? 0,
      };
    }
  }
  if (wanted.includes('identity')) {
    details.automationId = facts.text('AXIdentifier') || facts.text('AXDOMIdentifier') || undefined;
    details.className = facts.text('AXSubrole') ?? facts.text('AXRole');
  }
  if (wanted.includes('actions')) {
    details.actions = actionLabels(ax.actions(element));
    details.shortcut = shortcutOf(
      facts.text('AXMenuItemCmdChar'),
      facts.number('AXMenuItemCmdModifiers') ?? 0,
    );
  }
  return details;
}

function shortcutOf(character: string | undefined, modifiers: number): string | undefined {
  if (!character) return undefined;
  const held = [
    modifiers & AXMenuItemModifiers.Control && 'Ctrl',
    modifiers & AXMenuItemModifiers.Option && 'Alt',
    modifiers & AXMenuItemModifiers.Shift && 'Shift',
    !(modifiers & AXMenuItemModifiers.NoCommand) && 'Cmd',
  ];
  return [...held.filter(Boolean), character].join('+');
}
