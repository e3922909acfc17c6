import { AutomationError, Progress } from '@terminator-kit/core';
import { isGroupRunning } from '@terminator-kit/process';
import { type Brand, brandOf, findBrowser, type InstalledBrowser, installedBrowsers } from './installed.ts';
import { profilesOf } from './profiles/places.ts';
import type { Profile } from './profiles/profile.ts';
import { isBidi, withLink } from './protocols/connect.ts';

const START_MS = 60_000;
const CLOSE_MS = 10_000;
const POLL_MS = 25;

/** The desktop that browsers appear on. */
export interface BrowserHost {
  /** The environment of programs on that desktop, which holds our settings too. */
  environment: NodeJS.ProcessEnv;
  /** Starts a program there, with its accessibility switched on. */
  launch(
    executable: string,
    args: readonly string[],
    progress: Progress,
  ): Promise<{ exit(): number | string | undefined; stderr(): string }>;
  /** Whether the process is on that desktop, and not on another display. */
  owns(pid: number, progress: Progress): Promise<boolean>;
}

/** A browser that we can connect to. */
export interface RunningBrowser {
  endpoint: string;
  pid: number;
  /** Unknown for a browser that the user started. */
  profile?: Profile;
}

/** The browser at `TERMINATOR_BROWSER_URL`, else those on this desktop that we started, in any run. */
export async function runningBrowsers(
  host: BrowserHost,
  progress: Progress,
  only?: Brand,
): Promise<RunningBrowser[]> {
  const { environment } = host;
  const { TERMINATOR_BROWSER_URL: address } = environment;
  if (address && (only !== 'firefox' || isBidi(address))) return [await attach(address, progress)];
  const found: RunningBrowser[] = [];
  const installed = installedBrowsers(environment).filter(({ brand }) => brand === (only ?? brand));
  for (const profile of installed.flatMap((browser) => profilesOf(environment, browser))) {
    const pid = profile.holder();
    const endpoint = pid === undefined ? undefined : profile.endpoint();
    if (pid !== undefined && endpoint && (await host.owns(pid, progress)))
      found.push({ endpoint, pid, profile });
  }
  return found;
}

/** A running browser or a new one; undefined when none that we can drive is installed. */
export async function ensureBrowser(
  host: BrowserHost,
  preferred: Brand | undefined,
  progress: Progress,
): Promise<{ browser: RunningBrowser; started: boolean; warnings: string[] } | undefined> {
  const installed = findBrowser(host.environment, preferred);
  const [running] = await runningBrowsers(host, progress, preferred && (installed?.brand ?? preferred));
  if (running) return { browser: running, started: false, warnings: [] };
  if (!installed) return undefined;
  const profiles = profilesOf(host.environment, installed);
  for (const profile of profiles) {
    const release = profile.claim();
    if (!release) continue;
    try {
      const browser = await progress.within(
        { timeoutMs: START_MS, what: `Starting ${installed.executable}` },
        (part) => start(host, installed, profile, part),
      );
      const spare = `Another browser holds ${profiles[0]?.folder}, so this one uses ${profile.folder}, with logins of its own.`;
      return { browser, started: true, warnings: profile === profiles[0] ? [] : [spare] };
    } finally {
      release();
    }
  }
  throw new AutomationError('Conflict', `All ${profiles.length} browser profiles are in use`, {
    hint: 'Set TERMINATOR_BROWSER_PROFILE to a folder for this run.',
  });
}

/** Asks the browser to quit, and waits: one that is killed loses its latest cookies. */
export async function closeBrowser({ endpoint, pid, profile }: RunningBrowser): Promise<void> {
  if (profile?.holder() === undefined) return;
  await Progress.run({ timeoutMs: CLOSE_MS, what: 'Closing the browser' }, async (progress) => {
    // The browser may hang up before it answers.
    await withLink(endpoint, progress, (link) => progress.race(link.quit().catch(() => undefined)));
    // It lets go of the profile before its network process has written the cookies.
    await progress.poll(POLL_MS, () => profile.holder() === undefined && !isGroupRunning(pid));
  });
}

async function attach(endpoint: string, progress: Progress): Promise<RunningBrowser> {
  return { endpoint, pid: await withLink(endpoint, progress, (link) => progress.race(link.pid())) };
}

async function start(
  host: BrowserHost,
  browser: InstalledBrowser,
  profile: Profile,
  progress: Progress,
): Promise<RunningBrowser> {
  const { executable } = browser;
  const launched = await host.launch(
    executable,
    [...profile.prepare(), ...userFlags(host.environment, browser), 'about:blank'],
    progress,
  );
  return progress.poll(POLL_MS, async () => {
    if (!profile.endpoint()) await profile.greet?.(progress);
    const [pid, endpoint, exit] = [profile.holder(), profile.endpoint(), launched.exit()];
    if (pid !== undefined && endpoint) return { endpoint, pid, profile };
    if (exit === undefined) return undefined;
    throw new AutomationError(
      'LaunchFailed',
      `${executable} ended (${exit}) before it was ready\n${launched.stderr()}`.trim(),
    );
  });
}

function userFlags(environment: NodeJS.ProcessEnv, { brand }: InstalledBrowser): string[] {
  const { TERMINATOR_BROWSER: chosen = '', TERMINATOR_BROWSER_ARGS: flags = '' } = environment;
  // Firefox would open the value of one of Chromium's switches as a page.
  if (brand === 'firefox' && brandOf(chosen) !== brand) return [];
  return flags
    .split(/\s+(?=--)/)
    .map((flag) => flag.trim())
    .filter(Boolean);
}
