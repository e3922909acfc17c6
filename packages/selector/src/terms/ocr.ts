import { fold, type UiNode } from '@terminator-kit/accessibility';
import { similarity } from '../similarity.ts';
import type { TermType } from '../syntax.ts';

/** Borders and carets are read as these, and a label ends with them. None changes what a text says. */
const EDGE = /[\s:.…|_'"‘’“”[\]]/u;

/** The form in which what was read from pixels is compared with what is wanted. */
export function asRead(text: string): string {
  const plain = fold(text.normalize('NFKC')).replace(/\s+/g, ' ');
  let [start, end] = [0, plain.length];
  // The point of .5 is no ornament.
  while (start < end && EDGE.test(plain.charAt(start)) && !/^\.\d/.test(plain.slice(start, start + 2)))
    start++;
  while (end > start && EDGE.test(plain.charAt(end - 1))) end--;
  return plain.slice(start, end) || plain.trim();
}

/** Text in a window's pixels: in quotes a whole phrase, and otherwise the fewest words that hold it. */
export const ocrTerm: TermType<{ text: string; whole: boolean }> = {
  prefixes: ['ocr'],
  parse(reader) {
    const { text, quoted } = reader.required();
    return { text, whole: quoted };
  },
  select({ text, whole }, candidates) {
    const wanted = asRead(text);
    const holds = ({ drawn, name }: UiNode): boolean =>
      (drawn === 'phrase' || drawn === 'words') && asRead(name).includes(wanted);
    return candidates.filter(({ node }) =>
      whole
        ? node.drawn === 'phrase' && asRead(node.name) === wanted
        : holds(node) && !node.children.some(holds),
    );
  },
  // Text is placed inside the element that it lies on.
  details: () => ['bounds'],
  resemblance: ({ text }, node) => (node.drawn === 'phrase' ? 2 * similarity(text, node.name) : 0),
  needsWholeTree: true,
};
