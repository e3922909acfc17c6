import {
  brandOf,
  closeBrowser,
  ensureBrowser,
  navigate,
  type RunningBrowser,
  runningBrowsers,
  toUrl,
  type Visit,
} from '@terminator-kit/browser';
import { describeError, hasCode, objectSchema, type Progress, withTraits } from '@terminator-kit/core';
import {
  commandWindow,
  type Desktop,
  type Element,
  LAUNCH_TIMEOUT_MS,
  launchAndWait,
  locate,
  type Objection,
  openApplication,
  summarize,
  withInputLock,
} from '@terminator-kit/desktop';
import { defineTool, openedPids } from '../ui/context.ts';
import { diffFields, rewriteShared, verifyFields, windowFields } from '../ui/fields.ts';
import { finishReply } from '../ui/replies.ts';
import { arrangeWindow } from '../ui/window-care.ts';
import { firefoxOnDesktop, visitByAddressBar } from './address-bar.ts';
import { browserHost, frontWindowOf, isOnDesktop } from './reach.ts';

/** How long the accessibility tree may trail a page that has loaded. */
const TREE_MS = 15_000;
/** After this long, any page will do: a script may have changed the title since it was read. */
const SAME_TITLE_MS = 1500;

interface Arrival extends Partial<Omit<Visit, 'warnings'>> {
  window: Element | undefined;
  warnings: string[];
}

export const navigateBrowser = defineTool({
  name: 'navigate_browser',
  description: 'Open a URL, starting a browser if needed, and return once the page has loaded.',
  effect: 'execute',
  input: objectSchema(
    {
      url: withTraits({ kind: 'path', variables: 'parts' }, { type: 'string', minLength: 1 }),
      process: withTraits(
        { logged: true },
        { type: 'string', description: 'The browser, such as chromium, msedge or firefox.' },
      ),
      new_tab: { type: 'boolean', default: false, description: 'Keep the page that an earlier call opened.' },
      timeout_ms: withTraits(
        { logged: true },
        {
          type: 'integer',
          minimum: 1,
          default: LAUNCH_TIMEOUT_MS,
          description: 'How long the page may take.',
        },
      ),
      ...verifyFields,
      ...diffFields,
      ...windowFields,
    },
    ['url'],
  ),
  listedArguments: ['url', 'process', 'new_tab', 'include_tree_after_action'],
  rewrite: ({ browser, ...args }) =>
    rewriteShared(browser === undefined ? args : { process: browser, ...args }),
  async run(args, call) {
    const url = toUrl(args.url);
    const { progress } = call;
    const desktop = await call.desktop(progress);
    const name = args.process?.trim().replace(/^default$/i, '');
    const { window, ...visit } = await withInputLock(desktop, progress, async () => {
      const arrival =
        (await visitInOpenFirefox(desktop, url, name, args.timeout_ms, progress)) ??
        (await visitByProtocol(desktop, url, name, args.new_tab, args.timeout_ms, progress)) ??
        (await visitElsewhere(desktop, url, name, args.timeout_ms, progress));
      if (arrival.window) await arrangeWindow(desktop, arrival.window.window, args, call.run, progress);
      return arrival;
    });
    if (window) openedPids(call.run).unshift(window.app.owner.pid);
    const data = {
      url: visit.url ?? url,
      title: visit.title,
      http_status: visit.httpStatus,
      process: window?.app.owner.processName ?? name,
      effect: visit.tabId ? 'confirmed' : 'unconfirmed',
      element: window ? await summarize(desktop, window, progress) : null,
      warnings: visit.warnings.length > 0 ? visit.warnings : undefined,
    };
    return finishReply(desktop, window, data, args, call);
  },
});

function ownTabs(): Set<string> {
  return new Set();
}

/** Undefined unless Firefox is named, and the only one that is open was not started for scripts. */
async function visitInOpenFirefox(
  desktop: Desktop,
  url: string,
  name: string | undefined,
  timeoutMs: number,
  progress: Progress,
): Promise<Arrival | undefined> {
  if (!name || brandOf(name) !== 'firefox') return undefined;
  const pid = await firefoxOnDesktop(desktop, progress);
  if (!pid || (await runningBrowsers(browserHost(desktop), progress, 'firefox')).length > 0) return undefined;
  const warning =
    'The URL was entered in the Firefox that was open, which cannot be asked how the server answered, and runs no scripts. One that navigate_browser starts can and does.';
  return { window: await visitByAddressBar(desktop, pid, url, timeoutMs, progress), warnings: [warning] };
}

/** Undefined when a browser is named that scripts cannot reach, or none that they can is installed. */
async function visitByProtocol(
  desktop: Desktop,
  url: string,
  name: string | undefined,
  newTab: boolean,
  timeoutMs: number,
  progress: Progress,
): Promise<Arrival | undefined> {
  const brand = name ? brandOf(name) : undefined;
  const ensured = name && !brand ? undefined : await ensureBrowser(browserHost(desktop), brand, progress);
  if (!ensured) return undefined;
  const { browser, started } = ensured;
  // One that will not close in time is ended with the display, as every other application is.
  if (started && desktop.driver.private)
    desktop.lifetime.defer(() => closeBrowser(browser).catch(() => undefined));
  const tabs = desktop.lifetime.use(ownTabs);
  const placing = {
    reusable: newTab ? new Set<string>() : tabs,
    window: frontWindowOf(desktop, browser.pid),
  };
  const visit = await progress.within({ timeoutMs, what: `Loading ${url}` }, (limited) =>
    navigate(browser, url, placing, limited),
  );
  tabs.add(visit.tabId);
  const shown = await showPage(desktop, browser, visit, progress);
  return {
    ...visit,
    window: shown.window,
    warnings: [...ensured.warnings, ...visit.warnings, ...shown.warnings],
  };
}

/** Waits until selectors can see the page, and raises its window. */
async function showPage(
  desktop: Desktop,
  { pid, profile }: RunningBrowser,
  { title }: Visit,
  progress: Progress,
): Promise<Arrival> {
  if (!profile && !(await isOnDesktop(desktop, pid, progress)))
    return {
      window: undefined,
      warnings: ['The browser has no window on this desktop, so only scripts can reach the page.'],
    };
  const started = performance.now();
  const check = ({ node }: Element): Objection | undefined =>
    !title || node.name === title || performance.now() - started > SAME_TITLE_MS
      ? undefined
      : { code: 'Timeout', reason: 'is still the page before' };
  try {
    const target = {
      selectors: ['role:Document && visible:true'],
      pid,
      timeoutMs: profile ? TREE_MS : SAME_TITLE_MS * 2,
    };
    const { app, window } = await locate(desktop, target, { check }, progress);
    if (window.native && !window.native.active) await commandWindow(desktop, window, 'activate', progress);
    return { window: app.element(window.node), warnings: [] };
  } catch (error) {
    if (!hasCode(error, 'ElementNotFound', 'UnsupportedOperation', 'WindowNotFound')) throw error;
    return {
      window: undefined,
      warnings: [`The page loaded, but selectors cannot see it. ${describeError(error)}`],
    };
  }
}

async function visitElsewhere(
  desktop: Desktop,
  url: string,
  name: string | undefined,
  timeoutMs: number,
  progress: Progress,
): Promise<Arrival> {
  const window =
    name && [undefined, 'firefox'].includes(brandOf(name))
      ? await openApplication(desktop, name.toLowerCase(), [url], timeoutMs, progress)
      : await launchAndWait(
          desktop,
          'the default browser',
          (limited) => desktop.driver.launcher.open(url, limited),
          timeoutMs,
          progress,
        );
  const warning = `${window.app.owner.processName} was given the URL, but cannot be asked whether the page loaded, and runs no scripts. Chromium and Firefox can and do.`;
  return { window, warnings: [warning] };
}
