import {
  type AppWindow,
  flatten,
  type NameFilter,
  type NativeWindow,
  type NodeRef,
  type Owner,
  parentsOf,
  type UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError, shorten } from '@terminator-kit/core';
import { createSuggester } from '@terminator-kit/selector';

/** One reading of an application's windows, front first. */
export class AppView {
  readonly owner: Owner;
  readonly windows: readonly AppWindow[];
  /** When the reading began and ended. */
  readonly askedAt: number;
  readonly readAt = performance.now();
  #nodes: UiNode[] | undefined;
  #parents: Map<UiNode, UiNode> | undefined;
  #suggest: ((node: UiNode) => string) | undefined;

  constructor(owner: Owner, windows: readonly AppWindow[], askedAt = performance.now()) {
    this.askedAt = askedAt;
    this.owner = owner;
    this.windows = windows;
  }

  /** Set when only what shows, and what goes with this name, is sure to have been read. */
  get narrowedTo(): NameFilter | undefined {
    return this.windows.find((window) => window.narrowedTo)?.narrowedTo;
  }

  get roots(): UiNode[] {
    return this.windows.map(({ node }) => node);
  }

  get nodes(): readonly UiNode[] {
    return (this.#nodes ??= this.roots.flatMap(flatten));
  }

  /** Nearest first. */
  ancestorsOf(node: UiNode): UiNode[] {
    this.#parents ??= parentsOf(this.roots);
    const ancestors: UiNode[] = [];
    for (let above = this.#parents.get(node); above; above = this.#parents.get(above)) ancestors.push(above);
    return ancestors;
  }

  /** A selector that finds this node and no other. */
  selectorFor(node: UiNode): string {
    return (this.#suggest ??= createSuggester(this.roots))(node);
  }

  element(node: UiNode): Element {
    const root = this.ancestorsOf(node).at(-1) ?? node;
    const window = this.windows.find((candidate) => candidate.node === root);
    if (!window) throw new AutomationError('Internal', 'The node belongs to another reading');
    return { node, window, app: this };
  }

  byRef(ref: NodeRef): UiNode | undefined {
    return this.nodes.find((node) => node.ref === ref);
  }

  /** Gives a node that was left unread its children. */
  fill(node: UiNode, children: UiNode[]): void {
    Object.assign(node, { children, childCount: children.length, unread: undefined });
    this.#nodes = this.#parents = this.#suggest = undefined;
  }

  /** Adds cells that were fetched by position to their table. */
  addCells(table: UiNode, cells: readonly UiNode[]): void {
    const addresses = new Set(cells.map(addressKey));
    const refs = new Set(cells.map(({ ref }) => ref));
    const listed = new Map(flatten(table).map((node) => [node.ref, node]));
    const fresh: UiNode[] = [];
    for (const cell of cells) {
      const known = listed.get(cell.ref);
      if (known) known.cell = cell.cell;
      else fresh.push(cell);
    }
    const kept = table.children.filter((child) => refs.has(child.ref) || !addresses.has(addressKey(child)));
    table.children = [...kept, ...fresh];
    this.noteGrowth();
  }

  /** To be called once nodes have been added. */
  noteGrowth(): void {
    this.#nodes = this.#parents = this.#suggest = undefined;
  }
}

function addressKey({ cell }: UiNode): string {
  return cell ? `${cell.row},${cell.column}` : '';
}

/** A node as it was in one reading, with what surrounded it. */
export interface Element {
  node: UiNode;
  window: AppWindow;
  app: AppView;
}

export function isInPage({ node, app }: Pick<Element, 'node' | 'app'>): boolean {
  return app.ancestorsOf(node).some(({ page }) => page);
}

export function detached(node: UiNode): AutomationError {
  return new AutomationError('ElementDetached', `${label(node)} is no longer in ${node.owner.processName}`);
}

/** Names a node in a sentence. */
export function label({ role, name }: UiNode): string {
  return name ? `${role} ${JSON.stringify(shorten(name, 80))}` : `The ${role}`;
}

/** The innermost element of a tree that has the keyboard focus. */
export function focusedIn(root: UiNode): UiNode | undefined {
  return flatten(root).findLast((node) => node.focused && node !== root) ?? (root.focused ? root : undefined);
}

/** The window that keys and clicks are addressed to. Some Wayland desktops give none. */
export function nativeWindowOf({ node, native, unreachable }: AppWindow): NativeWindow {
  if (native) return native;
  throw new AutomationError(
    'UnsupportedOperation',
    `${label(node)} cannot be reached by pointer or keyboard: its place on screen is unknown`,
    {
      hint: unreachable
        ? `${unreachable}. Until then, use invoke_element, set_value or set_selected.`
        : process.platform === 'linux'
          ? 'Some Wayland desktops are like this. Use invoke_element, set_value or set_selected, or start the application under X11.'
          : 'It may be on another desktop, or be drawn by another process. Use invoke_element, set_value or set_selected.',
    },
  );
}
