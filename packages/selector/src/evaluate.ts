import type { Forest, Place } from './forest.ts';
import type { Expression } from './syntax.ts';
import { typeOf } from './terms/table.ts';

/** Those of `scope` that `expression` matches. Each term looks at each node once. */
export function search(expression: Expression, scope: readonly Place[], forest: Forest): readonly Place[] {
  const select = (part: Expression, candidates: readonly Place[]): readonly Place[] => {
    switch (part.kind) {
      case 'term':
        return typeOf(part).select(part.value, candidates, { forest, scope, select });
      case 'and':
        // Terms that rank by distance go last, so that their order is the result's.
        return part.operands
          .toSorted((a, b) => Number(ranks(a)) - Number(ranks(b)))
          .reduce((left, operand) => select(operand, left), candidates);
      case 'or': {
        const found = new Set<Place>();
        for (const operand of part.operands)
          for (const place of select(operand, candidates)) found.add(place);
        return [...found];
      }
      case 'not': {
        const excluded = new Set(select(part.operand, candidates));
        return candidates.filter((place) => !excluded.has(place));
      }
    }
  };
  return select(expression, scope);
}

function ranks(expression: Expression): boolean {
  return expression.kind === 'term' && typeOf(expression).ranks === true;
}
