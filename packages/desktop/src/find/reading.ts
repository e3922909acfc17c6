import {
  type AppWindow,
  centerOf,
  containsPoint,
  type Detail,
  flatten,
  type NameFilter,
  type Owner,
  sameRect,
  type UiNode,
} from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import { asRead, goesByName } from '@terminator-kit/selector';
import { DEFAULT_PATIENCE_MS, type Desktop } from '../desktop.ts';
import { readClosedMenus } from './closed-menus.ts';
import { addDrawnText } from './drawn-text.ts';
import { bareWindows, isFromPixels } from './treeless.ts';
import { AppView, detached, type Element } from './views.ts';

export function readApp(
  desktop: Desktop,
  owner: Owner,
  patienceMs: number,
  progress: Progress,
  wanted?: NameFilter,
): Promise<AppView> {
  return desktop.attend(owner, patienceMs, progress, async (attended) => {
    const askedAt = performance.now();
    const windows = owner.treeless
      ? bareWindows(desktop, owner)
      : await desktop.driver.tree.snapshot(owner.pid, attended, wanted);
    return new AppView(owner, frontFirst(desktop, windows), askedAt);
  });
}

export async function describe(
  desktop: Desktop,
  nodes: readonly UiNode[],
  details: readonly Detail[],
  progress: Progress,
): Promise<void> {
  const known = nodes.filter(({ drawn }) => !drawn);
  const owner = known[0]?.owner;
  if (!owner || details.length === 0) return;
  await desktop.ask(owner, progress, (attended) => desktop.driver.tree.describe(known, details, attended));
}

/** Measures a node again. */
export async function hasMoved(desktop: Desktop, node: UiNode, progress: Progress): Promise<boolean> {
  if (node.drawn) return false;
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
    const cells = await desktop.ask(app.owner, progress, (attended) =>
      desktop.driver.tree.cells(table, [cell], attended),
    );
    if (!cells[0]) return undefined;
    app.addCells(table, [cells[0]]);
    return app.element(app.byRef(cells[0].ref) ?? cells[0]);
  }
  if (!element.node.visible && !app.byRef(ref))
    await readClosedMenus(desktop, app, DEFAULT_PATIENCE_MS, progress);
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
  if (isFromPixels(node)) return seeAgain(desktop, element, patienceMs, progress);
  const wanted = narrow && goesByName(node) ? { text: node.name, whole: true } : undefined;
  const app = await readApp(desktop, element.app.owner, patienceMs, progress, wanted);
  const found = await findAgain(desktop, element, app, progress);
  if (app.narrowedTo && found?.node.name !== node.name)
    return refresh(desktop, element, { patienceMs }, progress);
  if (!found) throw detached(element.node);
  return found;
}

/** What was seen in pixels is the same for as long as that place in its window says the same. */
async function seeAgain(
  desktop: Desktop,
  { node, window, app: earlier }: Element,
  patienceMs: number,
  progress: Progress,
): Promise<Element> {
  const app = await readApp(desktop, earlier.owner, patienceMs, progress);
  const [now] = app.windows.filter(({ native }) => native?.handle === window.native?.handle);
  if (!now?.native || !window.native || !node.bounds) throw detached(node);
  const [from, to, middle] = [window.native.bounds, now.native.bounds, centerOf(node.bounds)];
  const place = { x: middle.x + to.x - from.x, y: middle.y + to.y - from.y };
  const parts = node.drawn === 'words' ? [node.name] : [];
  for (const twice of [false, true]) {
    await addDrawnText(desktop, app, [now], { parts, twice }, progress);
    const same = flatten(now.node).find(
      ({ drawn, name, bounds }) =>
        drawn === node.drawn && asRead(name) === asRead(node.name) && bounds && containsPoint(bounds, place),
    );
    if (same) return app.element(same);
  }
  throw detached(node);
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
