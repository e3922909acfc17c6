import { flatten, fold, plainKey, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError, didYouMean, type Progress, toAutomationError } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { isInPopup } from '../find/viewport.ts';
import { readApp } from '../find/reading.ts';
import { targetOf } from '../find/target.ts';
import { type AppView, type Element, label } from '../find/views.ts';
import { ONLY_TAKEN } from '../observe/outcome.ts';
import { REREAD_MS } from '../observe/settle.ts';
import type { ActionOptions } from './action.ts';
import { sendKeys } from './keys.ts';
import { click } from './pointer.ts';

const MAX_OPEN_MENUS = 8;

/** Neither the dots that promise a dialog nor a shortcut belong to an item's name. */
function plainName(name: string): string {
  return fold(
    name
      .replace(/\t.*/, '')
      .trim()
      .replace(/\s*(\.{3}|…)$/, ''),
  );
}

function openItems(app: AppView): UiNode[] {
  return app.nodes.filter((node) => node.role === 'MenuItem' && node.visible && isInPopup(app.element(node)));
}

/** The names that lead to an item of a closed menu. */
export function menuPathTo({ node, app }: Element): string[] {
  const above = app.ancestorsOf(node).filter(({ role }) => role === 'MenuItem' || role === 'Button');
  return [...above.reverse(), node].map(({ name }) => name);
}

/**
 * Opens the menus along a path as a person would, since many are filled or brought up to date only then, and hands
 * the last item to `use`. The path begins in the menu bar, at a menu's button, or in a menu that is open.
 */
export async function withMenuItem<T>(
  desktop: Desktop,
  start: Element,
  [top = '', ...names]: readonly string[],
  { timeoutMs, ...options }: ActionOptions & { timeoutMs: number },
  progress: Progress,
  use: (item: Element) => Promise<T>,
): Promise<T> {
  const quiet = { ...options, announce: undefined, settle: false, mustChange: false };
  const find = (name: string, where: string, among: (app: AppView) => UiNode[]): Promise<Element> =>
    awaitItem(desktop, start, { name, where, among, timeoutMs }, progress);
  const starts = (app: AppView): UiNode[] => {
    const own = flatten(app.byRef(start.node.ref) ?? app.roots[0] ?? start.node).filter(
      ({ visible }) => visible,
    );
    const bar = own.filter((node) => node.role === 'MenuItem' && !isInPopup(app.element(node)));
    const buttons = own.filter(
      ({ role, name }) => role.endsWith('Button') && plainName(name) === plainName(top),
    );
    return [...bar, ...openItems(app), ...(names.length > 0 ? buttons : [])];
  };
  let item = await find(top, label(start.node), starts);
  // A click on the title of an open menu would close it.
  if (!isInPopup(item) && (await closeMenus(desktop, start, progress)))
    item = await find(top, label(start.node), starts);
  try {
    for (const name of names) {
      const { node, app } = item;
      const earlier = new Set(app.nodes.filter(({ visible }) => visible).map(({ ref }) => ref));
      if (!node.children.some((child) => child.role === 'MenuItem' && child.visible))
        await click(desktop, targetOf(item, timeoutMs), quiet, progress, ONLY_TAKEN);
      item = await find(name, `The menu "${node.name}"`, (now) => {
        const isItem = ({ role, visible }: UiNode): boolean =>
          visible && ['MenuItem', 'CheckBox', 'RadioButton'].includes(role);
        const own = now.byRef(node.ref)?.children.filter(isItem) ?? [];
        return own.length > 0 ? own : now.nodes.filter((one) => isItem(one) && !earlier.has(one.ref));
      });
    }
    return await use(item);
  } catch (error) {
    if (!progress.signal.aborted && !toAutomationError(error).data.delivered)
      await closeMenus(desktop, start, progress);
    throw error;
  }
}

async function awaitItem(
  desktop: Desktop,
  { app: { owner } }: Element,
  {
    name,
    where,
    among,
    timeoutMs,
  }: { name: string; where: string; among(app: AppView): UiNode[]; timeoutMs: number },
  progress: Progress,
): Promise<Element> {
  const until = performance.now() + Math.max(timeoutMs, desktop.driver.tree.pacing(owner.pid).treeLagMs);
  for (;;) {
    const app = await readApp(desktop, owner, timeoutMs, progress);
    const items = among(app);
    const item =
      items.find((one) => one.name === name) ?? items.find((one) => plainName(one.name) === plainName(name));
    if (item) return app.element(item);
    if (app.askedAt >= until) {
      const names = items.map((one) => one.name).filter(Boolean);
      throw new AutomationError(
        'ElementNotFound',
        `${where} has no menu item ${JSON.stringify(name)}.${didYouMean(name, names)}`,
        {
          hint: names.length > 0 ? `It has: ${names.join(', ')}` : undefined,
        },
      );
    }
    await desktop.nextChange(REREAD_MS, progress, owner.pid);
  }
}

/** Gives whether any was open. */
export async function closeMenus(
  desktop: Desktop,
  { app: { owner } }: Element,
  progress: Progress,
): Promise<boolean> {
  const strokes = [plainKey('Escape')];
  for (let closed = 0; ; closed++) {
    if (!desktop.driver.windows.list().some(({ popup }) => popup) || closed >= MAX_OPEN_MENUS)
      return closed > 0;
    const app = await readApp(desktop, owner, 0, progress);
    const [front] = app.roots;
    if (!front || openItems(app).length === 0) return closed > 0;
    await sendKeys(desktop, app.element(front), { strokes, hold: 'application' }, {}, progress);
  }
}
