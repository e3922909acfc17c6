import type { Expression, Term, TermType } from './syntax.ts';

export function termOf<Value>(type: TermType<Value>, value: Value): Term {
  return { kind: 'term', prefix: type.prefixes[0], value };
}

/** The values of those `expressions` that are terms of one type. */
export function valuesOf<Value>(type: TermType<Value>, expressions: readonly Expression[]): Value[] {
  return expressions.flatMap((one) =>
    one.kind === 'term' && one.prefix === type.prefixes[0] ? [one.value as Value] : [],
  );
}

/** The terms that describe the element itself, and not what it is not. It does not look inside a term. */
export function ownTerms(expression: Expression): Term[] {
  if (expression.kind === 'term') return [expression];
  return expression.kind === 'not' ? [] : expression.operands.flatMap(ownTerms);
}
