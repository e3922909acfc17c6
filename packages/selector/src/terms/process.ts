import { valuesOf } from '../expressions.ts';
import { filterByProcess } from '../processes.ts';
import type { Expression, Link, Selector, TermType } from '../syntax.ts';

/** Matches the windows of an application. */
export const processTerm: TermType<string> = {
  prefixes: ['process', 'processname'],
  parse: (reader) => reader.required().text,
  select(name, candidates, { forest }) {
    const windows = new Set(filterByProcess(name, forest.roots));
    return candidates.filter(({ node }) => windows.has(node));
  },
};

/** The process that every match must belong to, if the selector starts by naming one. */
export function processScope({ links }: Selector): string | undefined {
  return links[0] && processOfLink(links[0]);
}

export function processOfLink(link: Link): string | undefined {
  return link.kind === 'search' ? processOf(link.expression) : undefined;
}

function processOf(expression: Expression): string | undefined {
  if (expression.kind !== 'and') return valuesOf(processTerm, [expression])[0];
  return expression.operands.map(processOf).find((name) => name !== undefined);
}
