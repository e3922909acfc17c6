import { type Progress, readTextFile, replaceFile, writeAtomically } from '@terminator-kit/core';
import { existsSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { withLink } from '../protocols/connect.ts';
import { Profile } from './profile.ts';

/** Firefox writes this once it listens. */
const SERVER_FILE = 'WebDriverBiDiServer.json';
/** The address and the pid of a browser that has finished starting. It means nothing once that browser has gone. */
const READY_FILE = 'TerminatorReady';
const FIRST_WINDOW_MS = 60_000;

const PREFERENCES = {
  // With its port open, Firefox would take settings meant for test suites: a faked focus, no Safe Browsing.
  'remote.prefs.recommended': false,
  // These would open in front of the page.
  'browser.aboutwelcome.enabled': false,
  'browser.preonboarding.enabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'browser.sessionstore.resume_from_crash': false,
  'browser.download.alwaysOpenPanel': false,
  'browser.translations.automaticallyPopup': false,
  'termsofuse.bypassNotification': true,
  // With its notice not shown, nothing may be sent.
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.usage.uploadEnabled': false,
};

export class FirefoxProfile extends Profile {
  /** On Linux, Firefox links `lock` to `<address>:+<pid>`. Elsewhere its lock names nobody. */
  holder(): number | undefined {
    try {
      const named =
        process.platform === 'linux'
          ? /\d+$/.exec(readlinkSync(join(this.folder, 'lock')))?.[0]
          : this.linesOf(READY_FILE)[1];
      return this.isHeldBy(Number(named)) ? Number(named) : undefined;
    } catch {
      return undefined;
    }
  }

  endpoint(): string | undefined {
    const [endpoint, pid] = this.linesOf(READY_FILE);
    return Number(pid) === this.holder() ? endpoint : undefined;
  }

  prepare(): string[] {
    for (const name of [SERVER_FILE, READY_FILE]) rmSync(join(this.folder, name), { force: true });
    this.#addPreferences();
    return [
      '--profile',
      this.folder,
      '--no-remote',
      '--remote-debugging-port=0',
      // There the program that we start is a launcher, which would end at once.
      ...(process.platform === 'win32' ? ['--wait-for-browser'] : []),
    ];
  }

  override async greet(progress: Progress): Promise<void> {
    const port = /"ws_port":\s*(\d+)\D/.exec(this.linesOf(SERVER_FILE).join('\n'))?.[1];
    if (!port) return;
    const endpoint = `ws://127.0.0.1:${port}/session`;
    // It answers once its first window is up.
    const pid = await withLink(endpoint, progress, (link) => link.pid(), FIRST_WINDOW_MS);
    writeAtomically(join(this.folder, READY_FILE), `${endpoint}\n${pid}`);
  }

  /** What the file already sets is left as it is. */
  #addPreferences(): void {
    const file = join(this.folder, 'user.js');
    const own = existsSync(file) ? readTextFile(file) : '';
    const added = Object.entries(PREFERENCES)
      .map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`)
      .filter((line) => !own.includes(line.trim()));
    // The last line that sets a name counts.
    if (added.length > 0) replaceFile(file, added.join('') + own);
  }
}
