import type { Detail, UiNode } from '@terminator-kit/accessibility';
import { type Control, isDrawn, isEnabled, nameOf } from '../model/control.ts';
import type { Display } from '../model/display.ts';
import type { Placement } from '../model/layout.ts';
import type { MemoryWindow } from '../model/window.ts';
import { DEFAULT_ACTION } from '../toolkit/actions.ts';
import { isPressable } from '../toolkit/widgets.ts';

/** Turns the controls of one window into nodes, as they are at this moment. */
export class NodeReader {
  readonly #window: MemoryWindow;
  readonly #active: boolean;
  readonly #layout: Map<Control, Placement>;

  constructor(window: MemoryWindow, display: Display) {
    this.#window = window;
    this.#active = display.active === window;
    this.#layout = window.layOut();
  }

  /** A table lists only the cells that are in sight. */
  tree(control: Control): UiNode {
    const listed = control.children.filter((child) => !child.cell || this.#layout.get(child)?.inSight);
    return { ...this.node(control), children: listed.map((child) => this.tree(child)) };
  }

  /** Without its children, and without the details that must be asked for. */
  node(control: Control): UiNode {
    const { owner, root, spec, focus, minimized } = this.#window;
    const { ref, role, focusable, editable, password, toggled, selected, expanded, page, cell, headers } =
      control;
    const node: UiNode = {
      ...{ ref, role, focusable, editable, password, toggled, selected, expanded, page },
      owner: { ...owner },
      nativeRole: role.toLowerCase(),
      name: nameOf(control),
      description: '',
      enabled: isEnabled(control),
      visible: !minimized && isDrawn(control) && (!cell || this.#layout.get(control)?.inSight !== undefined),
      focused: this.#active && (control === root || control === focus),
      childCount: control.children.length,
      children: [],
    };
    if (control.viewHeight !== undefined) node.scrollable = true;
    if (control.skipsHandlers) node.skipsHandlers = true;
    if (control.multiLine) node.multiLine = true;
    if (cell) node.cell = { ...cell };
    if (headers) node.table = { rows: Math.ceil(node.childCount / headers.length), columns: headers.length };
    if (control === root) this.describe(node, control, 'bounds');
    if (control === root && spec.modalFor) node.dialog = node.modal = true;
    return node;
  }

  describe(node: UiNode, control: Control, detail: Detail): void {
    const { range, text, password, automationId = '', lacks } = control;
    const bounds = this.#window.minimized ? undefined : this.#layout.get(control)?.bounds;
    if (detail === 'bounds' && bounds) node.bounds = { ...bounds };
    if (detail === 'identity') node.automationId = automationId;
    if (detail === 'actions' && isPressable(control) && !lacks?.includes('invoke'))
      node.actions = [DEFAULT_ACTION];
    if (detail === 'value' && !password) node.value = range ? String(range.current) : text;
    if (detail === 'value' && range) node.range = { ...range };
  }
}
