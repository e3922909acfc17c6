import type { Role } from '@terminator-kit/accessibility';
import { hasRole, parseRole } from '../role-words.ts';
import type { TermType } from '../syntax.ts';

export const roleTerm: TermType<Role | 'dialog'> = {
  prefixes: ['role'],
  parse(reader) {
    const { text, offset } = reader.required();
    return parseRole(text, offset);
  },
  select: (role, candidates) => candidates.filter(({ node }) => hasRole(node, role)),
  resemblance: (role, node) => (hasRole(node, role) ? 0.5 : 0),
};
