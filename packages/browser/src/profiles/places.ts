import { dataDirectory } from '@terminator-kit/core';
import { shellScriptIn } from '@terminator-kit/process';
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import type { InstalledBrowser } from '../installed.ts';
import { ChromiumProfile } from './chromium.ts';
import { FirefoxProfile } from './firefox.ts';
import type { Profile } from './profile.ts';

/** A browser holds its profile alone, so each display that runs one at the same time needs its own. */
const MOST_PROFILES = 32;

/** A browser's profile, and then its spares. */
export function profilesOf(env: NodeJS.ProcessEnv, { brand, executable }: InstalledBrowser): Profile[] {
  const snap = snapOf(executable);
  // A snap may not enter the hidden folders of the home.
  const data = snap ? join(env.HOME ?? homedir(), 'snap', snap, 'common') : dataDirectory(env);
  const first = resolve(env.TERMINATOR_BROWSER_PROFILE || join(data, 'terminator', 'browser', brand));
  const Kind = brand === 'firefox' ? FirefoxProfile : ChromiumProfile;
  return Array.from(
    { length: MOST_PROFILES },
    (_, index) => new Kind(index === 0 ? first : `${first}-${index + 1}`),
  );
}

/** A snap's command is a link to `snap` itself. Ubuntu also has short scripts in `/usr/bin` that run one. */
function snapOf(executable: string): string | undefined {
  const real = realpathSync(executable);
  if (basename(real) === 'snap') return basename(executable).split('.')[0];
  return /^\s*exec\s+\S*\/snap\/bin\/([\w-]+)/m.exec(shellScriptIn(real))?.[1];
}
