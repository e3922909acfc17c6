import {
  type AppWindow,
  type Detail,
  flatten,
  type NameFilter,
  type NodeRef,
  type Owner,
  parentsOf,
  sameRect,
  type UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { createSuggester, goesByName } from '@terminator-kit/selector';
import type { Desktop } from '../desktop.ts';

/** One reading of an application's windows, front first. */
export class AppView {
  readonly owner: Owner;
  readonly windows: readonly AppWindow[];
  #nodes: UiNode[] | undefined;
  #parents: Map<UiNode, UiNode> | undefined;
  #suggest: ((node: UiNode) => string) | undefined;

  constructor(owner: Owner, windows: readonly AppWindow[]) {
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
  return app.ancestorsOf(node).some(({ nativeRole }) => nativeRole === 'document web');
}

/** How long a read may wait on a silent application when the caller set no limit of its own. */
export const DEFAULT_PATIENCE_MS = 3000;

export function readApp(
  desktop: Desktop,
  owner: Owner,
  patienceMs: number,
  progress: Progress,
  wanted?: NameFilter,
): Promise<AppView> {
  return desktop.attend(owner, patienceMs, progress, async (attended) => {
    const windows = await desktop.driver.tree.snapshot(owner.pid, attended, wanted);
    return new AppView(owner, frontFirst(desktop, windows));
  });
}

export async function describe(
  desktop: Desktop,
  nodes: readonly UiNode[],
  details: readonly Detail[],
  progress: Progress,
): Promise<void> {
  const owner = nodes[0]?.owner;
  if (!owner || details.length === 0) return;
  await desktop.attend(owner, DEFAULT_PATIENCE_MS, progress, (attended) =>
    desktop.driver.tree.describe(nodes, details, attended),
  );
}

/** Measures a node again. */
export async function hasMoved(desktop: Desktop, node: UiNode, progress: Progress): Promise<boolean> {
  const { bounds } = node;
  delete node.bounds;
  await describe(desktop, [node], ['bounds'], progress);
  return !sameRect(bounds, node.bounds);
}

/** The same element in a later reading. A cell of a large table is found again by its position. */
export async function findAgain(
  desktop: Desktop,
  element: Element,
  app: AppView,
  progress: Progress,
): Promise<Element | undefined> {
  const { cell, ref } = element.node;
  const holder = cell && element.app.ancestorsOf(element.node).find((above) => above.table);
  const table = holder && app.byRef(holder.ref);
  if (cell && table) {
    const cells = await desktop.attend(app.owner, DEFAULT_PATIENCE_MS, progress, (attended) =>
      desktop.driver.tree.cells(table, [cell], attended),
    );
    if (!cells[0]) return undefined;
    app.addCells(table, [cells[0]]);
    return app.element(app.byRef(cells[0].ref) ?? cells[0]);
  }
  const node = app.byRef(ref);
  return node && app.element(node);
}

/**
 * Reads the element's application again, with `narrow` no more of it than acting on the element needs.
 * Throws `ElementDetached` if the element has gone.
 */
export async function refresh(
  desktop: Desktop,
  element: Element,
  { patienceMs = DEFAULT_PATIENCE_MS, narrow = false }: { patienceMs?: number; narrow?: boolean },
  progress: Progress,
): Promise<Element> {
  const { node } = element;
  const wanted = narrow && goesByName(node) ? { text: node.name, whole: true } : undefined;
  const app = await readApp(desktop, element.app.owner, patienceMs, progress, wanted);
  const found = await findAgain(desktop, element, app, progress);
  if (app.narrowedTo && found?.node.name !== node.name)
    return refresh(desktop, element, { patienceMs }, progress);
  if (!found) throw detached(element.node);
  return found;
}

export function detached(node: UiNode): AutomationError {
  return new AutomationError('ElementDetached', `${label(node)} is no longer in ${node.owner.processName}`);
}

/** Names a node in a sentence. */
export function label({ role, name }: UiNode): string {
  return name
    ? `${role} ${JSON.stringify(name.length > 80 ? `${name.slice(0, 79)}…` : name)}`
    : `The ${role}`;
}

/** Menus and tooltips come last, so that an application's first window is always a real one. */
export function frontFirst(desktop: Desktop, windows: readonly AppWindow[]): AppWindow[] {
  if (windows.length < 2) return [...windows];
  const stacking = desktop.driver.windows.list().map(({ handle }) => handle);
  const depth = ({ node, native }: AppWindow): number =>
    native
      ? stacking.indexOf(native.handle) + (native.popup ? stacking.length : 0)
      : node.focused
        ? -1
        : 2 * stacking.length;
  return windows.toSorted((a, b) => depth(a) - depth(b));
}
