import type { UiNode } from '@terminator-kit/accessibility';
import { ownTerms, valuesOf } from './expressions.ts';
import { Forest, type Place } from './forest.ts';
import { follow, type Stage } from './match.ts';
import type { Selector, Term } from './syntax.ts';
import { processTerm } from './terms/process.ts';
import { typeOf } from './terms/table.ts';

/** For a selector that missed: the showing elements most like what its first failing link asked for. */
export function nearestElements(selector: Selector, roots: readonly UiNode[], limit: number): UiNode[] {
  const forest = new Forest(roots);
  let stage: Stage = { matches: forest.placesOf(roots), includesSelf: true };
  let terms: Term[] = [];
  for (const link of selector.links) {
    const next = follow(link, stage, forest);
    if (next.matches.length === 0 && link.kind === 'nth')
      return stage.matches.slice(0, limit).map(({ node }) => node);
    terms = link.kind === 'search' ? ownTerms(link.expression).flatMap(withSubjects) : [];
    if (next.matches.length === 0) break;
    stage = next;
  }
  if (valuesOf(processTerm, terms).length > 0) return roots.slice(0, limit);
  const searched = new Set(forest.below(stage.matches, true));
  const score = (place: Place): number => {
    const { name, focusable } = place.node;
    const likeness = terms.reduce(
      (sum, term) => sum + (typeOf(term).resemblance?.(term.value, place.node) ?? 0),
      0,
    );
    const usefulness = (name ? 0.1 : 0) + (focusable ? 0.1 : 0);
    return likeness + usefulness > 0 ? likeness + usefulness + (searched.has(place) ? 0.25 : 0) : 0;
  };
  return forest.places
    .filter(({ node }) => node.visible)
    .map((place) => ({ node: place.node, points: score(place) }))
    .filter(({ points }) => points > 0)
    .sort((a, b) => b.points - a.points)
    .slice(0, limit)
    .map(({ node }) => node);
}

/** A miss may come from a misspelt anchor or content, so those are worth looking for too. */
function withSubjects(term: Term): Term[] {
  const operand = typeOf(term).operand?.(term.value);
  return operand ? ownTerms(operand) : [term];
}
