import { flatten, type UiNode } from '@terminator-kit/accessibility';
import { type Application, type Caller, optional } from '../../atspi/application.ts';
import { readOutline, readShowing } from '../../atspi/outline.ts';
import { hasState, type Item, type Kind, NativeRole } from '../../atspi/protocol.ts';
import { lookUpRole } from '../../atspi/role-table.ts';
import { sourceOf } from '../../atspi/sources.ts';
import { setChildren } from '../../atspi/translate.ts';

type Outline = (known: Map<string, Kind>) => Promise<void>;

/** What is remembered of a menu bar: its items as last read, or that it is never drawn. */
type Bar = Map<string, Kind> | 'twin';

/** Items that have gone stay among the known ones, so past this many all are read anew. */
const MAX_KNOWN_ITEMS = 10_000;
const SWITCHES: readonly number[] = [NativeRole.checkMenuItem, NativeRole.radioMenuItem];

const remembered = new WeakMap<Application, Map<string, Bar>>();
const twinsByWindow = new WeakMap<UiNode, string>();

/** The bars are most of a window. They hold no sheet, on whose billions of cells `Collection.GetTree` would hang. */
export function readBars(caller: Caller, item: Item, outline: Outline): Promise<void> | undefined {
  const [, role] = lookUpRole(item.role);
  if (role === 'MenuBar') return readMenuBar(caller, item, outline);
  return role === 'ToolBar' ? outline(new Map()) : undefined;
}

/** The states of a closed menu's items are out of date in any case, so some 700 are not asked for again. */
async function readMenuBar(caller: Caller, item: Item, outline: Outline): Promise<void> {
  const bars = remembered.get(caller.application) ?? new Map<string, Bar>();
  remembered.set(caller.application, bars);
  const earlier = bars.get(item.path) ?? new Map<string, Kind>();
  if (earlier === 'twin') return void (item.childCount = 0);
  const showing = await optional(readShowing(caller, item.path));
  const stillClosed = ([path, kind]: [string, Kind]): boolean =>
    showing?.has(path) === false && !hasState(kind, 'showing') && !SWITCHES.includes(kind.role);
  const known = new Map(earlier.size > MAX_KNOWN_ITEMS ? [] : [...earlier].filter(stillClosed));
  await outline(known);
  bars.set(item.path, known);
}

export function finishMenus({ application }: Caller, windows: readonly UiNode[]): void {
  const earlier = remembered.get(application);
  const kept = new Map<string, Bar>();
  for (const window of windows) {
    const nodes = flatten(window);
    const [bar, twin] = nodes.filter(({ role }) => role === 'MenuBar');
    const known = bar && earlier?.get(sourceOf(bar).item.path);
    if (bar && known instanceof Map) kept.set(sourceOf(bar).item.path, known);
    if (bar) markStaleItems(bar);
    // Behind GTK's menu bar lies LibreOffice's own, which says that it is showing and never is.
    const holder =
      twin && nodes.find((node) => node.nativeRole === 'root pane' && node.children.includes(twin));
    if (!holder) continue;
    setChildren(
      holder,
      holder.children.filter((child) => child !== twin),
    );
    kept.set(sourceOf(twin).item.path, 'twin');
    twinsByWindow.set(window, sourceOf(twin).item.path);
  }
  remembered.set(application, kept);
}

/** A menu is brought up to date as it opens. Until then an item that works may say that it is disabled. */
function markStaleItems(bar: UiNode): void {
  for (const item of flatten(bar)) {
    if (item.role !== 'MenuItem' || item.visible || (item.enabled && item.toggled === undefined)) continue;
    item.enabled = item.staleWhileClosed = true;
  }
}

/** A command's item in the bar that is not drawn. It works without its menu being open, and leaves that bar active. */
export async function findCommand(caller: Caller, window: UiNode, name: string): Promise<string | undefined> {
  const twin = twinsByWindow.get(window);
  const outline = twin === undefined ? undefined : await readOutline(caller, twin, undefined);
  return outline?.entries.find((entry) => entry.name === name)?.path;
}
