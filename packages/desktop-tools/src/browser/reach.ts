import type { NativeWindow } from '@terminator-kit/accessibility';
import {
  brandOf,
  type BrowserHost,
  isBidi,
  type RunningBrowser,
  runningBrowsers,
  type Tab,
  unreachable,
  withActiveTab,
} from '@terminator-kit/browser';
import { type AutomationError, hasCode, type Progress, type ToolCall } from '@terminator-kit/core';
import {
  accessibleOwners,
  type Desktop,
  type Element,
  locate,
  ownersNamed,
  ownersWithWindows,
  type Target,
} from '@terminator-kit/desktop';
import type { SharedArguments } from '../ui/fields.ts';
import { toTarget } from '../ui/target.ts';

const BROWSER_PROCESS = /chrom|firefox|edge|brave|opera|vivaldi|safari|epiphany/i;

/** A browser that scripts can reach, and the window of it that is meant, if it has one on this desktop. */
export interface BrowserWindow {
  browser: RunningBrowser;
  window: NativeWindow | undefined;
}

export function isBrowserProcess(name: string): boolean {
  return BROWSER_PROCESS.test(name);
}

export function browserHost(desktop: Desktop): BrowserHost {
  const { launcher } = desktop.driver;
  return {
    environment: launcher.environment(),
    launch: (executable, args, progress) => launcher.launch(executable, args, progress),
    owns: (pid, progress) => isOnDesktop(desktop, pid, progress),
  };
}

export async function isOnDesktop(desktop: Desktop, pid: number, progress: Progress): Promise<boolean> {
  return (
    frontWindowOf(desktop, pid) !== undefined ||
    (await accessibleOwners(desktop, progress)).some((owner) => owner.pid === pid)
  );
}

export function frontWindowOf(desktop: Desktop, pid: number): NativeWindow | undefined {
  return desktop.driver.windows.list().find((window) => window.pid === pid && !window.popup);
}

export function inFrontTab<T>(
  { browser, window }: BrowserWindow,
  progress: Progress,
  work: (tab: Tab) => Promise<T>,
): Promise<T> {
  return withActiveTab(browser, window, progress, work);
}

/** The browser behind an element's window, if scripts can reach it. */
export async function browserOf(
  desktop: Desktop,
  { app, window }: Element,
  progress: Progress,
): Promise<BrowserWindow | undefined> {
  if (!isBrowserProcess(app.owner.processName)) return undefined;
  const browser = (await runningBrowsers(browserHost(desktop), progress)).find(
    ({ pid }) => pid === app.owner.pid,
  );
  return browser && { browser, window: window.native };
}

export async function requireBrowserOf(
  desktop: Desktop,
  element: Element,
  progress: Progress,
): Promise<BrowserWindow> {
  const found = await browserOf(desktop, element, progress);
  if (found) return found;
  const { processName, pid } = element.app.owner;
  throw unreachable(`${processName} (pid ${pid}) is not a browser that scripts can reach`);
}

/** The browser window that a call's target arguments mean. No other kind of window is considered. */
export async function chooseBrowser(
  desktop: Desktop,
  args: SharedArguments,
  call: Pick<ToolCall, 'run' | 'connection' | 'progress'>,
): Promise<BrowserWindow> {
  const { progress } = call;
  const target = toTarget({ ...args, process: undefined }, call);
  if (target.within) return requireBrowserOf(desktop, await locate(desktop, target, {}, progress), progress);

  const stacking = desktop.driver.windows.list().map(({ pid }) => pid);
  const browsers = named(desktop, await runningBrowsers(browserHost(desktop), progress), args).sort(
    (a, b) => stacking.indexOf(a.pid) - stacking.indexOf(b.pid),
  );
  const [front] = browsers;
  if (!front) throw noBrowser(desktop, args);
  const selects = args.selector?.trim() || args.window_selector?.trim() || args.index;
  // A browser reached by its address may be headless, or on another display.
  if (!selects || !(await isOnDesktop(desktop, front.pid, progress)))
    return { browser: front, window: frontWindowOf(desktop, front.pid) };
  return firstWithMatch(desktop, browsers, target, progress);
}

/** A file that names Chrome gets the Chromium that `navigate_browser` started in its place. */
function named(
  desktop: Desktop,
  browsers: RunningBrowser[],
  { process, pid }: SharedArguments,
): RunningBrowser[] {
  const candidates = browsers.filter((browser) => pid === undefined || browser.pid === pid);
  if (!process?.trim()) return candidates;
  const owners = ownersNamed(process, ownersWithWindows(desktop));
  const exact = candidates.filter((browser) => owners.some((owner) => owner.pid === browser.pid));
  const brand = brandOf(process);
  if (exact.length > 0 || owners.length > 0 || !brand) return exact;
  return candidates.filter(({ endpoint }) => brand !== 'firefox' || isBidi(endpoint));
}

async function firstWithMatch(
  desktop: Desktop,
  browsers: readonly RunningBrowser[],
  target: Target,
  progress: Progress,
): Promise<BrowserWindow> {
  let miss: unknown;
  // A quick look at each comes first, so that a match in the second does not wait out the first's timeout.
  for (const timeoutMs of browsers.length > 1 ? [0, target.timeoutMs] : [target.timeoutMs]) {
    for (const browser of browsers) {
      try {
        const { window } = await locate(desktop, { ...target, pid: browser.pid, timeoutMs }, {}, progress);
        return { browser, window: window.native };
      } catch (error) {
        if (!hasCode(error, 'ElementNotFound', 'WindowNotFound')) throw error;
        miss = error;
      }
    }
  }
  throw miss;
}

function noBrowser(desktop: Desktop, { process }: SharedArguments): AutomationError {
  const owners = ownersWithWindows(desktop);
  const [closed] = process?.trim()
    ? ownersNamed(process, owners)
    : owners.filter(({ processName }) => isBrowserProcess(processName));
  if (closed)
    return unreachable(`${closed.processName} (pid ${closed.pid}) is not a browser that scripts can reach`);
  return unreachable(process?.trim() ? `No browser named "${process}" is open` : 'No browser is open');
}
