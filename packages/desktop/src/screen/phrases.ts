import type { OcrWord } from './ocr.ts';

/** A wider gap, counted in characters, is no space: it parts menus, columns, or a label from its field. */
const PARTING_GAP = 1.6;
const BORDER = /^[|_[\]—]+$/;

/** Cuts a line of words wherever they stand apart. */
export function phrasesOf(line: readonly OcrWord[]): OcrWord[][] {
  const words = line.filter(({ text }) => !BORDER.test(text));
  const total = (measure: (word: OcrWord) => number): number =>
    words.reduce((sum, word) => sum + measure(word), 0);
  const pitch = total(({ bounds }) => bounds.width) / total(({ text }) => text.length);
  const phrases: OcrWord[][] = [];
  for (const [at, word] of words.entries()) {
    const last = words[at - 1]?.bounds;
    if (last && word.bounds.x - last.x - last.width <= PARTING_GAP * pitch) phrases.at(-1)?.push(word);
    else phrases.push([word]);
  }
  return phrases;
}
