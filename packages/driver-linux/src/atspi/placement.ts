import type { AppWindow, NativeWindow, Point, Rect, UiNode } from '@terminator-kit/accessibility';
import { type Application, type Caller, optional, type Toolkit } from './application.ts';
import { Coordinates } from './protocol.ts';

/** How the coordinates that a window reports become screen pixels. */
export interface Placement {
  origin: Point;
  scale: number;
}

const AS_REPORTED: Placement = { origin: { x: 0, y: 0 }, scale: 1 };

/** Nothing that is drawn lies this far out; GTK 3 parks hidden widgets at the lowest integer. */
const NOWHERE = -1_000_000_000;

export function coordinatesOf(caller: Caller): number {
  return caller.application.toolkit.windowCoordinates ? Coordinates.window : Coordinates.screen;
}

/** Of an object, or of a `span` of its text. */
export async function readExtents(
  caller: Caller,
  path: string,
  span?: readonly [number, number],
): Promise<Rect | undefined> {
  const extents = await optional(
    span
      ? caller.callForAll<number[]>(path, 'Text', 'GetRangeExtents', 'iiu', ...span, coordinatesOf(caller))
      : caller.call<number[]>(path, 'Component', 'GetExtents', 'u', coordinatesOf(caller)),
  );
  const [x = 0, y = 0, width = 0, height = 0] = extents ?? [];
  return width > 0 && height > 0 && x > NOWHERE && y > NOWHERE ? { x, y, width, height } : undefined;
}

export function toScreen({ origin, scale }: Placement, { x, y, width, height }: Rect): Rect {
  return {
    x: Math.round(origin.x + x * scale),
    y: Math.round(origin.y + y * scale),
    width: Math.round(width * scale),
    height: Math.round(height * scale),
  };
}

export function fromScreen({ origin, scale }: Placement, { x, y }: Point): Point {
  return { x: Math.floor((x - origin.x) / scale), y: Math.floor((y - origin.y) / scale) };
}

/** Toolkits report logical pixels, and GTK 4 counts them from inside its own border. */
export function placementOf(
  toolkit: Toolkit,
  extents: Rect | undefined,
  native: NativeWindow | undefined,
): Placement {
  if (!extents || !native) return AS_REPORTED;
  const { bounds } = native;
  if (!toolkit.windowCoordinates)
    return { origin: AS_REPORTED.origin, scale: scaleBetween(toolkit, extents, bounds) };
  const scale = scaleBetween(toolkit, extents, bounds);
  const border = {
    x: (bounds.width - extents.width * scale) / 2,
    y: (bounds.height - extents.height * scale) / 2,
  };
  return { origin: { x: bounds.x + border.x, y: bounds.y + border.y }, scale };
}

function scaleBetween(toolkit: Toolkit, logical: Rect, physical: Rect): number {
  // Both sides must agree, or a window caught in mid-resize would pass for a scaled one.
  const ratio = Math.min(physical.width / logical.width, physical.height / logical.height);
  const step = toolkit.scaleStep;
  return Math.max(1, Math.round(ratio / step) * step);
}

export interface ReportedWindow {
  node: UiNode;
  extents: Rect | undefined;
  /** What its children fill. It is read only where windows are adopted. */
  content?: Rect;
  /** It has a menu open that is not reported as a window. Read likewise. */
  menuOpen?: boolean;
  active: boolean;
}

export interface PlacedWindow extends Pick<AppWindow, 'native' | 'unreachable'> {
  placement?: Placement;
}

/** Lists the display's windows. Under Wayland an application knows nothing of the screen, so its own are adopted. */
export interface Natives {
  (): NativeWindow[];
  adopt?(application: Application, open: readonly ReportedWindow[]): Map<UiNode, PlacedWindow>;
}

/** AT-SPI has no window handle, so each accessible window takes the native one that it most resembles. */
export function pairWindows(
  toolkit: Toolkit,
  reported: readonly ReportedWindow[],
  natives: readonly NativeWindow[],
): Map<UiNode, NativeWindow> {
  const candidates = reported.flatMap((window) =>
    natives.map((native) => ({ node: window.node, native, cost: mismatch(toolkit, window, native) })),
  );
  const pairs = new Map<UiNode, NativeWindow>();
  const taken = new Set<NativeWindow>();
  for (const { node, native, cost } of candidates.sort((a, b) => a.cost - b.cost)) {
    if (cost === Infinity || pairs.has(node) || taken.has(native)) continue;
    pairs.set(node, native);
    taken.add(native);
  }
  return pairs;
}

function mismatch(toolkit: Toolkit, { node, extents, active }: ReportedWindow, native: NativeWindow): number {
  if (!extents) return Infinity;
  const sameTitle = node.name !== '' && native.title.trim() === node.name;
  // A sandboxed application goes by its proxy's pid until one of its windows has been found.
  const sameProcess = native.pid === node.owner.pid;
  if (!sameProcess && !sameTitle) return Infinity;
  const placed = toScreen(placementOf(toolkit, extents, native), extents);
  const distance = Math.min(...[native.bounds, native.frame].map((rect) => edgeDistance(placed, rect)));
  if (distance > 200 && (!sameProcess || native.popup)) return Infinity;
  return distance + (sameTitle ? 0 : 300) + (sameProcess ? 0 : 1000) + (active === native.active ? 0 : 5);
}

function edgeDistance(a: Rect, b: Rect): number {
  return (
    Math.abs(a.x - b.x) + Math.abs(a.y - b.y) + Math.abs(a.width - b.width) + Math.abs(a.height - b.height)
  );
}
