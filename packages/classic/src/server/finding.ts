import { AutomationError } from '@terminator-kit/core';
import {
  AppView,
  type Element as LiveElement,
  focusedIn,
  listApplications,
  locate,
  verify,
} from '@terminator-kit/desktop';
import { isBrowserProcess } from '@terminator-kit/desktop-tools';
import { filterByProcess, joinSelectors, quoteIfNeeded } from '@terminator-kit/selector';
import type { Desktop } from '../api.ts';
import type { Context, Served } from './context.ts';
import { requireElement, selectorText, waitFor } from './locator-methods.ts';
import { RemoteElement, RemoteLocator } from './remote.ts';

const WINDOW_MS = 3000;
const VERIFY_MS = 2000;

/** Every application's real windows, front first and without their contents. */
async function allWindows(context: Context): Promise<LiveElement[]> {
  const entries = await listApplications(await context.desktop(), context.progress);
  return entries.flatMap(({ owner, windows }) => {
    const app = new AppView(owner, windows);
    return windows.filter(({ native }) => !native?.popup).map(({ node }) => app.element(node));
  });
}

export async function applications(context: Context): Promise<RemoteElement[]> {
  const windows = await allWindows(context);
  return windows
    .filter(({ app }, at) => app !== windows[at - 1]?.app)
    .map((window) => RemoteElement.of(window, true));
}

/** By process name, or else by part of a window's title, as Terminator allows. */
async function windowsNamed(context: Context, name: string): Promise<LiveElement[]> {
  const windows = await allWindows(context);
  const byProcess = filterByProcess(
    String(name),
    windows.map((window) => ({ window, owner: window.app.owner })),
  );
  return byProcess.length > 0
    ? byProcess.map(({ window }) => window)
    : windows.filter((window) => hasTitle(window, name));
}

function hasTitle({ node }: LiveElement, part: string): boolean {
  return node.name.toLowerCase().includes(String(part).toLowerCase());
}

export async function applicationNamed(context: Context, name: string): Promise<RemoteElement> {
  const [window] = await windowsNamed(context, name);
  // A search says whether the application is absent, frozen or not accessible, and waits for one that is starting.
  return window
    ? RemoteElement.of(window, true)
    : applicationOf(context, { selector: `process:${quoteIfNeeded(name)}` });
}

export async function applicationOf(
  context: Context,
  which: { pid?: number; selector?: string },
): Promise<RemoteElement> {
  return RemoteElement.of(await frontWindow(context, which), true);
}

async function frontWindow(
  context: Context,
  { pid, selector }: { pid?: number; selector?: string } = {},
): Promise<LiveElement> {
  const target = { selectors: selector ? [selector] : [], pid, timeoutMs: WINDOW_MS };
  return locate(await context.desktop(), target, {}, context.progress);
}

export async function browserWindow(context: Context, title = ''): Promise<RemoteElement> {
  const window = (await allWindows(context)).find(
    (one) => isBrowserProcess(one.app.owner.processName) && hasTitle(one, title),
  );
  if (window) return RemoteElement.of(window);
  throw new AutomationError(
    'WindowNotFound',
    title ? `No browser window has "${title}" in its title` : 'No browser window is open',
  );
}

export const findingMethods = {
  locator: (_, selector) => new RemoteLocator({ selector: selectorText(selector) }),
  locatorForProcess: (_, process, selector, window) =>
    new RemoteLocator({
      selector: joinSelectors(`process:${quoteIfNeeded(String(process))}`, window, selectorText(selector)),
    }),
  root: () => new RemoteElement({}),
  async focusedElement(context) {
    const window = await frontWindow(context);
    return RemoteElement.of({ ...window, node: focusedIn(window.node) ?? window.node });
  },
  application: applicationNamed,
  applications,
  getCurrentWindow: async (context) => RemoteElement.of(await frontWindow(context)),
  getCurrentApplication: (context) => applicationOf(context, {}),
  getCurrentBrowserWindow: (context) => browserWindow(context),
  windowsForApplication: async (context, name) =>
    (await windowsNamed(context, name)).map((window) => RemoteElement.of(window)),

  async verifyElementExists(context, scope, selector, timeoutMs = VERIFY_MS) {
    const exists = selectorText(selector);
    await verify(
      await context.desktop(),
      requireElement(scope).scope,
      { exists, timeoutMs },
      context.progress,
    );
    return waitFor(
      context,
      new RemoteLocator({ selector: exists, within: scope.state }),
      'exists',
      timeoutMs,
    );
  },
  async verifyElementNotExists(context, scope, selector, timeoutMs = VERIFY_MS) {
    const wanted = { notExists: selectorText(selector), timeoutMs };
    await verify(await context.desktop(), requireElement(scope).scope, wanted, context.progress);
  },
} satisfies Partial<Served<Desktop>>;
