import type { AppWindow, NameFilter, NativeWindow, UiNode } from '@terminator-kit/accessibility';
import { type Caller, optional } from './application.ts';
import { identifyField, isField } from './fields.ts';
import { ItemReader } from './items.ts';
import type { Natives } from './pairing.ts';
import { hasInterface, hasState, type Item, NativeRole } from './protocol.ts';
import { createChildNode, sourceOf } from './sources.ts';
import { readTableSize, readVisiblePart } from './tables.ts';
import { readWindows } from './windows.ts';

/** Past this, a table that the cache does not hold is read only where it is on screen. */
const MAX_LISTED_CELLS = 1000;
/** Past these, a node's children are counted and not read. */
const MAX_LISTED_CHILDREN = 200_000;
const MAX_DEPTH = 500;

export async function readTrees(caller: Caller, natives: Natives, wanted?: NameFilter): Promise<AppWindow[]> {
  const { toolkit, owner } = caller.application;
  const reader = new ItemReader(caller);
  if (toolkit.bulk === 'cache') await reader.loadCache();
  const windows = await readWindows(caller, natives, reader);
  if (toolkit.bulk === 'outline') {
    const filter = toolkit.textInElements ? undefined : wanted;
    await Promise.all(windows.map(({ node }) => reader.loadOutline(sourceOf(node).item, filter)));
    for (const window of windows) window.narrowedTo = filter;
  }
  const popups = (): NativeWindow[] => natives().filter(({ popup, pid }) => popup && pid === owner.pid);
  await Promise.all(windows.map(({ node }) => readSubtree(caller, reader, node, popups)));
  return toolkit.finishWindows?.(caller, windows) ?? windows;
}

export async function readSubtree(
  caller: Caller,
  reader: ItemReader,
  root: UiNode,
  popups: () => readonly NativeWindow[] = () => [],
): Promise<void> {
  const walk = new Walk(caller, reader);
  await walk.from(root, 0);
  await caller.application.toolkit.finish?.(caller, { root, nodes: walk.nodes, popups });
}

/** Builds what the cache holds without waiting, and asks for all its holes at once. */
class Walk {
  readonly nodes: UiNode[] = [];
  readonly #caller: Caller;
  readonly #reader: ItemReader;
  readonly #seen = new Set<string>();

  constructor(caller: Caller, reader: ItemReader) {
    this.#caller = caller;
    this.#reader = reader;
  }

  async from(node: UiNode, depth: number): Promise<void> {
    const pending: Promise<void>[] = [];
    this.#visit(node, depth, pending);
    await Promise.all(pending);
  }

  #visit(node: UiNode, depth: number, pending: Promise<void>[]): void {
    const { item } = sourceOf(node);
    this.nodes.push(node);
    if (isField(node)) pending.push(identifyField(this.#caller, this.#reader, node));
    // A password field's children can spell its text.
    if (node.password) node.childCount = 0;
    if (depth >= MAX_DEPTH && node.childCount > 0) node.partial = true;
    if (node.password || depth >= MAX_DEPTH) return;
    const cached = this.#reader.cachedChildren(item);
    if (!cached) return void pending.push(this.#fillHole(node, item, depth));
    if (hasInterface(item, 'Table')) pending.push(readTableSize(this.#caller, node));
    for (const child of this.#adopt(node, cached)) this.#visit(child, depth + 1, pending);
  }

  async #fillHole(node: UiNode, item: Item, depth: number): Promise<void> {
    const caller = this.#caller;
    await caller.application.toolkit.readBranch?.(caller, item, (known) =>
      this.#reader.loadOutline(item, undefined, known),
    );
    const outlined = this.#reader.cachedChildren(item);
    if (outlined)
      return void (await Promise.all(
        this.#adopt(node, outlined).map((child) => this.from(child, depth + 1)),
      ));
    // The cache counts no menu's items. There are never too many to list, so no count is waited for.
    const isListed = item.role === NativeRole.menu && !caller.application.toolkit.childrenByIndex;
    const count =
      item.childCount >= 0 || isListed ? Math.max(0, item.childCount) : await this.#countChildren(item);
    if (hasInterface(item, 'Table')) await readTableSize(caller, node);
    if (node.table && (count < 0 || count > MAX_LISTED_CELLS)) {
      node.childCount = node.table.rows * node.table.columns;
      node.children = await readVisiblePart(caller, node);
    } else if (count >= 0 && count <= MAX_LISTED_CHILDREN) {
      this.#adopt(node, await this.#reader.children(item.path, count));
    } else if (count > 0) node.partial = true;
    await Promise.all(node.children.map((child) => this.from(child, depth + 1)));
  }

  #countChildren({ path }: Item): Promise<number> {
    return optional(this.#caller.get<number>(path, 'Accessible', 'ChildCount')).then((count) => count ?? 0);
  }

  /** A faulty application may list one object twice, or among its own descendants. */
  #adopt(parent: UiNode, items: readonly Item[]): UiNode[] {
    for (const item of items) {
      if (this.#seen.has(item.path) || hasState(item, 'defunct')) continue;
      this.#seen.add(item.path);
      parent.children.push(createChildNode(parent, item));
    }
    parent.childCount = parent.children.length;
    return parent.children;
  }
}
