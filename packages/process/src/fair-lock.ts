import type { Progress } from '@terminator-kit/core';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { holdersOf, type Kinship, type Lock, RETRY_MS, tryLock } from './lock.ts';

/** A lock that is taken often and held long, so that one who has just had it must let those who wait go first. */
export class FairLock {
  readonly #path: string;
  readonly #kinship: Kinship;

  constructor(path: string, kinship: Kinship) {
    this.#path = path;
    this.#kinship = kinship;
  }

  holders(): number[] {
    return holdersOf(this.#path).map(({ pid }) => pid);
  }

  /** Waits for the lock, or until `needless` says that it is no longer wanted. */
  async take(progress: Progress, needless: () => boolean = () => false): Promise<Lock> {
    const wanted = `${this.#path}.wanted`;
    if (existsSync(wanted)) await progress.sleep(3 * RETRY_MS);
    try {
      return await progress.poll(RETRY_MS, () => {
        const lock = needless() ? { release() {} } : tryLock(this.#path, this.#kinship);
        // Made only if it is absent, so that no link is followed.
        if (!lock && !existsSync(wanted)) tryToCreate(wanted);
        return lock;
      });
    } finally {
      rmSync(wanted, { force: true });
    }
  }
}

function tryToCreate(path: string): void {
  try {
    writeFileSync(path, '', { flag: 'wx' });
  } catch {
    // Another who waits has made it.
  }
}
