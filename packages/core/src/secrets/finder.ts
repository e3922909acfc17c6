import { type Find, NeedleSet } from './needle-set.ts';
import { BASE64_PIECE, base64Spellings, plainSpellings, SHORTEST_PIECE } from './spellings.ts';

/** Marks where text was shortened. */
const CUT = '…';
const AFTER_BASE64 = /(?<=[\w+/-]{12})/y;
const LAST_BASE64_LINE = /([ \t]{0,80})([\w+/-]{4,80})={0,2}(?:$|["'])/my;
/** In longer base64, pieces are known only at whole groups, which is where programs wrap it. */
const LONG_BASE64 = 16 * 1024;

const reversed = (text: string): string => text.split('').reverse().join('');

/** Finds the spellings of known values, and the pieces of them that count, in one reading of a text. */
export class Finder<Owner> {
  readonly #long = new NeedleSet<Owner>(SHORTEST_PIECE);
  readonly #short = new NeedleSet<Owner>(1);
  readonly #starts = new NeedleSet<Owner>(SHORTEST_PIECE);
  /** Written backwards. */
  readonly #ends = new NeedleSet<Owner>(SHORTEST_PIECE);
  readonly #base64Starts = new Map<string, Owner>();
  readonly #base64Ends = new Map<string, Owner>();

  add(value: string, owner: Owner): void {
    for (const { text, least } of plainSpellings(value)) this.#addSpelling(text, least, owner);
    const pieces = new Set<string>();
    for (const text of base64Spellings(value)) {
      this.#addSpelling(text, text.length, owner);
      const stride = text.length > LONG_BASE64 ? 4 : 1;
      for (let at = 0; at + BASE64_PIECE <= text.length; at += stride)
        pieces.add(text.slice(at, at + BASE64_PIECE));
      for (let length = SHORTEST_PIECE; length < Math.min(text.length, BASE64_PIECE); length++) {
        this.#base64Starts.set(text.slice(0, length), owner);
        this.#base64Ends.set(text.slice(-length), owner);
      }
    }
    for (const text of pieces) this.#long.add({ text, least: BASE64_PIECE, proves: false, owner });
  }

  /** In no order, and they may overlap. */
  findIn(text: string): Find<Owner>[] {
    const finds = this.#long.findIn(text).concat(this.#short.findIn(text));
    if (text.includes(CUT)) this.#findAtCuts(text, finds);
    if (this.#base64Starts.size > 0) this.#findAtWraps(text, finds);
    return finds;
  }

  #addSpelling(text: string, least: number, owner: Owner): void {
    if (text.length < SHORTEST_PIECE) return this.#short.add({ text, least, proves: true, owner });
    this.#long.add({ text, least, proves: true, owner });
    this.#starts.add({ text, least: SHORTEST_PIECE, proves: false, owner });
    this.#ends.add({ text: reversed(text), least: SHORTEST_PIECE, proves: false, owner });
  }

  /** Beside the mark of a cut, a much shorter piece is no chance. */
  #findAtCuts(text: string, finds: Find<Owner>[]): void {
    let start = 0;
    for (const part of text.split(CUT)) {
      const end = start + part.length;
      const before = end < text.length && this.#starts.findAtEnd(part);
      if (before) finds.push({ ...before, start: start + before.start, end });
      const after = start > 0 && this.#ends.findAtEnd(reversed(part));
      if (after) finds.push({ ...after, start, end: end - after.start });
      start = end + CUT.length;
    }
  }

  /** Wrapping may leave only a few digits on the first line, or on the last. */
  #findAtWraps(text: string, finds: Find<Owner>[]): void {
    const note = (known: Map<string, Owner>, start: number, end: number): void => {
      const owner = known.get(text.slice(start, end));
      if (owner !== undefined) finds.push({ start, end, proven: false, owner });
    };
    for (let start = 0, next: number; start < text.length; start = next + 1) {
      next = text.indexOf('\n', start);
      if (next < 0) next = text.length;
      const end = text[next - 1] === '\r' ? next - 1 : next;
      if (end - start < SHORTEST_PIECE) continue;
      [AFTER_BASE64.lastIndex, LAST_BASE64_LINE.lastIndex] = [end, start];
      const endsInBase64 = AFTER_BASE64.test(text);
      const [, indent = '', digits = ''] = LAST_BASE64_LINE.exec(text) ?? [];
      for (let length = SHORTEST_PIECE; length < BASE64_PIECE; length++) {
        if (endsInBase64) note(this.#base64Starts, end - length, end);
        if (length <= digits.length)
          note(this.#base64Ends, start + indent.length, start + indent.length + length);
      }
    }
  }
}
