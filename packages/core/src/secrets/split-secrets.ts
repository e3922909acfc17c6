import { MASK, replaceSightings, type Secrets } from './secrets.ts';
import { SHORTEST_PIECE, SHORTEST_START } from './spellings.ts';

/** Both halves of a shorter secret would turn up by chance. */
const SHORTEST_SECRET = 8;
const LONGEST_SECRET = 4096;
/** How much may be printed between two pieces. */
const REACH = 16 * 1024;

interface Span {
  start: number;
  end: number;
}

/**
 * Masks a secret that other lines have cut into, as when stdout and stderr share a pipe. The intruder ends its
 * line, so what is left of the secret starts one. What this gives must still go through `maskText`.
 */
export class SplitSecrets {
  readonly #secrets: Secrets;
  readonly #indexed = new Set<string>();
  /** Each place at which a secret can go on, by its next few characters. */
  readonly #places = new Map<string, { secret: string; at: number }[]>();
  /** How far a secret in more than two pieces has got. */
  readonly #reached = new Map<string, number>();
  #recent = '';

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  /** Takes the whole lines that follow those of the last call. */
  mask(lines: string): string {
    if (this.#secrets.isEmpty) return lines;
    this.#index();
    const [text, from] = [this.#recent + lines, this.#recent.length];
    const spans: Span[] = [];
    for (let start = from; start < text.length; start = text.indexOf('\n', start) + 1 || Infinity)
      spans.push(...this.#piecesFor(text, start));
    this.#recent = text.slice(-REACH);
    let end = from;
    const apart = spans
      .sort((a, b) => a.start - b.start)
      .filter((span) => span.start >= end && (end = span.end));
    return replaceSightings(text, apart, () => MASK).slice(from);
  }

  /** The piece that starts this line, and the first one if that is too short to be masked on its own. */
  #piecesFor(text: string, start: number): Span[] {
    for (let keyLength = SHORTEST_PIECE; keyLength > 0; keyLength--) {
      for (const { secret, at } of this.#places.get(text.slice(start, start + keyLength)) ?? []) {
        let to = at;
        while (to < secret.length && secret[to] === text[start + to - at]) to++;
        if (to < secret.length && to < SHORTEST_START) continue;
        const first = unfinishedStart(text.slice(Math.max(0, start - REACH), start), secret, at);
        if (first === undefined && at > (this.#reached.get(secret) ?? 0)) continue;
        this.#reached.set(secret, to < secret.length ? to : 0);
        const piece = { start, end: start + to - at };
        if (first === undefined || at < SHORTEST_PIECE || at >= SHORTEST_START) return [piece];
        return [{ start: start - first, end: start - first + at }, piece];
      }
    }
    return [];
  }

  #index(): void {
    for (const { text } of this.#secrets.known) {
      if (this.#indexed.has(text)) continue;
      this.#indexed.add(text);
      const lines = text.split(/\r?\n/).map((line) => line.trim());
      for (const secret of lines.filter(
        ({ length }) => length >= SHORTEST_SECRET && length <= LONGEST_SECRET,
      )) {
        for (let at = 1; at < secret.length; at++) {
          const key = secret.slice(at, at + SHORTEST_PIECE);
          const places = this.#places.get(key) ?? [];
          // A secret that repeats itself would make every line slow.
          if (places.length < 16) this.#places.set(key, [...places, { secret, at }]);
        }
      }
    }
  }
}

/** How far back from the end the secret's first `length` characters last stand without the rest. */
function unfinishedStart(before: string, secret: string, length: number): number | undefined {
  const index = before.lastIndexOf(secret.slice(0, length));
  return index < 0 || before.startsWith(secret, index) ? undefined : before.length - index;
}
