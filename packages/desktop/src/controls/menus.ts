import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { locate } from '../find/locate.ts';
import { type Found, type Target, targetOf } from '../find/target.ts';
import type { Element } from '../find/views.ts';
import { type Acted, type ActionOptions } from '../input/action.ts';
import { closeMenus, menuPathTo, withMenuItem } from '../input/menus.ts';
import { locateForApi } from '../input/perform.ts';
import { click } from '../input/pointer.ts';
import { diffTrees } from '../observe/diff.ts';
import { readShownValues } from '../observe/settle.ts';

/** Chooses the item at a path such as `Edit > Find and Replace`, in the window that is the target. */
export async function chooseMenuItem(
  desktop: Desktop,
  target: Target,
  path: string,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted> {
  const names = path.split(/\s>\s/.test(path) ? /\s>\s/ : '>').map((name) => name.trim());
  if (names.includes(''))
    throw new AutomationError('InvalidArgument', `"${path}" is not a menu path such as File > Save As`);
  const { timeoutMs } = target;
  const start = await locate(desktop, target, { forInput: true, narrow: false }, progress);
  return throughMenus(desktop, start, names, { ...options, timeoutMs }, progress, (item) =>
    click(desktop, targetOf(item, timeoutMs), options, progress),
  );
}

/** Finds a target for the accessibility API and acts on it, with its menu open if only then its states are true. */
export async function withTrueStates(
  desktop: Desktop,
  target: Target,
  options: ActionOptions,
  progress: Progress,
  act: (element: Found) => Promise<Acted>,
): Promise<Acted> {
  const found = await locateForApi(desktop, target, progress);
  if (!found.node.staleWhileClosed) return act(found);
  const { timeoutMs } = target;
  const window = { ...found, node: found.window.node };
  const acted = await throughMenus(
    desktop,
    window,
    menuPathTo(found),
    { ...options, timeoutMs },
    progress,
    async (item) => act(await locateForApi(desktop, targetOf(item, timeoutMs), progress)),
  );
  if (acted.method === 'already_set') await closeMenus(desktop, window, progress);
  return { ...acted, element: found };
}

/** The menus' opening and closing is left out of the changes. */
async function throughMenus(
  desktop: Desktop,
  start: Element,
  names: readonly string[],
  options: ActionOptions & { timeoutMs: number },
  progress: Progress,
  act: (item: Element) => Promise<Acted>,
): Promise<Acted> {
  await readShownValues(desktop, start.app, progress);
  const acted = await withMenuItem(desktop, start, names, options, progress, act);
  if (!acted.app || acted.method === 'already_set') return acted;
  return { ...acted, changes: diffTrees(start.app.nodes, acted.app.nodes).lines };
}
