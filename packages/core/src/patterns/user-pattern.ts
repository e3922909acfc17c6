import { setImmediate as nextTurn } from 'node:timers/promises';
import type { RE2JS } from 're2js';
import { AutomationError, messageOf } from '../errors.ts';
import type { Progress } from '../progress.ts';
import { finishesWithin } from './deadline.ts';
import { type Engine, linearEngine, nativeEngine } from './engines.ts';

/** How long JavaScript's own engine may backtrack before the linear one takes over. */
const FIRST_TRY_MS = 100;
const LONGEST_MS = 1000;
/** Each use earns this, and a millisecond for every thousand characters, so that only slowness runs out of time. */
const EARNED_MS = 1;
/** Other work gets a turn after this many characters. */
const BATCH_LENGTH = 50_000;

/**
 * A regular expression that a user wrote, in JavaScript's syntax. One that backtracks is handed to an engine that
 * takes linear time. If that cannot run it, as with look-around or back-references, it fails with `Timeout`.
 */
export class UserPattern {
  readonly #native: RegExp;
  readonly #re2: typeof RE2JS;
  #engine: Engine;
  #mayChangeEngine = true;
  #creditMs = FIRST_TRY_MS;

  private constructor(native: RegExp, re2: typeof RE2JS) {
    this.#native = native;
    this.#re2 = re2;
    this.#engine = nativeEngine(native);
  }

  static async compile(source: string, flags: '' | 'i' | 'u' | 'iu' = ''): Promise<UserPattern> {
    const { RE2JS: re2 } = await import('re2js');
    try {
      return new UserPattern(new RegExp(source, flags), re2);
    } catch (error) {
      throw new AutomationError('InvalidArgument', messageOf(error));
    }
  }

  toString(): string {
    return String(this.#native);
  }

  test(text: string): boolean {
    return this.#run(text.length, (engine) => engine.test(text));
  }

  /** The indexes of the first `most` texts that match. */
  async matching(texts: readonly string[], most: number, progress: Progress): Promise<number[]> {
    const hits: number[] = [];
    for (let end = 0; end < texts.length && hits.length < most;) {
      const start = end;
      let size = 0;
      while (end < texts.length && size < BATCH_LENGTH) size += (texts[end++]?.length ?? 0) + 1;
      const batch = texts.slice(start, end);
      const found = this.#run(size, (engine) =>
        batch.flatMap((text, at) => (engine.test(text) ? start + at : [])),
      );
      hits.push(...found.slice(0, most - hits.length));
      await progress.race(nextTurn());
    }
    return hits;
  }

  /** What lies before, between and after the matches. */
  split(text: string): string[] {
    const spans = this.#run(text.length, (engine) => engine.spans(text));
    return [0, ...spans.map(([, end]) => end)].map((from, index) => text.slice(from, spans[index]?.[0]));
  }

  #run<T>(size: number, work: (engine: Engine) => T): T {
    const most = this.#mayChangeEngine ? FIRST_TRY_MS : LONGEST_MS;
    this.#creditMs = Math.min(this.#creditMs + EARNED_MS, most) + size / 1000;
    let result: T | undefined;
    const finished = finishesWithin(this.#creditMs, () => {
      const start = performance.now();
      result = work(this.#engine);
      this.#creditMs -= performance.now() - start;
    });
    if (finished) return result as T;
    if (!this.#mayChangeEngine)
      throw new AutomationError('Timeout', `The regular expression ${this.#native} takes too long`, {
        hint: 'Avoid a repeat inside a repeat, such as (a+)+, or leave out look-around and back-references.',
      });
    this.#mayChangeEngine = false;
    this.#creditMs = LONGEST_MS;
    this.#engine = linearEngine(this.#native, this.#re2) ?? this.#engine;
    return this.#run(size, work);
  }
}
