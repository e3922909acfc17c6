import { gapBeside, type Rect } from '@terminator-kit/accessibility';
import { type Place, showing } from '../forest.ts';
import { pickBest } from '../pick-best.ts';
import type { Expression, Matching, TermType } from '../syntax.ts';

const DIRECTIONS = ['rightof', 'leftof', 'above', 'below', 'near'] as const;

type Direction = (typeof DIRECTIONS)[number];

const NEAR_PIXELS = 50;

function lies(box: Rect, direction: Direction, anchor: Rect): boolean {
  if (direction === 'near') return centerDistance(box, anchor) < NEAR_PIXELS;
  return gapBeside(box, direction, anchor) !== undefined;
}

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
    .filter(({ box }) => lies(box, direction, origin))
    .sort((a, b) => centerDistance(a.box, origin) - centerDistance(b.box, origin))
    .map(({ place }) => place);
}
