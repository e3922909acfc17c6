import { elementId } from '../element-id.ts';
import { idResemblance } from '../similarity.ts';
import type { TermType } from '../syntax.ts';

/** An automation id, or the short hash that trees show. */
export const idTerm: TermType<string> = {
  prefixes: ['id'],
  parse: (reader) => reader.required().text,
  select(id, candidates) {
    const mayBeHash = /^\d{1,6}$/.test(id);
    return candidates.filter(({ node }) => node.automationId === id || (mayBeHash && elementId(node) === id));
  },
  details: () => ['identity', 'bounds'],
  resemblance: idResemblance,
};
