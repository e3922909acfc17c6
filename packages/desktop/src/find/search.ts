import type { NameFilter, NativeWindow, Owner, UiNode } from '@terminator-kit/accessibility';
import { type AutomationError, hasCode, type Progress } from '@terminator-kit/core';
import {
  bestMatch,
  matchAll,
  mayMatchInMenu,
  parseSelector,
  pixelNeeds,
  type PixelNeeds,
  processScope,
  requiredDetails,
  type Selector,
  selectsWindow,
} from '@terminator-kit/selector';
import { DEFAULT_PATIENCE_MS, type Desktop } from '../desktop.ts';
import { accessibleOwners, activePid, ownersNamed } from './applications.ts';
import { readClosedMenus } from './closed-menus.ts';
import { addDrawnText } from './drawn-text.ts';
import { fetchAddressedCells } from './large-tables.ts';
import { describe, findAgain, readApp } from './reading.ts';
import { RowSearch } from './row-search.ts';
import { bareWindows, treelessOwners } from './treeless.ts';
import { type AppView, detached, type Element } from './views.ts';

/** Where to look, beyond what a selector says. */
export interface SearchScope {
  /** Search below this element. */
  within?: Element;
  pid?: number;
  /** Passes over the applications that have no tree. */
  needsTree?: boolean;
  /** Brings a window into view, so that its pixels can be read. Without it, only what shows is. */
  reveal?(window: NativeWindow, progress: Progress): Promise<unknown>;
  /** Takes away what only lies over a window for the moment, before its pixels are read. */
  clearView?(window: NativeWindow, progress: Progress): Promise<void>;
  /** The application to search when a selector names none. */
  homePid?: number;
  /** Applications to try first, such as those that a sequence opened, latest first. */
  preferredPids?: readonly number[];
  /** Lets the driver leave out what neither shows nor has this name. */
  narrowTo?: NameFilter;
  /** The caller deals with a range of cells as a whole, and needs only its first to be found. */
  takesRange?: boolean;
}

export class Query {
  readonly text: string;
  readonly selector: Selector;
  readonly rows: RowSearch;
  readonly readsPixels: boolean;

  constructor(text: string) {
    this.text = text;
    this.selector = parseSelector(text);
    this.rows = new RowSearch(this.selector);
    this.readsPixels = pixelNeeds(this.selector) !== undefined;
  }
}

interface Matches {
  /** In the selector's own order. */
  all: Element[];
  best?: Element;
  /** The matches lie in several applications, none of them in front or preferred. */
  scattered: boolean;
  /** The application that was meant is silent, and no other may stand in for it. */
  blockedBy?: AutomationError;
}

interface MatchMode {
  /** Searches every application, and not only up to the first with a match. */
  everywhere?: boolean;
  /** Never passes over a silent application that is in front or preferred: a match elsewhere could be the wrong one. */
  exacting?: boolean;
}

const READ_AHEAD_MS = 100;

/** One look at the desktop. Each application is read at most once, however many selectors are tried. */
export class Search {
  /** What was read, in the order in which it was searched. */
  readonly views: AppView[] = [];
  readonly asked: Owner[] = [];
  /** Why some applications could not be read. */
  readonly failures: AutomationError[] = [];
  readonly #desktop: Desktop;
  readonly #scope: SearchScope;
  readonly #deadline: number;
  readonly #progress: Progress;
  readonly #reads = new Map<number, Promise<AppView | undefined>>();
  #owners: Promise<Owner[]> | undefined;

  constructor(desktop: Desktop, scope: SearchScope, deadline: number, progress: Progress) {
    this.#desktop = desktop;
    this.#scope = scope;
    this.#deadline = deadline;
    this.#progress = progress;
  }

  /** The matches in the first group of applications that has any. */
  async match(query: Query, { everywhere = false, exacting = false }: MatchMode = {}): Promise<Matches> {
    const { tiers, named } = await this.#tiers(query.selector);
    const groups = everywhere ? [tiers.flat()] : tiers;
    const searched: AppView[] = [];
    for (const [rank, group] of groups.entries()) {
      const favoured = rank < groups.length - 1;
      // A silent application is waited for only when it is the very one that was meant.
      const meant = groups.flat().length === 1 || (favoured && exacting);
      const apps = await this.#readGroup(
        group,
        meant ? this.#deadline - performance.now() : 0,
        groups.slice(rank + 1).flat(),
      );
      searched.push(...apps);
      let all = await this.#matchIn(apps, query.selector);
      const isSettled = !everywhere && all.some(({ node }) => node.visible);
      if (!isSettled && mayMatchInMenu(query.selector) && (await this.#readClosedMenus(apps)))
        all = await this.#matchIn(apps, query.selector);
      if (all.length > 0) return summarize(query.selector, all, !named && !favoured);
      const silent = this.failures.find(
        ({ code, data }) => code === 'ApplicationNotResponding' && data.pid === group[0]?.pid,
      );
      if (silent && meant) return { all: [], scattered: false, blockedBy: silent };
    }
    for (const app of searched.filter(({ narrowedTo }) => !narrowedTo)) {
      for await (const _fetched of query.rows.hits(this.#desktop, app, this.#deadline, this.#progress)) {
        const all = await this.#matchIn([app], query.selector);
        if (all.length > 0) return summarize(query.selector, all, false);
      }
    }
    return { all: [], scattered: false };
  }

  async #tiers(selector: Selector): Promise<{ tiers: Owner[][]; named: boolean }> {
    const { within, homePid, preferredPids = [] } = this.#scope;
    const process = processScope(selector);
    const pid = this.#scope.pid ?? (process === undefined ? homePid : undefined);
    if (within) return { tiers: [[within.app.owner]], named: true };
    const accessible = await (this.#owners ??= accessibleOwners(this.#desktop, this.#progress));
    const named = process !== undefined || pid !== undefined;
    const everyone = [...accessible, ...this.#treeless(selector, accessible, named)];
    const owners = pid === undefined ? everyone : everyone.filter((owner) => owner.pid === pid);
    const candidates = process === undefined ? owners : ownersNamed(process, owners);
    const first =
      candidates.length > 1 ? new Set([...preferredPids, activePid(this.#desktop)]) : new Set<number>();
    const favoured = [...first].flatMap((wanted) => candidates.filter((owner) => owner.pid === wanted));
    const rest = candidates.filter((owner) => !favoured.includes(owner));
    return { tiers: [...favoured.map((owner) => [owner]), rest], named };
  }

  /** Those with no tree that may be meant. A terminal's title can say anything, so a bare name never means one. */
  #treeless(selector: Selector, accessible: readonly Owner[], named: boolean): Owner[] {
    const mayHold = named || pixelNeeds(selector) !== undefined;
    if (this.#scope.needsTree || !(mayHold || selectsWindow(selector))) return [];
    const roots = (owner: Owner): UiNode[] => bareWindows(this.#desktop, owner).map(({ node }) => node);
    return treelessOwners(this.#desktop, accessible).filter(
      (owner) => mayHold || matchAll(selector, roots(owner)).length > 0,
    );
  }

  /** Once a group is slow the later ones are started too, so that frozen applications cost one wait in all. */
  async #readGroup(group: readonly Owner[], patienceMs: number, later: readonly Owner[]): Promise<AppView[]> {
    const readAhead = (): void => void Promise.allSettled(later.map((owner) => this.#read(owner, 0)));
    const timer = patienceMs > 0 ? undefined : setTimeout(readAhead, READ_AHEAD_MS);
    const apps = await Promise.all(group.map((owner) => this.#read(owner, patienceMs))).finally(() =>
      clearTimeout(timer),
    );
    return apps.filter((app) => app !== undefined);
  }

  #read(owner: Owner, patienceMs: number): Promise<AppView | undefined> {
    let read = this.#reads.get(owner.pid);
    if (!read) {
      this.asked.push(owner);
      read = readApp(this.#desktop, owner, patienceMs, this.#progress, this.#scope.narrowTo).then(
        (app) => (this.views.push(app), app),
        (error: unknown) => this.#tolerate(error),
      );
      this.#reads.set(owner.pid, read);
    }
    return read;
  }

  async #matchIn(apps: readonly AppView[], selector: Selector, twice = false): Promise<Element[]> {
    const { within } = this.#scope;
    const prepared = await Promise.all(apps.map((app) => this.#prepare(app, selector, twice)));
    const ready = prepared.filter((app) => app !== undefined);
    const from = within && ready[0] && (await findAgain(this.#desktop, within, ready[0], this.#progress));
    if (within && ready[0] && !from) throw detached(within.node);
    const byPid = new Map(ready.map((app) => [app.owner.pid, app]));
    const nodes = matchAll(
      selector,
      ready.flatMap(({ roots }) => roots),
      from?.node,
    );
    if (nodes.length === 0 && !twice && pixelNeeds(selector)) return this.#matchIn(ready, selector, true);
    return nodes.flatMap((node) => byPid.get(node.owner.pid)?.element(node) ?? []);
  }

  async #readClosedMenus(apps: readonly AppView[]): Promise<boolean> {
    const read = apps.map((app) =>
      readClosedMenus(this.#desktop, app, DEFAULT_PATIENCE_MS, this.#progress).catch((error: unknown) =>
        this.#tolerate(error),
      ),
    );
    return (await Promise.all(read)).some(Boolean);
  }

  async #prepare(app: AppView, selector: Selector, twice: boolean): Promise<AppView | undefined> {
    try {
      await fetchAddressedCells(
        this.#desktop,
        app,
        selector,
        this.#progress,
        this.#scope.takesRange ? 1 : undefined,
      );
      await describe(this.#desktop, app.nodes, requiredDetails(selector), this.#progress);
      const needs = pixelNeeds(selector);
      if (needs) await this.#readPixels(app, needs, twice);
      return app;
    } catch (error) {
      return this.#tolerate(error);
    }
  }

  async #readPixels(app: AppView, { lead, parts }: PixelNeeds, twice: boolean): Promise<void> {
    const { within, pid, reveal, clearView, preferredPids } = this.#scope;
    const from = within && app.byRef(within.window.node.ref);
    const reached = new Set(from ? [from] : matchAll(lead, app.roots));
    const roots = new Set([...reached].map((node) => app.element(node).window));
    const windows = app.windows.filter((window) => roots.has(window));
    const isMeant =
      lead.links.length > 0 || within || pid !== undefined || preferredPids?.[0] === app.owner.pid;
    const shown = windows.find(({ native }) => native && !native.popup)?.native;
    if (shown) await clearView?.(shown, this.#progress);
    // Raising a window would close a menu that is open.
    const front = app.windows.some(({ native }) => native?.popup) ? undefined : windows[0]?.native;
    if (isMeant && front) await reveal?.(front, this.#progress);
    await addDrawnText(this.#desktop, app, windows, { parts, twice }, this.#progress);
  }

  #tolerate(error: unknown): undefined {
    if (!hasCode(error, 'ApplicationNotResponding', 'WindowNotFound', 'ElementDetached')) throw error;
    this.failures.push(error);
    return undefined;
  }
}

function summarize(selector: Selector, all: Element[], inBackground: boolean): Matches {
  const node = bestMatch(
    selector,
    all.map((element) => element.node),
  );
  const showing = all.filter((element) => element.node.visible);
  return {
    all,
    best: all.find((element) => element.node === node),
    scattered: inBackground && new Set((showing.length > 0 ? showing : all).map(({ app }) => app)).size > 1,
  };
}
