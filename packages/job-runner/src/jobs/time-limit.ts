/** A longer delay overflows Node's timers, which then fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A job's `timeout-minutes`, whose clock stands still while the run is paused. */
export class TimeLimit {
  /** Aborted when the time is up, or with the outer signal. */
  readonly signal: AbortSignal;
  readonly #expired = new AbortController();
  #deadline: number;
  #timer: NodeJS.Timeout | undefined;

  constructor(minutes: number | undefined, outer: AbortSignal) {
    this.signal = AbortSignal.any([outer, this.#expired.signal]);
    this.#deadline = performance.now() + (minutes ?? Infinity) * 60_000;
    this.#arm();
  }

  async excluding(wait: Promise<void>): Promise<void> {
    const from = performance.now();
    this.clear();
    await wait;
    this.#deadline += performance.now() - from;
    this.#arm();
  }

  clear(): void {
    clearTimeout(this.#timer);
  }

  #arm(): void {
    this.clear();
    const left = Math.max(0, this.#deadline - performance.now());
    if (left <= LONGEST_TIMER_MS) this.#timer = setTimeout(() => this.#expired.abort(), left);
  }
}
