import type { Place } from '../forest.ts';
import type { Expression, TermType } from '../syntax.ts';

/** Matches what shows, and holds a match of its operand. */
export const hasTerm: TermType<Expression> = {
  prefixes: ['has'],
  parse: (reader) => reader.operand(),
  select(content, candidates, { forest, select }) {
    const holders = ancestorsOf(select(content, forest.below(candidates, false)));
    return candidates.filter((place) => place.node.visible && holders.has(place));
  },
  operand: (content) => content,
  needsWholeTree: true,
};

function ancestorsOf(places: readonly Place[]): Set<Place> {
  const ancestors = new Set<Place>();
  for (let { parent } of places) {
    for (; parent && !ancestors.has(parent); parent = parent.parent) ancestors.add(parent);
  }
  return ancestors;
}
