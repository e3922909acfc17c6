import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import type { AppView } from './views.ts';

/** Adds the menus that the driver left unread. Gives whether there were any. */
export async function readClosedMenus(
  desktop: Desktop,
  app: AppView,
  patienceMs: number,
  progress: Progress,
): Promise<boolean> {
  const { tree } = desktop.driver;
  const menus = tree.menuItems ? app.nodes.filter(({ unread }) => unread) : [];
  if (menus.length === 0) return false;
  const items = await desktop.attend(app.owner, patienceMs, progress, async (attended) =>
    tree.menuItems?.(menus, attended),
  );
  menus.forEach((menu, at) => app.fill(menu, items?.[at] ?? []));
  return true;
}
