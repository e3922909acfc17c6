import { fold } from '@terminator-kit/accessibility';
import { textResemblance } from '../similarity.ts';
import type { TermType, Written } from '../syntax.ts';

interface Name {
  text: string;
  /** Written in quotes: the whole name must match, not a part of it. */
  whole: boolean;
  caseSensitive: boolean;
}

export function toName({ text, quoted }: Written, caseSensitive = false): Name {
  return { text, whole: quoted, caseSensitive };
}

/** `text:` differs from `name:` in minding case, in taking most operators as text, and in reading a nameless paragraph. */
export const nameTerm: TermType<Name> = {
  prefixes: ['name', 'text'],
  parse: (reader) => (reader.prefix === 'text' ? toName(reader.freeText(), true) : toName(reader.required())),
  select({ text, whole, caseSensitive }, candidates) {
    const prepare = caseSensitive ? (name: string): string => name.normalize() : fold;
    const wanted = prepare(text);
    return candidates.filter(({ node: { name, role, value = '' } }) => {
      const said = prepare(name || (caseSensitive && role === 'Text' ? value.trim() : ''));
      return whole ? said === wanted : said.includes(wanted);
    });
  },
  resemblance: ({ text }, node) => textResemblance(text, node),
};
