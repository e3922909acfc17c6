import type { NameFilter } from '@terminator-kit/accessibility';
import { type Caller, optional } from './application.ts';
import { type OutlineEntry, readOutline } from './outline.ts';
import { MAX_IN_FLIGHT } from './pipeline.ts';
import { hasState, type Item, type Kind, NULL_PATH, type ObjectReference, qualified } from './protocol.ts';
import { lookUpRole } from './role-table.ts';

const PLAIN_INTERFACES = [qualified.Action, qualified.Component];

const OUTLINE_TRIES = 3;
/** An application writes about this many rows of its cache in the time that it takes to answer for one object. */
const ROWS_FOR_ONE_ITEM = 15;

/** What all objects of one class have in common. */
type Make = Pick<Item, 'role' | 'interfaces'>;

type CacheRow = [
  self: ObjectReference,
  application: ObjectReference,
  parent: ObjectReference,
  index: number,
  childCount: number,
  interfaces: string[],
  name: string,
  role: number,
  description: string,
  states: number[],
];

/** Reads an application's objects: from one bulk call where that has them, and one by one where it has holes. */
export class ItemReader {
  readonly #caller: Caller;
  readonly #items = new Map<string, Item>();
  /** By parent, at their own indexes. An unplaced child leaves a hole. */
  readonly #children = new Map<string, Item[]>();
  readonly #claims = new Map<string, number>();
  readonly #outlined = new Map<string, Item[]>();

  constructor(caller: Caller) {
    this.#caller = caller;
  }

  async loadCache(): Promise<void> {
    await this.#fetchCache();
    if (!this.#caller.application.toolkit.cachesOnceListed) return;
    const listed = new Set(this.#items.keys());
    const incomplete = [...this.#items.values()].filter(
      ({ path, childCount }) => childCount > (this.#claims.get(path) ?? 0),
    );
    await Promise.all(incomplete.map(({ path }) => this.#listBelow(path, listed)));
    if ((listed.size - this.#items.size) * ROWS_FOR_ONE_ITEM <= this.#items.size) return;
    for (const known of [this.#items, this.#children, this.#claims]) known.clear();
    await this.#fetchCache();
  }

  /** Asks for the children of each object below `path` that `listed` lacks, and adds it. */
  async #listBelow(path: string, listed: Set<string>): Promise<void> {
    const children = await optional(this.#caller.call<ObjectReference[]>(path, 'Accessible', 'GetChildren'));
    const below: Promise<void>[] = [];
    for (const [busName, child] of children ?? []) {
      if (listed.has(child) || busName !== this.#caller.application.busName) continue;
      listed.add(child);
      below.push(this.#listBelow(child, listed));
    }
    await Promise.all(below);
  }

  async #fetchCache(): Promise<void> {
    const rows = await optional(this.#caller.call<CacheRow[]>('/org/a11y/atspi/cache', 'Cache', 'GetItems'));
    for (const [
      [, path],
      ,
      [, parent],
      index,
      childCount,
      interfaces,
      name,
      role,
      description,
      states,
    ] of rows ?? []) {
      // Before at-spi2-core 2.18 the rows had another shape.
      if (typeof index !== 'number') return;
      const item = { path, role, name, description, states, interfaces, childCount };
      this.#items.set(path, item);
      this.#claims.set(parent, (this.#claims.get(parent) ?? 0) + 1);
      let siblings = this.#children.get(parent);
      if (!siblings) this.#children.set(parent, (siblings = []));
      if (index >= 0) siblings[index] = item;
    }
  }

  /** Loads a subtree from its outline, which leaves two calls for each object instead of seven. */
  async loadOutline(
    root: Item,
    wanted: NameFilter | undefined,
    kinds = new Map<string, Kind>(),
  ): Promise<void> {
    let entries: OutlineEntry[] = [];
    // A page replaces an element to change its text. Read in between, it would seem to have lost one.
    for (let tries = OUTLINE_TRIES, whole = false; tries > 0 && !whole; tries--) {
      const outline = await readOutline(this.#caller, root.path, wanted);
      entries = outline?.entries.slice(1) ?? [];
      await readKinds(this.#caller, entries, kinds);
      whole = !outline?.torn && entries.every(({ path }) => kinds.has(path));
    }
    if (entries.length === 0) return;
    this.#outlined.set(root.path, []);
    for (const { path, name, description, parent } of entries) {
      const kind = kinds.get(path);
      if (!kind || !parent) continue;
      const item = { path, name, description, childCount: 0, ...kind };
      this.#items.set(path, item);
      this.#outlined.set(path, []);
      this.#outlined.get(parent.path)?.push(item);
    }
  }

  /** The children, if an outline gave them, or the cache has exactly as many as the parent counts, each in a place of its own. */
  cachedChildren({ path, childCount }: Item): Item[] | undefined {
    const outlined = this.#outlined.get(path);
    if (outlined || childCount === 0) return outlined ?? [];
    const children = this.#children.get(path);
    const whole = children?.length === childCount && this.#claims.get(path) === childCount;
    return whole && !children.includes(undefined as never) ? children : undefined;
  }

  async children(path: string, childCount: number): Promise<Item[]> {
    const references = await this.#childReferences(path, childCount);
    const items = await Promise.all(references.map((reference) => this.item(reference)));
    return items.filter((item) => item !== undefined);
  }

  /** Undefined for a null reference, another process's object, or one that has just gone. `like` is another of its class. */
  async item(reference: ObjectReference | undefined, like?: Make): Promise<Item | undefined> {
    if (!reference) return undefined;
    const [busName, path] = reference;
    if (path === NULL_PATH || busName !== this.#caller.application.busName) return undefined;
    return this.#items.get(path) ?? optional(readItem(this.#caller, path, like));
  }

  async #childReferences(path: string, childCount: number): Promise<(ObjectReference | undefined)[]> {
    const caller = this.#caller;
    if (!caller.application.toolkit.childrenByIndex) {
      return (await optional(caller.call<ObjectReference[]>(path, 'Accessible', 'GetChildren'))) ?? [];
    }
    return Promise.all(
      Array.from({ length: childCount }, (_, index) =>
        optional(caller.call<ObjectReference>(path, 'Accessible', 'GetChildAtIndex', 'i', index)),
      ),
    );
  }
}

async function readItem(caller: Caller, path: string, like?: Make): Promise<Item> {
  const [kind, name, description, childCount] = await Promise.all([
    like ? readKindLike(caller, path, like) : readKind(caller, path),
    caller.get<string>(path, 'Accessible', 'Name'),
    caller.get<string>(path, 'Accessible', 'Description'),
    caller.get<number>(path, 'Accessible', 'ChildCount'),
  ]);
  return { path, name, description, childCount, ...kind };
}

/** Asks only a little ahead of the answers: a page's worth of waiting calls would take far more memory than its tree. */
async function readKinds(
  caller: Caller,
  objects: readonly OutlineEntry[],
  kinds: Map<string, Kind>,
): Promise<void> {
  const unread = objects.filter(({ path }) => !kinds.has(path)).values();
  const lane = async (): Promise<void> => {
    for (const { path } of unread) {
      const kind = await optional(readKind(caller, path));
      if (kind && !hasState(kind, 'defunct')) kinds.set(path, kind);
    }
  };
  await Promise.all(Array.from({ length: MAX_IN_FLIGHT }, lane));
}

async function readKind(caller: Caller, path: string): Promise<Kind> {
  const [role, states] = await Promise.all([
    caller.call<number>(path, 'Accessible', 'GetRole'),
    caller.call<number[]>(path, 'Accessible', 'GetState'),
  ]);
  const interfaces =
    caller.application.toolkit.plainRoles.includes(lookUpRole(role)[1]) && !hasState({ states }, 'editable')
      ? PLAIN_INTERFACES
      : await caller.call<string[]>(path, 'Accessible', 'GetInterfaces');
  return { role, states, interfaces };
}

async function readKindLike(caller: Caller, path: string, { role, interfaces }: Make): Promise<Kind> {
  return { role, interfaces, states: await caller.call<number[]>(path, 'Accessible', 'GetState') };
}
