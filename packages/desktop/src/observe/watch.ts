import type { NativeWindow, UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { describe, findAgain } from '../find/reading.ts';
import { type AppView, type Element, isInPage, label } from '../find/views.ts';
import { type Change, diffTrees, type TreeDiff } from './diff.ts';
import { Evidence } from './evidence.ts';
import type { Expectation, Outcome, Watching } from './outcome.ts';
import { PixelWatch } from './pixel-watch.ts';
import { restlessnessOf, SLOW_STILL_MS } from './restlessness.ts';
import { readShownValues, readWithValues, REREAD_MS, settle } from './settle.ts';
import { windowChanges } from './window-changes.ts';

/** How long a change that must happen may take. */
const EXPECTED_EFFECT_MS = 2000;
/** How much longer a change that may be a clock's is watched. */
const PENDING_MS = SLOW_STILL_MS + 750;
const PENDING_PIXELS_MS = 3000;

/** What would prove that an action has worked. With no `expect`, any change does that it can have caused. */
export interface Proof {
  expect?: Expectation;
  /** Moving the focus is this action's purpose, and so confirms it. */
  focusCounts?: boolean;
  /** A change that the action makes even when it fails. */
  isIncidental?(change: Change, now: AppView): boolean;
  /** It answers a dialog, which may take a while to go. */
  answers?: boolean;
  /** What was sent is secret, and a piece that went astray may show among the changes. */
  secret?: boolean;
}

/** How things stood just before an action. */
interface Baseline {
  element: Element;
  natives: readonly NativeWindow[];
  evidence: Evidence;
  pixels?: PixelWatch;
}

/** What one reading says of an action. */
interface Finding {
  app: AppView;
  after?: Element;
  confirmed: boolean;
  unmet?: string;
  /** The expectation is met only loosely, as this says. */
  tolerated?: string;
}

export async function takeBaseline(
  desktop: Desktop,
  element: Element,
  { expect }: Proof,
  progress: Progress,
): Promise<Baseline> {
  await readShownValues(desktop, element.app, progress);
  const restlessness = restlessnessOf(desktop, element.app.owner);
  restlessness.note(element.app, { ahead: true });
  const pixels = expect ? undefined : await PixelWatch.start(desktop, element, progress);
  return {
    element,
    pixels,
    natives: desktop.driver.windows.list(),
    evidence: new Evidence(element, restlessness),
  };
}

/** Reads the application until the proof shows or its time is up. An expectation that stays unmet is thrown. */
export async function watch(
  desktop: Desktop,
  baseline: Baseline,
  proof: Proof,
  watching: Watching,
  progress: Progress,
): Promise<Outcome> {
  const { element, natives } = baseline;
  const { owner } = element.app;
  const { confirmed, after, unmet, tolerated, ...found } = proof.expect
    ? await awaitExpected(desktop, element, proof.expect, progress)
    : await awaitChange(desktop, baseline, proof, watching, progress);
  const app = confirmed && watching.settle ? await settle(desktop, found.app, progress) : found.app;
  const changes = compare(element, app).lines;
  const patch = baseline.pixels?.changed;
  if (patch)
    changes.push(`~ pixels changed (bounds: [${patch.x},${patch.y},${patch.width},${patch.height}])`);
  const windows = windowChanges(desktop, element.app, app, natives);
  if (!confirmed && unmet !== undefined) {
    throw new AutomationError('NoEffect', `${label(element.node)} ${unmet}`, {
      hint: 'The input was sent once and is not repeated. Check the state of the application before trying again.',
      data: {
        effect: 'none',
        ui_diff: proof.secret ? undefined : changes.slice(0, 40).join('\n'),
        opened_windows: windows.openedWindows,
      },
    });
  }
  const warnings = [
    ...(tolerated ? [`${label(element.node)} ${tolerated}.`] : []),
    ...(app.windows.length === 0 ? [`${owner.processName} (pid ${owner.pid}) has no window left.`] : []),
  ];
  return { effect: confirmed ? 'confirmed' : 'unconfirmed', changes, ...windows, after, app, warnings };
}

async function reread(
  desktop: Desktop,
  element: Element,
  progress: Progress,
): Promise<Pick<Finding, 'app' | 'after'>> {
  const app = await readWithValues(desktop, element.app, progress);
  const after = app.windows.length > 0 ? await findAgain(desktop, element, app, progress) : undefined;
  if (after) await describe(desktop, [after.node], ['value'], progress);
  return { app, after };
}

async function awaitExpected(
  desktop: Desktop,
  element: Element,
  expect: Expectation,
  progress: Progress,
): Promise<Finding> {
  const { pid } = element.app.owner;
  const { treeLagMs } = desktop.driver.tree.pacing(pid);
  let until = performance.now() + EXPECTED_EFFECT_MS;
  let held = { value: element.node.value, since: performance.now() };
  for (let longest = 0, waitedForRest = false; ;) {
    const askedAt = performance.now();
    const { app, after } = await reread(desktop, element, progress);
    const unmet = after ? await expect.unmet(after, progress) : expect.mayVanish ? undefined : vanished(app);
    if (unmet === undefined || !after) {
      if (unmet === undefined || askedAt >= until || app.windows.length === 0)
        return { app, after, unmet, confirmed: unmet === undefined };
    } else {
      const { value } = after.node;
      if (value !== held.value) held = { value, since: performance.now() };
      // A slow application that is still taking the text has not failed.
      if (value && value.length > longest && value.length <= (expect.length ?? 0)) {
        longest = value.length;
        until = performance.now() + EXPECTED_EFFECT_MS;
      }
      // A text that is only half there can pass for a reformatting.
      const tolerated = expect.tolerated?.(after);
      if (tolerated && askedAt - held.since >= treeLagMs)
        return { app, after, unmet, tolerated, confirmed: true };
      if (askedAt >= until) {
        if (!tolerated || waitedForRest) return { app, after, unmet, confirmed: false };
        // It came with the last reading, and has had no time to show that it stays.
        waitedForRest = true;
        until = performance.now() + treeLagMs;
      }
    }
    await desktop.nextChange(REREAD_MS, progress, pid);
  }
}

async function awaitChange(
  desktop: Desktop,
  { element, evidence, pixels }: Baseline,
  { focusCounts = false, answers, isIncidental }: Proof,
  { mustChange }: Watching,
  progress: Progress,
): Promise<Finding> {
  const { pid } = element.app.owner;
  const directUntil = performance.now() + desktop.driver.tree.pacing(pid).treeLagMs;
  const until = mustChange || answers ? performance.now() + EXPECTED_EFFECT_MS : directUntil;
  for (let late = false; ;) {
    const askedAt = performance.now();
    const { app, after } = await reread(desktop, element, progress);
    const diff = compare(element, app);
    const weight = evidence.weigh(
      diff.changed.filter((change) => !isIncidental?.(change, app)),
      app,
      late,
    );
    const shown = weight === 'caused' || (diff.focusMoved && focusCounts && !element.node.drawn);
    const painted = shown ? undefined : await pixels?.weigh(progress);
    const confirmed = shown || painted === 'caused';
    const extraMs = weight === 'pending' ? PENDING_MS : painted === 'pending' ? PENDING_PIXELS_MS : 0;
    const last = askedAt >= until + extraMs;
    if (confirmed || last || app.windows.length === 0) return { app, after, confirmed };
    late = askedAt >= directUntil;
    await desktop.nextChange(REREAD_MS, progress, pid);
  }
}

function compare(subject: Element, now: AppView): TreeDiff {
  return diffTrees(subject.app.nodes, now.nodes, (node) => isBrowserChatter(subject, now, node));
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
