import type { NativeWindow, UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { describe, findAgain } from '../find/reading.ts';
import { type AppView, type Element, isInPage, label } from '../find/views.ts';
import { diffTrees, type TreeDiff } from './diff.ts';
import type { Expectation, Outcome, Watching } from './outcome.ts';
import { readShownValues, readWithValues, REREAD_MS, settle } from './settle.ts';
import { windowChanges } from './window-changes.ts';

/** How long a change that must happen may take. */
const EXPECTED_EFFECT_MS = 2000;
/** What would prove that an action has worked. With no `expect`, any substantial change does. */
export interface Proof {
  expect?: Expectation;
  /** Moving the focus is this action's purpose, and so confirms it. */
  focusCounts?: boolean;
  watching?: Watching;
}

/** How things stood just before an action. */
interface Baseline {
  element: Element;
  natives: readonly NativeWindow[];
}

export async function takeBaseline(
  desktop: Desktop,
  element: Element,
  progress: Progress,
): Promise<Baseline> {
  await readShownValues(desktop, element.app, progress);
  return { element, natives: desktop.driver.windows.list() };
}

/** Reads the application until the proof shows or its time is up. An expectation that stays unmet is thrown. */
export async function watch(
  desktop: Desktop,
  { element, natives }: Baseline,
  { expect, focusCounts = false, watching = {} }: Proof,
  progress: Progress,
): Promise<Outcome> {
  const { owner } = element.app;
  const compare = (app: AppView): TreeDiff =>
    diffTrees(element.app.nodes, app.nodes, (node) => isBrowserChatter(element, app, node));
  const { treeLagMs } = desktop.driver.tree.pacing(owner.pid);
  const until = performance.now() + (expect || watching.mustChange ? EXPECTED_EFFECT_MS : treeLagMs);
  let app: AppView;
  let after: Element | undefined;
  let unmet: string | undefined;
  let confirmed: boolean;
  for (;;) {
    const last = performance.now() >= until;
    app = await readWithValues(desktop, element.app, progress);
    const diff = compare(app);
    after = app.windows.length > 0 ? await findAgain(desktop, element, app, progress) : undefined;
    if (after) await describe(desktop, [after.node], ['value'], progress);
    if (expect)
      unmet = after ? await expect.unmet(after, progress) : expect.mayVanish ? undefined : vanished(app);
    confirmed = expect ? unmet === undefined : diff.substantial || (diff.focusMoved && focusCounts);
    if (confirmed || last || app.windows.length === 0) break;
    await desktop.nextChange(REREAD_MS, progress, owner.pid);
  }
  if (confirmed && watching.settle) app = await settle(desktop, app, progress);
  const changes = compare(app).lines;
  const windows = windowChanges(desktop, element.app, app, natives);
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
