import { similarity } from '../similarity.ts';
import type { TermType } from '../syntax.ts';

export const classNameTerm: TermType<string> = {
  prefixes: ['classname'],
  parse: (reader) => reader.required().text,
  select: (name, candidates) => candidates.filter(({ node }) => node.className === name),
  details: () => ['identity'],
  resemblance: (name, node) => similarity(name, node.className),
};
