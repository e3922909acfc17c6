export interface Needle<Owner> {
  text: string;
  /** How much of its start counts as a find. */
  least: number;
  /** Whether finding all of it proves that the secret is there, rather than something that shares a piece. */
  proves: boolean;
  owner: Owner;
}

export interface Find<Owner> {
  start: number;
  end: number;
  proven: boolean;
  owner: Owner;
}

/** The start of some needles. */
class State<Owner> {
  readonly depth: number;
  /** Needles that go on from here, and have no states yet. */
  waiting: Needle<Owner>[] | undefined;
  /** Most states have one successor, and a map for each would treble the memory. */
  code = -1;
  next: State<Owner> | undefined;
  others: Map<number, State<Owner>> | undefined;
  needle: Needle<Owner> | undefined;
  completes = false;
  /** The rest was worked out when the set had this many needles. */
  size = 0;
  /** The longest end of this text that is a state too. */
  fallback: State<Owner> | undefined;
  /** The longest end of this text that counts as a find. */
  found: State<Owner> | undefined;
  proven = false;

  constructor(depth: number) {
    this.depth = depth;
  }
}

const FILTER_BITS = 18;

/** `opening` holds the low bytes of up to four characters. */
const slotOf = (opening: number): number => Math.imul(opening, 0x9e3779b1) >>> (32 - FILTER_BITS);

/**
 * Finds any number of texts, and their starts, in one pass (Aho and Corasick). States are made only where a
 * search goes, so that a key file costs little until it is printed, and a needle can be added at any time.
 */
export class NeedleSet<Owner> {
  readonly #root = new State<Owner>(0);
  readonly #shortest: number;
  /** Marks the hashes of the needles' openings, so that most text never enters the automaton. */
  #filter: Uint8Array | undefined;
  #size = 0;

  /** No needle's `least` is below `shortest`, which is four at most. */
  constructor(shortest: number) {
    this.#shortest = shortest;
  }

  add(needle: Needle<Owner>): void {
    (this.#root.waiting ??= []).push(needle);
    let opening = 0;
    for (let at = 0; at < this.#shortest; at++)
      opening = (opening << 8) | (needle.text.charCodeAt(at) & 0xff);
    (this.#filter ??= new Uint8Array(1 << FILTER_BITS))[slotOf(opening)] = 1;
    this.#size++;
  }

  /** In order. Finds that overlap become one. */
  findIn(text: string): Find<Owner>[] {
    const finds: Find<Owner>[] = [];
    for (let at = 0; (at = this.#nextOpening(text, at)) < text.length;) at = this.#follow(text, at, finds);
    return finds;
  }

  /** The longest find that reaches the end of `text`. */
  findAtEnd(text: string): Find<Owner> | undefined {
    let state = this.#root;
    for (let at = 0; at < text.length; at++) state = this.#advance(state, text.charCodeAt(at));
    return findOf(state, text.length);
  }

  /** Goes on while a needle may be under way, and gives the next place where one could start. */
  #follow(text: string, from: number, finds: Find<Owner>[]): number {
    let state = this.#root;
    for (let end = from + 1; end <= text.length; end++) {
      state = this.#advance(state, text.charCodeAt(end - 1));
      const find = findOf(state, end);
      if (find) addFind(finds, find);
      if (state.depth < this.#shortest && end - state.depth > from) return end - state.depth;
    }
    return text.length;
  }

  #advance(from: State<Owner>, code: number): State<Owner> {
    let known = this.#root;
    let stale: State<Owner>[] | undefined;
    for (let state: State<Owner> | undefined = from; state; state = state.fallback) {
      const next = successor(state, code);
      if (next?.size === this.#size) {
        known = next;
        break;
      }
      if (next) (stale ??= []).push(next);
    }
    for (let state; (state = stale?.pop()); known = state) {
      state.size = this.#size;
      state.fallback = known;
      state.found = state.needle ? state : known.found;
      state.proven = state.completes || known.proven;
    }
    return known;
  }

  #nextOpening(text: string, from: number): number {
    const [filter, width] = [this.#filter, this.#shortest];
    if (!filter) return text.length;
    const kept = -1 >>> (32 - 8 * width);
    for (let at = from, opening = 0; at < text.length; at++) {
      opening = ((opening << 8) | (text.charCodeAt(at) & 0xff)) & kept;
      if (filter[slotOf(opening)] === 1 && at - from >= width - 1) return at - width + 1;
    }
    return text.length;
  }
}

/** Appends a find that ends no earlier than the others, joining those that it overlaps. The longest names the owner. */
export function addFind<Owner>(finds: Find<Owner>[], find: Find<Owner>): void {
  for (let last; (last = finds.at(-1)) && last.end > find.start; finds.pop()) {
    const isLonger = last.end - last.start > find.end - find.start;
    find.owner = isLonger ? (last.owner ?? find.owner) : (find.owner ?? last.owner);
    find.start = Math.min(find.start, last.start);
    find.proven ||= last.proven;
  }
  finds.push(find);
}

function findOf<Owner>({ found, proven }: State<Owner>, end: number): Find<Owner> | undefined {
  return found?.needle && { start: end - found.depth, end, proven, owner: found.needle.owner };
}

function successor<Owner>(state: State<Owner>, code: number): State<Owner> | undefined {
  if (state.waiting) grow(state, state.waiting);
  return state.code === code ? state.next : state.others?.get(code);
}

function grow<Owner>(state: State<Owner>, needles: Needle<Owner>[]): void {
  state.waiting = undefined;
  for (const needle of needles) {
    const code = needle.text.charCodeAt(state.depth);
    let next = successor(state, code);
    if (!next) {
      next = new State(state.depth + 1);
      if (state.next) (state.others ??= new Map()).set(code, next);
      else [state.code, state.next] = [code, next];
    }
    if (next.depth < needle.text.length) (next.waiting ??= []).push(needle);
    else if (needle.proves && !next.completes) [next.needle, next.completes] = [needle, true];
    if (next.depth >= needle.least) next.needle ??= needle;
  }
}
