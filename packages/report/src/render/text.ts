import { headOf, tailOf } from '@terminator-kit/core';
import { stripVTControlCharacters } from 'node:util';

const MOST_CHARS = 256_000;
/** What XML forbids, and HTML cannot show: control characters, lone surrogates and two non-characters. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|\p{Cs}|[\ufffe\uffff]/gu;

/** Text as a terminal would have shown it, cut in the middle if it is too long for a page. */
export function printable(text: string): string {
  const half = MOST_CHARS / 2;
  const kept =
    text.length > MOST_CHARS
      ? `${headOf(text, half)}\n[${text.length - MOST_CHARS} characters left out]\n${tailOf(text, half)}`
      : text;
  return stripVTControlCharacters(kept).replace(/\r\n?/g, '\n').replace(UNPRINTABLE, '').trimEnd();
}

export function firstLine(text: string): string {
  return printable(text).split('\n', 1)[0] ?? '';
}
