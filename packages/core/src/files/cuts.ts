// Every cut of text goes through here, so that none leaves half a character, or a piece of a running workflow's
// secret. Lengths are in UTF-16 units.
import { spanAt } from '../secrets/live-secrets.ts';
import { MASK } from '../secrets/secrets.ts';
import { decodeOutput } from './text-file.ts';

/** How much to keep before a tail of bytes, for a secret that starts there to be recognised. */
export const TAIL_MARGIN_BYTES = 64 * 1024;

/** `at`, or the place before it when `at` is inside a character. */
export function characterStart(text: string, at: number): number {
  return at > 0 && (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
}

export function headOf(text: string, length: number): string {
  const { start } = spanAt(text, length);
  return text.slice(0, characterStart(text, start)) + maskWithin(length - start);
}

export function tailOf(text: string, length: number): string {
  const cut = Math.max(0, text.length - length);
  const { end } = spanAt(text, cut);
  return maskWithin(end - cut) + text.slice(characterStart(text, end) === end ? end : end + 1);
}

/** What stands for the piece of a secret that a cut would have left. */
function maskWithin(room: number): string {
  return room >= MASK.length ? MASK : '';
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

/** The end of what a program printed, in at most `length` bytes, and how many come before it. */
export function tailOfOutput(bytes: Uint8Array, length: number): { text: string; dropped: number } {
  if (bytes.length <= length) return { text: decodeOutput(bytes), dropped: 0 };
  const start = bytes.length - length + wholeCharacters(bytes.subarray(-length)).start;
  const margin = decodeOutput(bytes.subarray(Math.max(0, start - TAIL_MARGIN_BYTES), start));
  const rest = decodeOutput(bytes.subarray(start));
  const text = tailOf(margin + rest, rest.length);
  return { text, dropped: start + Buffer.byteLength(rest.slice(0, rest.length - text.length)) };
}
