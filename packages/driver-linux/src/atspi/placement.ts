import type { NativeWindow, Point, Rect } from '@terminator-kit/accessibility';
import { type Caller, optional, type Toolkit } from './application.ts';
import { Coordinates, NULL_PATH, type ObjectReference } from './protocol.ts';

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

/** What an object says lies at a point, which is in its window's own coordinates. */
export async function referenceAt(
  caller: Caller,
  path: string,
  { x, y }: Point,
): Promise<ObjectReference | undefined> {
  const hit = await optional(
    caller.call<ObjectReference>(
      path,
      'Component',
      'GetAccessibleAtPoint',
      'iiu',
      x,
      y,
      coordinatesOf(caller),
    ),
  );
  return hit?.[1] === NULL_PATH ? undefined : hit;
}
