import { Finder } from './finder.ts';
import type { Fingerprints } from './fingerprints.ts';
import { addFind, type Find } from './needle-set.ts';
import { type Rewriter, rewriteData } from './own-words.ts';
import { type Reading, readingsOf, unwrapped } from './readings.ts';
import { SHORTEST_PIECE, SHORTEST_START } from './spellings.ts';

export const MASK = '***';
/** How far from a place to look for a secret that covers it, besides room for the longest one to be escaped. */
const REACH = 1024;
const COLOUR = new RegExp(String.raw`\x1b\[[\d;]*m`, 'g');

export interface Secret {
  text: string;
  /** All that it was added under. */
  names: string[];
}

/** A stretch of text that gives a secret away. It has no owner if the secret is known only by its hashes. */
export type Sighting = Find<Secret | undefined>;

/** The secrets of one run. All that the run shows or stores passes through here, before anything is cut from it. */
export class Secrets {
  readonly #known = new Map<string, Secret>();
  readonly #finder = new Finder<Secret>();
  #longest = 0;
  #earlier: Fingerprints | undefined;
  #onAdded: ((secret: Secret) => void) | undefined;

  get known(): Secret[] {
    return [...this.#known.values()];
  }

  get isEmpty(): boolean {
    return this.#known.size === 0 && !this.#earlier;
  }

  /** Blanks, `true` and `false` hide nothing, and are passed over. */
  add(value: unknown, name?: string): void {
    const text = String(value);
    if (text.trim() === '' || typeof value === 'boolean') return;
    const secret = this.#known.get(text) ?? { text, names: [] };
    if (name !== undefined && !secret.names.includes(name)) secret.names.push(name);
    if (this.#known.has(text)) return;
    this.#known.set(text, secret);
    this.#finder.add(text, secret);
    this.#longest = Math.max(this.#longest, text.length);
    this.#onAdded?.(secret);
  }

  /** Also masks what an earlier attempt at the run masked. */
  recall(earlier: Fingerprints): void {
    this.#earlier = earlier;
  }

  /** Tells one listener of each secret, those so far included. */
  watch(onAdded: (secret: Secret) => void): void {
    this.#onAdded = onAdded;
    this.known.forEach(onAdded);
  }

  /** In order, and none overlaps another. */
  findIn(text: string): Sighting[] {
    if (this.isEmpty) return [];
    const all: Sighting[] = [];
    const note = (reading: Reading, finds: Sighting[]): void => {
      for (const find of finds.filter((each) => !isChance(reading.text, each))) {
        const [start, end] = reading.locate(find.start, find.end);
        all.push({ ...find, start: start - halfBefore(text, start), end: end + halfBefore(text, end) });
      }
    };
    for (const reading of readingsOf(text)) {
      const finds = [this.#finder.findIn(reading.text), this.#earlier?.findIn(reading.text) ?? []].flat();
      note(reading, finds);
      // A start at the end of a line may go on in the next, and hashes know base64 only unwrapped.
      const mayGoOn = finds.some(({ end, proven }) => !proven && /[\r\n]/.test(reading.text.charAt(end)));
      const joined = (mayGoOn || this.#earlier) && unwrapped(reading);
      if (!joined) continue;
      const earlier = this.#earlier?.findIn(joined.text) ?? [];
      const rejoined = mayGoOn ? [...this.#finder.findIn(joined.text), ...earlier] : earlier;
      note(
        joined,
        rejoined.filter(({ proven }) => proven),
      );
    }
    const sightings: Sighting[] = [];
    for (const find of (this.#earlier ? withoutGuesses(all) : all).sort((a, b) => a.end - b.end))
      addFind(sightings, find);
    return sightings;
  }

  /** The sighting that a cut at `at` would go through. */
  around(text: string, at: number): Sighting | undefined {
    if (at <= 0 || at >= text.length) return undefined;
    const reach = REACH + 6 * Math.max(this.#longest, this.#earlier?.longest ?? 0);
    const from = Math.max(0, at - reach);
    return this.findIn(text.slice(from, at + reach))
      .map((found) => ({ ...found, start: from + found.start, end: from + found.end }))
      .find(({ start, end }) => start < at && at < end);
  }

  /** Whether the whole of a secret of this attempt, or a line of one, is there in some spelling. */
  areIn(text: string): boolean {
    return this.findIn(text).some(({ proven, owner }) => proven && owner !== undefined);
  }

  /** Lines and colours stay as they were. */
  maskText(text: string): string {
    return replaceSightings(text, this.findIn(text), maskLines);
  }

  /** A copy of any JSON data, with its texts, keys and numbers masked. */
  mask<T>(data: T): T {
    return this.substitute(data, (hidden, secret) => (hidden === secret?.text ? MASK : maskLines(hidden)));
  }

  /** A copy of any JSON data, with a stand-in for each sighting. */
  substitute<T>(data: T, standIn: (hidden: string, secret: Secret | undefined) => string): T {
    const replace = (text: string, sightings: Sighting[]): string =>
      replaceSightings(text, sightings, (hidden, { owner }) => standIn(hidden, owner));
    return this.#rewrite(data, {
      value: (leaf) => {
        if (typeof leaf === 'string') return replace(leaf, this.findIn(leaf));
        const secret = this.#known.get(String(leaf));
        return secret ? standIn(secret.text, secret) : leaf;
      },
      key: (key) => replace(key, this.findInKey(key)),
    });
  }

  /** A copy of a record whose keys and numbers are our own, with its texts masked. */
  maskFields<T>(record: T): T {
    return this.#rewrite(record, {
      value: (leaf) => (typeof leaf === 'string' ? this.maskText(leaf) : leaf),
    });
  }

  /** A secret of a few characters would be in most keys by chance. */
  findInKey(key: string): Sighting[] {
    return this.findIn(key).filter(({ start, end }) => end - start >= SHORTEST_PIECE);
  }

  longestIn(text: string): number {
    return this.findIn(text).reduce((most, { start, end }) => Math.max(most, end - start), 0);
  }

  #rewrite<T>(data: T, rewriter: Omit<Rewriter, 'longestIn'>): T {
    if (this.isEmpty) return data;
    return rewriteData(data, { ...rewriter, longestIn: (text) => this.longestIn(text) }) as T;
  }
}

export function replaceSightings<Span extends { start: number; end: number }>(
  text: string,
  sightings: Span[],
  replace: (hidden: string, sighting: Span) => string,
): string {
  let from = 0;
  const parts = sightings.map((sighting) => {
    const before = text.slice(from, sighting.start);
    from = sighting.end;
    return before + replace(text.slice(sighting.start, sighting.end), sighting);
  });
  return parts.join('') + text.slice(from);
}

/** Hashes leave open where a piece ends. That guess is dropped where the whole was found in another reading. */
function withoutGuesses(all: Sighting[]): Sighting[] {
  let provenTo = 0;
  return all
    .sort((a, b) => a.start - b.start || Number(b.proven) - Number(a.proven))
    .filter(({ start, end, proven, owner }) => {
      if (proven) provenTo = Math.max(provenTo, end);
      return proven || owner !== undefined || start + SHORTEST_START > provenTo;
    });
}

/** One or two characters within a longer word or number, as in `127` when the secret is 1. */
function isChance(text: string, { start, end }: Sighting): boolean {
  const joinsAt = (at: number): boolean => at > 0 && /^[\p{L}\p{N}]{2}$/u.test(text.slice(at - 1, at + 1));
  return end - start <= 2 && (joinsAt(start) || joinsAt(end));
}

function maskLines(hidden: string): string {
  return hidden.replace(/[^\r\n]+/g, (line) => MASK + (line.match(COLOUR)?.at(-1) ?? ''));
}

/** One where `index` falls between the halves of a character. */
function halfBefore(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? 1 : 0;
}
