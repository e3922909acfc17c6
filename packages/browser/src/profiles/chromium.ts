import { integerFrom, WIN, win } from '@terminator-kit/win32';
import { readlinkSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { Profile } from './profile.ts';

const PORT_FILE = 'DevToolsActivePort';

export class ChromiumProfile extends Profile {
  /** Chromium links `SingletonLock` to `<host>-<pid>`. */
  holder(): number | undefined {
    if (process.platform === 'win32') return holderOnWindows(this.folder);
    try {
      const [, host, pid] = /^(.*)-(\d+)$/.exec(readlinkSync(join(this.folder, 'SingletonLock'))) ?? [];
      return host === hostname() && this.isHeldBy(Number(pid)) ? Number(pid) : undefined;
    } catch {
      return undefined;
    }
  }

  endpoint(): string | undefined {
    const [port, path] = this.linesOf(PORT_FILE);
    return path ? `ws://127.0.0.1:${port}${path}` : undefined;
  }

  prepare(): string[] {
    rmSync(join(this.folder, PORT_FILE), { force: true });
    return [
      `--user-data-dir=${this.folder}`,
      '--remote-debugging-port=0',
      '--force-renderer-accessibility',
      '--no-first-run',
      '--no-default-browser-check',
      '--hide-crash-restore-bubble',
      // A keyring asks to be unlocked, and a private display has none: the profile must open on both.
      '--password-store=basic',
      // Chromium refuses to run as root with its sandbox on.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ];
  }
}

/** There Chromium keeps a message-only window, whose title is the folder. */
function holderOnWindows(folder: string): number | undefined {
  const window = win.FindWindowExW(WIN.HWND_MESSAGE, 0, null, folder);
  return window ? integerFrom((out) => win.GetWindowThreadProcessId(window, out)) : undefined;
}
