import { dataDirectory } from '@terminator-kit/core';
import { isAlive, tryLock } from '@terminator-kit/process';
import { integerFrom, WIN, win } from '@terminator-kit/win32';
import { existsSync, mkdirSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import type { Brand } from './installed.ts';

/** A browser holds its profile alone, so each display that runs one at the same time needs its own. */
const MOST_PROFILES = 32;

/** A browser's user data folder, which keeps its cookies and logins. */
export class Profile {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** The profile for `brand`, and then its spares. */
  static all(env: NodeJS.ProcessEnv, brand: Brand): Profile[] {
    const first = resolve(
      env.TERMINATOR_BROWSER_PROFILE || join(dataDirectory(env), 'terminator', 'browser', brand),
    );
    return Array.from(
      { length: MOST_PROFILES },
      (_, index) => new Profile(index === 0 ? first : `${first}-${index + 1}`),
    );
  }

  /** The running browser that holds it. Chromium links `SingletonLock` to `<host>-<pid>`. */
  holder(): number | undefined {
    if (process.platform === 'win32') return holderOnWindows(this.folder);
    try {
      const [, host, pid] = /^(.*)-(\d+)$/.exec(readlinkSync(join(this.folder, 'SingletonLock'))) ?? [];
      if (host !== hostname() || !isAlive({ pid: Number(pid) })) return undefined;
      // After a crash the number may be another program's.
      const commandLine = `/proc/${pid}/cmdline`;
      return !existsSync(commandLine) || readFileSync(commandLine, 'utf8').includes(this.folder)
        ? Number(pid)
        : undefined;
    } catch {
      return undefined;
    }
  }

  /** The holder's DevTools address, once it listens. */
  endpoint(): string | undefined {
    if (!existsSync(this.#portFile)) return undefined;
    const [port, path] = readFileSync(this.#portFile, 'utf8').split('\n');
    return path ? `ws://127.0.0.1:${port}${path}` : undefined;
  }

  /**
   * Takes a free profile, to start a browser on it; call the result once it has started. Without
   * this, the loser of two simultaneous starts would open its window on the winner's display.
   */
  claim(): (() => void) | undefined {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const lock = tryLock(join(this.folder, 'TerminatorStarting'));
    if (!lock || this.holder() !== undefined) return void lock?.release();
    rmSync(this.#portFile, { force: true });
    return lock.release;
  }

  get #portFile(): string {
    return join(this.folder, 'DevToolsActivePort');
  }
}

/** There Chromium keeps a message-only window, whose title is the folder. */
function holderOnWindows(folder: string): number | undefined {
  const window = win.FindWindowExW(WIN.HWND_MESSAGE, 0, null, folder);
  return window ? integerFrom((out) => win.GetWindowThreadProcessId(window, out)) : undefined;
}
