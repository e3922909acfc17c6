import type { Progress } from '@terminator-kit/core';
import { isAlive, tryLock } from '@terminator-kit/process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The folder in which a browser keeps its cookies and logins, and how that kind of browser is started on it. */
export abstract class Profile {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** The running browser that holds it. */
  abstract holder(): number | undefined;

  /** Where the holder can be reached, once it can. */
  abstract endpoint(): string | undefined;

  /** Readies a claimed folder for a new browser, and gives that browser's switches. */
  abstract prepare(): string[];

  /** Does what is left to do between a browser's start and its `endpoint`. Called until there is one. */
  greet?(progress: Progress): Promise<void>;

  /**
   * Takes a free profile, to start a browser on it; call the result once it has started. Without
   * this, the loser of two simultaneous starts would open its window on the winner's display.
   */
  claim(): (() => void) | undefined {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const lock = tryLock(join(this.folder, 'TerminatorStarting'));
    if (!lock || this.holder() !== undefined) return void lock?.release();
    return lock.release;
  }

  /** After a crash, the number in a lock may be another program's. */
  protected isHeldBy(pid: number): boolean {
    const commandLine = `/proc/${pid}/cmdline`;
    return (
      isAlive({ pid }) &&
      (!existsSync(commandLine) || readFileSync(commandLine, 'utf8').includes(this.folder))
    );
  }

  /** The lines of a file that a running browser has in the folder. */
  protected linesOf(name: string): string[] {
    const file = join(this.folder, name);
    return existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
  }
}
