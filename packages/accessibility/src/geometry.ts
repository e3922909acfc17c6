/** Points and rectangles are in physical screen pixels. */
export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

export function centerOf({ x, y, width, height }: Rect): Point {
  return { x: x + Math.floor(width / 2), y: y + Math.floor(height / 2) };
}

export function containsPoint(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

export function intersection(a: Rect, b: Rect): Rect | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function sameRect(a: Rect | undefined, b: Rect | undefined): boolean {
  return a?.x === b?.x && a?.y === b?.y && a?.width === b?.width && a?.height === b?.height;
}

/** The least rectangle that holds all of one or more. */
export function enclosingRect(rects: readonly Rect[]): Rect {
  const x = rects.reduce((least, rect) => Math.min(least, rect.x), Infinity);
  const y = rects.reduce((least, rect) => Math.min(least, rect.y), Infinity);
  const right = rects.reduce((most, rect) => Math.max(most, rect.x + rect.width), x);
  const bottom = rects.reduce((most, rect) => Math.max(most, rect.y + rect.height), y);
  return { x, y, width: right - x, height: bottom - y };
}

export const SIDES = ['rightof', 'leftof', 'below', 'above'] as const;

/** How far a box lies to that side of an anchor. Undefined unless it lies wholly there, and in line with it. */
export function gapBeside(box: Rect, side: (typeof SIDES)[number], anchor: Rect): number | undefined {
  const [first, second] = side === 'rightof' || side === 'below' ? [anchor, box] : [box, anchor];
  const [along, length, across, breadth] = side.endsWith('of')
    ? (['x', 'width', 'y', 'height'] as const)
    : (['y', 'height', 'x', 'width'] as const);
  const gap = second[along] - first[along] - first[length];
  const inLine =
    box[across] < anchor[across] + anchor[breadth] && anchor[across] < box[across] + box[breadth];
  return inLine && gap >= 0 ? gap : undefined;
}
