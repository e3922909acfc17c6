import {
  centerOf,
  type NativeWindow,
  type Point,
  type Rect,
  type UiNode,
} from '@terminator-kit/accessibility';
import { type Caller, optional } from '../atspi/application.ts';
import { readDetails } from '../atspi/details.ts';
import type { ObjectReference } from '../atspi/protocol.ts';
import { sourceOf } from '../atspi/sources.ts';
import { setChildren } from '../atspi/translate.ts';

/** How far a popup's width may be from that of its items, with their border. */
const BORDER_PIXELS = 24;

/**
 * An open menu's items are listed twice: under the title that opened it, and under the popup that shows them.
 * Both times they are placed as if the popup began where that title does. This gives each one place, the true one.
 */
export async function placeSwingMenus(
  caller: Caller,
  nodes: readonly UiNode[],
  natives: readonly NativeWindow[],
): Promise<void> {
  const titles = nodes.filter(({ role, toggled, visible }) => role === 'MenuItem' && toggled && visible);
  const popups = nodes.filter(({ role, visible, floats }) => role === 'Menu' && visible && floats);
  await readDetails(
    caller,
    [...popups, ...titles, ...[...popups, ...titles].flatMap(({ children }) => children)],
    ['bounds'],
  );
  for (const popup of popups) await returnItems(caller, popup, titles);
  const places = [...popups, ...natives].flatMap(({ bounds }) => bounds ?? []);
  // Outer menus come first, so a submenu's title is in its true place by its turn.
  for (const title of titles) {
    const items = title.children
      .filter(({ bounds }) => bounds)
      .sort((a, b) => (a.bounds?.y ?? 0) - (b.bounds?.y ?? 0));
    const place = title.bounds && takePlace(places, title.bounds, items[0]?.bounds);
    for (const item of items) {
      if (place && title.bounds) move(item, { x: place.x - title.bounds.x, y: place.y - title.bounds.y });
      else item.visible = false;
    }
    title.children = [...items, ...title.children.filter(({ bounds }) => !bounds)];
    const popup = popups.find(({ bounds }) => place && bounds === place);
    if (popup) wrap(title, popup, nodes);
  }
}

/** An object is read once, so some of the items may have ended up under the popup. */
async function returnItems(caller: Caller, popup: UiNode, titles: readonly UiNode[]): Promise<void> {
  const parents = await Promise.all(
    popup.children.map((item) =>
      optional(caller.get<ObjectReference>(sourceOf(item).item.path, 'Accessible', 'Parent')),
    ),
  );
  setChildren(
    popup,
    popup.children.filter((item, at) => {
      const parent = parents[at]?.join('') ?? popup.ref;
      const title = titles.find(({ ref }) => ref === parent);
      if (title) setChildren(title, [...title.children, item]);
      return parent === popup.ref;
    }),
  );
}

/** The nearest popup that is as wide as the items. */
function takePlace(places: Rect[], title: Rect, item: Rect | undefined): Rect | undefined {
  const from = centerOf(title);
  const apart = ({ x, y, width, height }: Rect): number =>
    Math.max(0, x - from.x, from.x - x - width) + Math.max(0, y - from.y, from.y - y - height);
  const [place] = places
    .filter(({ width }) => item && Math.abs(width - item.width) <= BORDER_PIXELS)
    .sort((a, b) => apart(a) - apart(b));
  if (place) places.splice(places.indexOf(place), 1);
  return place;
}

function move(item: UiNode, by: Point): void {
  const source = sourceOf(item);
  const { origin, scale } = source.placement;
  source.placement = { origin: { x: origin.x + by.x, y: origin.y + by.y }, scale };
  item.bounds &&= { ...item.bounds, x: item.bounds.x + by.x, y: item.bounds.y + by.y };
}

function wrap(title: UiNode, popup: UiNode, nodes: readonly UiNode[]): void {
  const holder = nodes.find(({ children }) => children.includes(popup));
  if (holder)
    setChildren(
      holder,
      holder.children.filter((child) => child !== popup),
    );
  setChildren(popup, title.children);
  setChildren(title, [popup]);
}
