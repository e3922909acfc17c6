import { GRACE_MS } from './family/ending.ts';
import type { Family } from './family/family.ts';
import { sinceOurStart } from './identity.ts';
import { type StartOptions, Supervised, type Track } from './supervised.ts';
import { StandingOrder, watchdogFamily } from './watchdog.ts';

export interface ScopeOptions {
  /** `NAME=` and the start of a value that the scope's programs are given. Whoever inherits it belongs too. */
  variable: string;
  /** Lets a process leave the scope by leaving its group and dropping the variable, once its command has ended. */
  canBeLeft?: boolean;
  graceMs?: number;
  track?: Track;
}

/** Programs whose leftovers live until the scope ends, or this process does: a run's steps, or a display's. */
export class ProcessScope {
  readonly #options: ScopeOptions;
  readonly #heirs: Family;
  readonly #order = new StandingOrder();
  readonly #running = new Set<Supervised>();
  readonly #finished = new Set<Supervised>();
  #untrack: (() => void) | undefined;
  #watched = false;

  constructor(options: ScopeOptions) {
    this.#options = options;
    const since = sinceOurStart();
    this.#heirs = { variable: options.variable, shallow: options.canBeLeft, since, supervisor: process.pid };
  }

  start(program: string, args: readonly string[], options: StartOptions): Supervised {
    const { graceMs, track } = this.#options;
    this.#watch();
    const started = new Supervised(program, args, { graceMs, track, ...options, keepsLeftovers: true });
    const settle = (): void => {
      this.#running.delete(started);
      this.#finished.add(started);
      for (const one of this.#finished) if (!one.hasLeftovers && this.#finished.delete(one)) one.letGo();
    };
    this.#running.add(started);
    started.exited.then(settle, settle);
    return started;
  }

  /** Ends everything in the scope, which can then be used again. */
  async end(): Promise<void> {
    const { graceMs = GRACE_MS } = this.#options;
    const programs = [...this.#running, ...this.#finished];
    await Supervised.endAll(programs, [this.#heirs], { graceMs });
    if ([...this.#running].some((program) => !programs.includes(program))) return;
    this.#watched = false;
    this.#order.withdraw();
    this.#untrack?.();
    this.#untrack = undefined;
  }

  /** Kills everything at once, even what is being asked to end. */
  kill(): Promise<void> {
    return Supervised.endAll([...this.#running, ...this.#finished], [this.#heirs], { graceMs: 0 });
  }

  #watch(): void {
    if (this.#watched) return;
    // Windows cannot read another process's variables, and confines the programs instead.
    if (process.platform !== 'win32') this.#order.give({ end: this.#heirs });
    const watchdog = watchdogFamily();
    this.#untrack = watchdog && this.#options.track?.(watchdog);
    this.#watched = true;
  }
}
