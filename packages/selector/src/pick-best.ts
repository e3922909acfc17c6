import { fold, type UiNode } from '@terminator-kit/accessibility';
import { ownTerms, valuesOf } from './expressions.ts';
import type { Expression } from './syntax.ts';
import { nameTerm } from './terms/name.ts';

/** Showing beats hidden, then a whole name beats part of one, then the earlier one wins. */
export function pickBest(wanted: Expression | undefined, matches: readonly UiNode[]): UiNode | undefined {
  const names = valuesOf(nameTerm, wanted ? ownTerms(wanted) : []).map(({ text }) => text);
  const folded = names.map(fold);
  let best: UiNode | undefined;
  let bestRank = -1;
  for (const node of matches) {
    const nameRank = names.includes(node.name) ? 2 : folded.includes(fold(node.name)) ? 1 : 0;
    const rank = (node.visible ? 3 : 0) + nameRank;
    if (rank > bestRank) [best, bestRank] = [node, rank];
  }
  return best;
}
