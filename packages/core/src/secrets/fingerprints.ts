import { createHmac } from 'node:crypto';
import type { Find } from './needle-set.ts';
import { BASE64_PIECE, base64Spellings, plainSpellings, SHORTEST_START } from './spellings.ts';

/**
 * One spelling of a value, known by a few characters near its start. No other part is hashed alone: hashes of
 * overlapping parts would let each character be guessed from those before it. Runs store these.
 */
export type Fingerprint = [
  offset: number,
  width: number,
  rough: number,
  start: string,
  length: number,
  whole: string,
];

const MULTIPLIER = 0x01000193;
const ROUGH_BITS = 22;

const roughOf = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> (32 - ROUGH_BITS);
const roll = (hash: number, code: number): number => (Math.imul(hash, MULTIPLIER) + code) | 0;

/** Recognises values by salted hashes alone, in one pass over a text for each width up to twelve. */
export class Fingerprints {
  longest = 0;
  readonly #salt: string;
  readonly #roughByWidth = new Map<number, Set<number>>();
  readonly #placesByStart = new Map<string, Map<string, { offset: number; length: number }>>();
  readonly #wholes = new Set<string>();

  constructor(salt: string) {
    this.#salt = salt;
  }

  of(value: string): Fingerprint[] {
    const print = (text: string, least: number, most: number): Fingerprint => {
      const offset = Math.max(0, least - most);
      const start = text.slice(offset, offset + most);
      const rough = roughOf(start.split('').reduce((hash, unit) => roll(hash, unit.charCodeAt(0)), 0));
      return [offset, start.length, rough, this.#hash(start), text.length, this.#hash(text)];
    };
    return [
      ...plainSpellings(value).map(({ text, least }) => print(text, least, SHORTEST_START)),
      ...base64Spellings(value).map((text) => print(text, 0, BASE64_PIECE)),
    ];
  }

  add([offset, width, rough, start, length, whole]: Fingerprint): void {
    this.#roughByWidth.set(width, (this.#roughByWidth.get(width) ?? new Set<number>()).add(rough));
    const places = this.#placesByStart.get(start) ?? new Map<string, { offset: number; length: number }>();
    this.#placesByStart.set(start, places.set(`${offset} ${length}`, { offset, length }));
    this.#wholes.add(whole);
    this.longest = Math.max(this.longest, length);
  }

  findIn(text: string): Find<undefined>[] {
    return [...this.#roughByWidth].flatMap(([width, roughs]) => this.#scan(text, width, roughs));
  }

  #scan(text: string, width: number, roughs: Set<number>): Find<undefined>[] {
    const finds: Find<undefined>[] = [];
    // How far the last find of each start reaches. Within it, a start such as "aaaa" is not hashed again.
    const covered = new Map<number, number>();
    let leaving = 1;
    for (let count = 0; count < width; count++) leaving = Math.imul(leaving, MULTIPLIER);
    for (let end = 1, hash = 0; end <= text.length; end++) {
      hash = roll(hash, text.charCodeAt(end - 1));
      if (end > width) hash = (hash - Math.imul(leaving, text.charCodeAt(end - 1 - width))) | 0;
      if (end < width || !roughs.has(roughOf(hash)) || end <= (covered.get(hash) ?? 0)) continue;
      const find = this.#confirm(text, end - width, end);
      if (find) finds.push(find);
      if (find) covered.set(hash, find.end);
    }
    return finds;
  }

  #confirm(text: string, from: number, to: number): Find<undefined> | undefined {
    const places = this.#placesByStart.get(this.#hash(text.slice(from, to)));
    if (!places) return undefined;
    const spans = [...places.values()]
      .map(({ offset, length }) => ({ start: Math.max(0, from - offset), end: from - offset + length }))
      .sort((a, b) => b.end - a.end);
    const whole = spans.find(({ start, end }) => this.#wholes.has(this.#hash(text.slice(start, end))));
    if (whole) return { ...whole, end: Math.min(whole.end, text.length), proven: true, owner: undefined };
    // It was cut short, and a hash cannot say where. So all goes that could belong to it on this line.
    const end = to + text.slice(to, spans[0]?.end).search(/[\r\n]|$/);
    return { start: from, end, proven: false, owner: undefined };
  }

  #hash(text: string): string {
    return createHmac('sha256', this.#salt).update(text, 'utf16le').digest('base64url').slice(0, 11);
  }
}
