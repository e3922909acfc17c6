import { type Driver, type LaunchedProcess, notResponding, type Owner } from '@terminator-kit/accessibility';
import { type Progress, Scope } from '@terminator-kit/core';
import { type LastInput, windDown } from './wind-down.ts';

/** How long a read may wait on a silent application when the caller set no limit of its own. */
export const DEFAULT_PATIENCE_MS = 3000;
/** An application that has left a call unanswered for this long counts as not responding. */
const SILENCE_MS = 800;
const SILENCE_CHECK_MS = 50;

/** Events come in bursts, and a reread in the middle of one would be wasted. */
const EVENT_BURST_MS = 5;

/** A driver, and the little state that all operations on its desktop share. */
export class Desktop {
  /** Less the keyboard and pointer, which only `input/` holds. */
  readonly driver: Omit<Driver, 'input'>;
  /** Closed before the driver is, for programs that must end in good order. */
  readonly lifetime = new Scope();
  /** The programs that were started here, by pid. */
  readonly launched = new Map<number, LaunchedProcess>();
  lastInput: LastInput | undefined;

  constructor(driver: Driver) {
    this.driver = driver;
  }

  async close(): Promise<void> {
    if (this.driver.private && this.lastInput) await windDown(this.driver, this.lastInput);
    await this.lifetime.close().finally(() => this.driver.close());
  }

  /** Runs `work` for as long as the application keeps answering, and for `patienceMs` even if it does not. */
  async attend<T>(
    owner: Owner,
    patienceMs: number,
    progress: Progress,
    work: (progress: Progress) => Promise<T>,
  ): Promise<T> {
    const giveUp = new AbortController();
    const patientUntil = performance.now() + patienceMs;
    const check = (): void => {
      if (performance.now() >= patientUntil && this.driver.tree.silenceMs(owner.pid) >= SILENCE_MS) {
        giveUp.abort(notResponding(owner));
      }
    };
    // Replies that arrived while this process was busy are read before the application is judged.
    const timer = setInterval(() => setImmediate(check), SILENCE_CHECK_MS);
    try {
      return await progress.within({ signal: giveUp.signal }, work);
    } finally {
      clearInterval(timer);
    }
  }

  /** The same, with the usual patience. */
  ask<T>(owner: Owner, progress: Progress, work: (progress: Progress) => Promise<T>): Promise<T> {
    return this.attend(owner, DEFAULT_PATIENCE_MS, progress, work);
  }

  /** Pauses until an application announces a change, or for `ms`, since some changes are never announced. */
  async nextChange(ms: number, progress: Progress, pid?: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    let unsubscribe = (): void => undefined;
    try {
      await progress.race(
        new Promise<void>((resolve) => {
          timer = setTimeout(resolve, ms);
          unsubscribe = this.driver.tree.onChange((changed) => {
            if (pid !== undefined && changed !== pid) return;
            unsubscribe();
            clearTimeout(timer);
            timer = setTimeout(resolve, EVENT_BURST_MS);
          });
        }),
      );
    } finally {
      clearTimeout(timer);
      unsubscribe();
    }
  }
}
