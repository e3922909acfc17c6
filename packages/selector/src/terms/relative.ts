import type { Rect } from '@terminator-kit/accessibility';
import { type Place, showing } from '../forest.ts';
import { pickBest } from '../pick-best.ts';
import type { Expression, Matching, TermType } from '../syntax.ts';

const DIRECTIONS = ['rightof', 'leftof', 'above', 'below', 'near'] as const;

type Direction = (typeof DIRECTIONS)[number];

const NEAR_PIXELS = 50;

const sharesRows = (a: Rect, b: Rect): boolean => a.y < b.y + b.height && b.y < a.y + a.height;
const sharesColumns = (a: Rect, b: Rect): boolean => a.x < b.x + b.width && b.x < a.x + a.width;

const LIES: Record<Direction, (box: Rect, anchor: Rect) => boolean> = {
  rightof: (box, anchor) => box.x >= anchor.x + anchor.width && sharesRows(box, anchor),
  leftof: (box, anchor) => box.x + box.width <= anchor.x && sharesRows(box, anchor),
  above: (box, anchor) => box.y + box.height <= anchor.y && sharesColumns(box, anchor),
  below: (box, anchor) => box.y >= anchor.y + anchor.height && sharesColumns(box, anchor),
  near: (box, anchor) => centerDistance(box, anchor) < NEAR_PIXELS,
};

export const relativeTerm: TermType<{ direction: Direction; anchor: Expression }> = {
  prefixes: DIRECTIONS,
  parse: (reader) => ({ direction: reader.prefix as Direction, anchor: reader.operand() }),
  select({ direction, anchor }, candidates, matching) {
    const place = findAnchor(anchor, matching);
    return place ? relativeTo(place, direction, candidates) : [];
  },
  operand: ({ anchor }) => anchor,
  details: () => ['bounds'],
  needsWholeTree: true,
  ranks: true,
};

/** The anchor is sought where the link searches, and then in the rest of those windows. */
function findAnchor(anchor: Expression, { forest, scope, select }: Matching): Place | undefined {
  const windows = new Set(scope.map(({ window }) => window));
  const found = select(anchor, forest.below(forest.placesOf([...windows]), true)).filter(
    ({ node }) => node.visible && node.bounds,
  );
  const inScope = new Set(scope);
  const close = found.filter((place) => inScope.has(place));
  const best = pickBest(
    anchor,
    (close.length > 0 ? close : found).map(({ node }) => node),
  );
  return best && forest.placeOf(best);
}

function centerDistance(a: Rect, b: Rect): number {
  return Math.hypot(a.x - b.x + (a.width - b.width) / 2, a.y - b.y + (a.height - b.height) / 2);
}

/** Nearest first. Another window's controls are no neighbours, though windows are each other's. */
function relativeTo(anchor: Place, direction: Direction, candidates: readonly Place[]): Place[] {
  const origin = anchor.node.bounds;
  if (!origin) return [];
  return showing(candidates)
    .filter(({ place }) => place !== anchor && (!anchor.parent || place.window === anchor.window))
    .filter(({ box }) => LIES[direction](box, origin))
    .sort((a, b) => centerDistance(a.box, origin) - centerDistance(b.box, origin))
    .map(({ place }) => place);
}
