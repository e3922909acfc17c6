import { idResemblance } from '../similarity.ts';
import type { TermType } from '../syntax.ts';

export const nativeIdTerm: TermType<string> = {
  prefixes: ['nativeid'],
  parse: (reader) => reader.required().text,
  select: (id, candidates) => candidates.filter(({ node }) => node.automationId === id),
  details: () => ['identity'],
  resemblance: idResemblance,
};
