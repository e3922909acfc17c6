import { containsPoint, type Point } from '@terminator-kit/accessibility';
import { type Place, showing } from '../forest.ts';
import { SyntaxFault, type TermType } from '../syntax.ts';

export const positionTerm: TermType<Point> = {
  prefixes: ['pos'],
  parse(reader) {
    const point = reader.take(/(-?\d+)\s*,\s*(-?\d+)/y);
    if (!point) throw new SyntaxFault('pos: takes a screen point, as in pos:40,90.', reader.offset());
    return { x: Number(point[1]), y: Number(point[2]) };
  },
  select: atPoint,
  details: () => ['bounds'],
  needsWholeTree: true,
  ranks: true,
};

/** The smallest candidate at `point`, in the first window that has one. */
function atPoint(point: Point, candidates: readonly Place[]): Place[] {
  const hits = showing(candidates).filter(({ box }) => containsPoint(box, point));
  return hits
    .filter(({ place }) => place.window === hits[0]?.place.window)
    .sort((a, b) => a.box.width * a.box.height - b.box.width * b.box.height || b.place.order - a.place.order)
    .slice(0, 1)
    .map(({ place }) => place);
}
