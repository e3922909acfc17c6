import type { ElementAction, NodeRef, Rect, Role, UiNode } from '@terminator-kit/accessibility';

type States = Pick<
  UiNode,
  | 'name'
  | 'enabled'
  | 'visible'
  | 'focusable'
  | 'editable'
  | 'password'
  | 'skipsHandlers'
  | 'multiLine'
  | 'toggled'
  | 'selected'
  | 'expanded'
  | 'range'
  | 'automationId'
  | 'page'
  | 'cell'
>;

interface Behaviour {
  /** What a field, cell or drop-down holds. */
  text?: string;
  /** Its place within its window. Without one, it goes below the control before it. */
  bounds?: Rect;
  /** Makes it a viewport of this height, which scrolls its children. */
  viewHeight?: number;
  /** Makes it a table, whose children are its cells. */
  headers?: readonly string[];
  /** Actions that the accessibility API refuses, which leaves the pointer and the keyboard. */
  lacks?: readonly ElementAction['kind'][];
  /** What a field makes of each new text, as one that reformats or limits its input does. */
  filter?(text: string): string;
  /** Runs when it is clicked or invoked, or on Enter, after its own state has changed. */
  onPress?(control: Control): void;
  /** Runs as it loses the focus. */
  onBlur?(control: Control): void;
  /** Runs after each change of its text or number. */
  onChange?(control: Control): void;
}

export interface ControlSpec extends Partial<States>, Behaviour {
  role: Role;
  children?: readonly ControlSpec[];
}

/** A widget. A test may change any of it directly, which is a change that the application never announces. */
export interface Control extends States, Behaviour {
  readonly ref: NodeRef;
  readonly role: Role;
  parent?: Control;
  readonly children: Control[];
  /** The selection, in code points. It is empty where there is only a caret. */
  selection: [from: number, to: number];
  /** What has been typed into a cell that the cursor has not yet left. */
  draft?: string;
  scrollTop: number;
}

export const ROW_HEIGHT = 24;

const DEFAULTS: Partial<Record<Role, Partial<ControlSpec>>> = {
  Button: { focusable: true },
  CheckBox: { focusable: true, toggled: false },
  ComboBox: { focusable: true, expanded: false, text: '' },
  DataItem: { focusable: true, text: '' },
  Edit: { focusable: true, editable: true, text: '' },
  ListItem: { selected: false },
  RadioButton: { focusable: true, toggled: false },
  Slider: { focusable: true, range: { current: 0, minimum: 0, maximum: 100 } },
  TabItem: { focusable: true, selected: false },
};

let made = 0;

/** Makes a control and all that it holds, as the last child of `parent`. */
export function addControl(parent: Control | undefined, { children = [], ...spec }: ControlSpec): Control {
  const control: Control = {
    name: '',
    enabled: true,
    visible: true,
    focusable: false,
    ...DEFAULTS[spec.role],
    ...spec,
    ref: `control-${++made}`,
    parent,
    children: [],
    selection: [0, 0],
    scrollTop: 0,
  };
  parent?.children.push(control);
  for (const child of children) addControl(control, child);
  return control;
}

export function removeControl(control: Control): void {
  control.parent?.children.splice(control.parent.children.indexOf(control), 1);
  control.parent = undefined;
}

/** A table that shows five rows at a time. */
export function table(
  name: string,
  headers: readonly string[],
  rows: readonly (readonly string[])[],
  cell: Partial<ControlSpec> = {},
): ControlSpec {
  const children = rows.flatMap((texts, row) =>
    texts.map((text, column): ControlSpec => ({ ...cell, role: 'DataItem', text, cell: { row, column } })),
  );
  return { role: 'Table', name, headers, viewHeight: 5 * ROW_HEIGHT, children };
}

/** `control` and all below it, in document order. */
export function subtreeOf(control: Control): Control[] {
  return [control, ...control.children.flatMap(subtreeOf)];
}

/** `control` and all above it, nearest first. */
export function lineageOf(control: Control): Control[] {
  return control.parent ? [control, ...lineageOf(control.parent)] : [control];
}

export function isEnabled(control: Control): boolean {
  return lineageOf(control).every(({ enabled }) => enabled);
}

/** Not hidden, and not in a closed drop-down. It may still be scrolled out of sight. */
export function isDrawn(control: Control): boolean {
  return lineageOf(control).every(({ visible, parent }) => visible && parent?.expanded !== false);
}

/** A cell goes by its content. */
export function nameOf({ cell, name, text = '' }: Control): string {
  return cell ? text : name;
}
