// Every cut of text goes through here, so that none leaves half a character, or a piece of a running workflow's
// secret. Lengths are in UTF-16 units.
import { spanAt } from '../secrets/live-secrets.ts';

/** `at`, or the place before it when `at` is inside a character. */
export function characterStart(text: string, at: number): number {
  return at > 0 && (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
}

export function headOf(text: string, length: number): string {
  return text.slice(0, characterStart(text, spanAt(text, length).start));
}

export function tailOf(text: string, length: number): string {
  const at = spanAt(text, Math.max(0, text.length - length)).end;
  return text.slice(characterStart(text, at) === at ? at : at + 1);
}

/** The text, or its first `length` units and an ellipsis. */
export function shorten(text: string, length: number): string {
  return text.length > length ? `${headOf(text, length)}…` : text;
}

const continuesCharacter = (byte = 0): boolean => (byte & 0xc0) === 0x80;

/** The part of a slice of UTF-8 that holds whole characters. What it leaves out belongs to the slices beside it. */
export function wholeCharacters(bytes: Uint8Array): { start: number; end: number } {
  let start = 0;
  while (start < 3 && continuesCharacter(bytes[start])) start++;
  let last = bytes.length - 1;
  while (last > Math.max(start, bytes.length - 4) && continuesCharacter(bytes[last])) last--;
  const lead = bytes[last] ?? 0;
  const needed = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 1;
  return { start, end: last >= start && last + needed > bytes.length ? last : bytes.length };
}
