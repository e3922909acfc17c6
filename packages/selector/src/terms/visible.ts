import { SyntaxFault, type TermType } from '../syntax.ts';

export const visibleTerm: TermType<boolean> = {
  prefixes: ['visible'],
  parse(reader) {
    const word = reader.take(/(true|false)\b/iy)?.[1];
    if (!word) throw new SyntaxFault('visible: takes true or false.', reader.offset());
    return word.toLowerCase() === 'true';
  },
  select: (visible, candidates) => candidates.filter(({ node }) => node.visible === visible),
};
