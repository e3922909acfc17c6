/** Names and numbers from at-spi2-core's D-Bus interfaces and `atspi-constants.h`. */

export const ROOT_PATH = '/org/a11y/atspi/accessible/root';
export const NULL_PATH = '/org/a11y/atspi/null';
export const REGISTRY = 'org.a11y.atspi.Registry';

const INTERFACES = [
  'Accessible',
  'Action',
  'Application',
  'Cache',
  'Collection',
  'Component',
  'EditableText',
  'Selection',
  'Table',
  'TableCell',
  'Text',
  'Value',
] as const;

export type InterfaceName = (typeof INTERFACES)[number];

export const qualified = Object.fromEntries(
  INTERFACES.map((name) => [name, `org.a11y.atspi.${name}`]),
) as Record<InterfaceName, string>;

/** The call that gives each application's root. */
export const LIST_APPLICATIONS = {
  destination: REGISTRY,
  path: ROOT_PATH,
  interface: qualified.Accessible,
  member: 'GetChildren',
};

/** An application's bus name and an object's path. */
export type ObjectReference = [string, string];

export type Relation = [kind: number, targets: ObjectReference[]];
export const LABELLED_BY = 2;
export const FLOWS_TO = 10;
export const FLOWS_FROM = 11;

export const State = {
  active: 1,
  busy: 3,
  checked: 4,
  defunct: 6,
  editable: 7,
  enabled: 8,
  expandable: 9,
  expanded: 10,
  focusable: 11,
  focused: 12,
  modal: 16,
  multiLine: 17,
  pressed: 20,
  selectable: 22,
  selected: 23,
  sensitive: 24,
  showing: 25,
  transient: 28,
  vertical: 29,
  visible: 30,
  indeterminate: 32,
  required: 33,
  checkable: 41,
  readOnly: 43,
} as const;

export const NativeRole = {
  alert: 2,
  checkBox: 7,
  checkMenuItem: 8,
  comboBox: 11,
  dateEditor: 12,
  dialog: 16,
  fileChooser: 19,
  filler: 20,
  frame: 23,
  label: 29,
  menu: 33,
  menuBar: 34,
  pageTab: 37,
  panel: 39,
  passwordText: 40,
  radioButton: 44,
  radioMenuItem: 45,
  scrollPane: 49,
  tableCell: 56,
  terminal: 60,
  text: 61,
  toggleButton: 62,
  toolTip: 64,
  entry: 79,
  documentWeb: 95,
  static: 116,
  switch: 130,
} as const;

export const Coordinates = { screen: 0, window: 1 } as const;

export const SCROLL_ANYWHERE = 6;

/** What the cache holds on one object, or what the same questions asked one by one gave. */
export interface Item {
  path: string;
  role: number;
  name: string;
  description: string;
  states: readonly number[];
  interfaces: readonly string[];
  /** Negative when the application declines to count. */
  childCount: number;
}

export type Kind = Pick<Item, 'role' | 'states' | 'interfaces'>;

export function hasState({ states }: Pick<Item, 'states'>, state: keyof typeof State): boolean {
  const bit = State[state];
  return (((states[bit >> 5] ?? 0) >>> (bit & 31)) & 1) === 1;
}

export function hasInterface({ interfaces }: Item, name: InterfaceName): boolean {
  return interfaces.includes(qualified[name]);
}
