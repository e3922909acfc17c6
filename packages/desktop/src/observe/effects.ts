import type { AppWindow, NativeWindow, UiNode } from '@terminator-kit/accessibility';
import { AutomationError, hasCode, type Progress, toAutomationError } from '@terminator-kit/core';
import { type Desktop, notResponding } from '../desktop.ts';
import { diffTrees, type TreeDiff } from './diff.ts';
import {
  AppView,
  DEFAULT_PATIENCE_MS,
  describe,
  type Element,
  findAgain,
  isInPage,
  label,
  readApp,
} from '../find/views.ts';

/** How long a change that must happen may take. */
const EXPECTED_EFFECT_MS = 2000;
const REREAD_MS = 50;
const SETTLE_LIMIT_MS = 1500;

export interface Outcome {
  /** The third possibility, `none`, is thrown as `NoEffect`. */
  effect: 'confirmed' | 'unconfirmed';
  changes: string[];
  openedWindows: string[];
  closedWindows: string[];
  /** The element as it is now, if it still exists. */
  after?: Element;
  /** The application as it is now, unless it has exited or stopped answering. */
  app?: AppView;
  warnings: string[];
}

export interface Expectation {
  /** Gives what is wrong, such as `is still unchecked`, or undefined once the effect shows. */
  unmet(element: Element, progress: Progress): string | undefined | Promise<string | undefined>;
  /** The element may vanish as part of the effect, as a menu item does. */
  mayVanish?: boolean;
}

/** What the caller asks of the watch that follows an action. */
export interface Watching {
  /** Goes on reading until the application has stopped changing, so that the changes listed are whole. */
  settle?: boolean;
  /** The caller will fail if nothing changes, so a slow change is waited for. */
  mustChange?: boolean;
}

export interface Action {
  send(progress: Progress): Promise<void>;
  /** How long the toolkit may hold the effect back after it has taken the input. */
  lagMs?: number;
  expect?: Expectation;
  /** Moving the focus is this action's purpose, and so confirms it. */
  focusCounts?: boolean;
  watching?: Watching;
}

/** Sends an action exactly once, and watches the application for what it did. */
export async function act(
  desktop: Desktop,
  element: Element,
  action: Action,
  progress: Progress,
): Promise<Outcome> {
  await describe(desktop, showing(element.app), ['value'], progress);
  const nativesBefore = desktop.driver.windows.list();
  progress.throwIfEnded();
  try {
    await desktop
      .attend(element.app.owner, DEFAULT_PATIENCE_MS, progress, action.send)
      .catch((error: unknown) => {
        // An action such as Quit may end the application before it can answer.
        if (!hasCode(error, 'WindowNotFound')) throw error;
      });
    return await watch(desktop, element, action, nativesBefore, progress);
  } catch (error) {
    throw afterDelivery(error);
  }
}

/** Marks an error so that no retry sends the action again. A refusal means that nothing was sent. */
export function afterDelivery(error: unknown): AutomationError {
  const failure = toAutomationError(error);
  failure.data.delivered ??= failure.code !== 'UnsupportedOperation';
  return failure;
}

/** Resolves once the application has taken all input sent to it, and any lag has passed. */
export async function letInputLand(
  desktop: Desktop,
  window: AppWindow,
  lagMs: number,
  progress: Progress,
): Promise<void> {
  await drain(desktop, window, progress);
  if (lagMs <= 0) return;
  await progress.sleep(lagMs);
  await drain(desktop, window, progress);
}

/** Records that what was just done to an element may have moved things in its application. */
export function noteLayoutChange(desktop: Desktop, { app }: Element): void {
  const { layoutLagMs } = desktop.driver.tree.pacing(app.owner.pid);
  if (layoutLagMs) desktop.layoutStaleUntil = performance.now() + layoutLagMs;
}

async function drain(desktop: Desktop, { node, native }: AppWindow, progress: Progress): Promise<void> {
  if (!native) return;
  try {
    await progress.within({ timeoutMs: DEFAULT_PATIENCE_MS }, (limited) =>
      desktop.driver.windows.drain(native.handle, limited),
    );
  } catch (error) {
    progress.throwIfEnded();
    throw hasCode(error, 'Timeout') ? notResponding(node.owner) : error;
  }
}

async function watch(
  desktop: Desktop,
  element: Element,
  action: Action,
  nativesBefore: NativeWindow[],
  progress: Progress,
): Promise<Outcome> {
  const { owner } = element.app;
  const { expect, watching = {} } = action;
  const compare = (app: AppView): TreeDiff =>
    diffTrees(element.app.nodes, app.nodes, (node) => isBrowserChatter(element, app, node));
  let app: AppView;
  let after: Element | undefined;
  let unmet: string | undefined;
  let confirmed: boolean;
  try {
    await letInputLand(desktop, element.window, action.lagMs ?? 0, progress);
    desktop.lastInput = { pid: owner.pid, at: performance.now() };
    noteLayoutChange(desktop, element);
    const { treeLagMs } = desktop.driver.tree.pacing(owner.pid);
    const until = performance.now() + (expect || watching.mustChange ? EXPECTED_EFFECT_MS : treeLagMs);
    for (;;) {
      const last = performance.now() >= until;
      app = await readWithValues(desktop, element.app, progress);
      const diff = compare(app);
      after = app.windows.length > 0 ? await findAgain(desktop, element, app, progress) : undefined;
      if (after) await describe(desktop, [after.node], ['value'], progress);
      if (expect)
        unmet = after ? await expect.unmet(after, progress) : expect.mayVanish ? undefined : vanished(app);
      confirmed = expect
        ? unmet === undefined
        : diff.substantial || (diff.focusMoved && action.focusCounts === true);
      if (confirmed || last || app.windows.length === 0) break;
      await desktop.nextChange(REREAD_MS, progress, owner.pid);
    }
    if (confirmed && watching.settle) app = await settle(desktop, app, progress);
  } catch (error) {
    if (expect || !hasCode(error, 'ApplicationNotResponding')) throw error;
    const warning = `The input was sent, but ${error.message}, so its effect is unknown.`;
    return { effect: 'unconfirmed', changes: [], openedWindows: [], closedWindows: [], warnings: [warning] };
  }
  const changes = compare(app).lines;
  const windows = windowChanges(desktop, element.app, app, nativesBefore);
  if (unmet !== undefined) {
    throw new AutomationError('NoEffect', `${label(element.node)} ${unmet}`, {
      hint: 'The input was sent once and is not repeated. Check the state of the application before trying again.',
      data: {
        effect: 'none',
        ui_diff: changes.slice(0, 40).join('\n'),
        opened_windows: windows.openedWindows,
      },
    });
  }
  const warnings =
    app.windows.length === 0 ? [`${owner.processName} (pid ${owner.pid}) has no window left.`] : [];
  return { effect: confirmed ? 'confirmed' : 'unconfirmed', changes, ...windows, after, app, warnings };
}

/** Around a page, a browser shows the address of the link under the pointer, and each tab's use of memory. */
function isBrowserChatter(subject: Element, now: AppView, node: UiNode): boolean {
  const chatty = ['Text', 'StatusBar', 'TabItem'].includes(node.role);
  return chatty && isInPage(subject) && ![subject.app, now].some((app) => isInPage({ node, app }));
}

function vanished({ windows, owner }: AppView): string {
  return windows.length > 0
    ? 'went away before its new state could be read'
    : `could not be read back: ${owner.processName} (pid ${owner.pid}) has closed`;
}

/** Reads until two readings in a row agree. An application that never rests is taken as it is. */
export async function settle(desktop: Desktop, first: AppView, progress: Progress): Promise<AppView> {
  const until = performance.now() + SETTLE_LIMIT_MS;
  for (let app = first; ;) {
    await desktop.nextChange(REREAD_MS, progress, app.owner.pid);
    const next = await readWithValues(desktop, app, progress);
    if (!diffTrees(app.nodes, next.nodes).substantial || performance.now() >= until) return next;
    app = next;
  }
}

/** An application that has exited reads as one with no windows. */
async function readWithValues(
  desktop: Desktop,
  { owner, narrowedTo }: AppView,
  progress: Progress,
): Promise<AppView> {
  try {
    const app = await readApp(desktop, owner, DEFAULT_PATIENCE_MS, progress, narrowedTo);
    await describe(desktop, showing(app), ['value'], progress);
    return app;
  } catch (error) {
    if (!hasCode(error, 'WindowNotFound')) throw error;
    return new AppView(owner, []);
  }
}

function showing(app: AppView): UiNode[] {
  return app.nodes.filter(({ visible }) => visible);
}

function windowChanges(
  desktop: Desktop,
  before: AppView,
  after: AppView,
  nativesBefore: readonly NativeWindow[],
): Pick<Outcome, 'openedWindows' | 'closedWindows'> {
  const onlyIn = (one: AppView, other: AppView): string[] =>
    one.windows
      .filter(
        ({ node, native }) =>
          node.role === 'Window' && !native?.popup && !other.roots.some(({ ref }) => ref === node.ref),
      )
      .map(({ node }) => node.name || (node.dialog ? 'a dialog with no title' : 'a window with no title'));
  // A file chooser may belong to another process, such as a portal.
  const known = new Set(
    [...nativesBefore, ...after.windows.flatMap(({ native }) => native ?? [])].map(({ handle }) => handle),
  );
  const foreign = desktop.driver.windows
    .list()
    .filter(({ handle, popup, pid }) => !popup && !known.has(handle) && pid !== after.owner.pid);
  return {
    openedWindows: [...onlyIn(after, before), ...foreign.map(({ title }) => title)],
    closedWindows: onlyIn(before, after),
  };
}
