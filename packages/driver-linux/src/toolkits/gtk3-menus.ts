import { type Application, type Caller, optional } from '../atspi/application.ts';
import { ItemReader } from '../atspi/items.ts';
import { type Item, NativeRole } from '../atspi/protocol.ts';

/** A menu bar is among the first few boxes of its window. */
const MAX_BOXES = 30;

/** By the path of their window, which keeps its menu bar for life. */
const barsOfWindows = new WeakMap<Application, Map<string, string[]>>();

/** GTK 3 lists no window for a menu of the menu bar, but has its title selected. */
export async function hasOpenMenu(caller: Caller, window: Item): Promise<boolean> {
  const known = barsOfWindows.get(caller.application) ?? new Map<string, string[]>();
  const bars = known.get(window.path) ?? (await findMenuBars(caller, window));
  barsOfWindows.set(caller.application, known.set(window.path, bars));
  const selected = await Promise.all(
    bars.map((bar) => optional(caller.get<number>(bar, 'Selection', 'NSelectedChildren'))),
  );
  return selected.some(Boolean);
}

async function findMenuBars(caller: Caller, window: Item): Promise<string[]> {
  const reader = new ItemReader(caller);
  for (let boxes = [window], left = MAX_BOXES; boxes.length > 0;) {
    const children = await Promise.all(
      boxes.map(({ path, childCount }) => reader.children(path, childCount)),
    );
    const bars = children.flat().filter(({ role }) => role === NativeRole.menuBar);
    if (bars.length > 0) return bars.map(({ path }) => path);
    left -= boxes.length;
    boxes = children
      .flat()
      .filter(({ role }) => role === NativeRole.filler || role === NativeRole.panel)
      .slice(0, left);
  }
  return [];
}
