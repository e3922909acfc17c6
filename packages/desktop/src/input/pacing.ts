import { type AppWindow, notResponding, type Owner, type UiNode } from '@terminator-kit/accessibility';
import { hasCode, type Progress } from '@terminator-kit/core';
import { DEFAULT_PATIENCE_MS, type Desktop } from '../desktop.ts';
import type { Objection } from '../find/objections.ts';
import type { Element } from '../find/views.ts';
import { inputOf } from './state.ts';

/** Two clicks on one item that come sooner than this would count as a double click. */
const DOUBLE_CLICK_MS = 450;

/** Resolves once the application has taken all input sent to it, and any lag has passed. */
export async function letInputLand(
  desktop: Desktop,
  { node, native }: AppWindow,
  lagMs: number,
  progress: Progress,
  patienceMs = DEFAULT_PATIENCE_MS,
): Promise<void> {
  const drain = async (): Promise<void> => {
    if (native)
      await whileAnswering(node.owner, patienceMs, progress, (limited) =>
        desktop.driver.windows.drain(native.handle, limited),
      );
  };
  await drain();
  if (lagMs <= 0) return;
  await progress.sleep(lagMs);
  await drain();
}

/** Records that what was just done to an element may have moved things in its application. */
export function noteLayoutChange(desktop: Desktop, { app }: Element): void {
  const { layoutLagMs } = desktop.driver.tree.pacing(app.owner.pid);
  if (layoutLagMs) inputOf(desktop).layoutStaleUntil = performance.now() + layoutLagMs;
}

/** Bounds a wait on the window system, which a frozen application would hold up for ever. */
export async function whileAnswering(
  owner: Owner,
  patienceMs: number,
  progress: Progress,
  wait: (progress: Progress) => Promise<void>,
): Promise<void> {
  try {
    await progress.within({ timeoutMs: patienceMs }, wait);
  } catch (error) {
    progress.throwIfEnded();
    throw hasCode(error, 'Timeout') ? notResponding(owner) : error;
  }
}

/** Waits out the time in which the toolkit would merge this press with an earlier one. Gives whether it had to. */
export async function paceRepeat(desktop: Desktop, node: UiNode, progress: Progress): Promise<boolean> {
  const { presses } = inputOf(desktop);
  const { pid } = node.owner;
  // A press elsewhere starts the count of clicks afresh.
  const countsClicks =
    presses.latest?.ref === node.ref &&
    !['Button', 'CheckBox', 'RadioButton', 'MenuItem'].includes(node.role);
  const gapMs = countsClicks ? DOUBLE_CLICK_MS : desktop.driver.tree.pacing(pid).repeatGapMs;
  const left = presses.lastAt(pid, node.ref) + gapMs - performance.now();
  if (left > 0) await progress.sleep(left);
  return left > 0;
}

/** After waiting out a repeat, the element is read again: the reading that the effect is compared with must be fresh. */
export const JUST_PRESSED: Objection = {
  code: 'ElementNotStable',
  reason: 'was pressed a moment ago',
  prepared: true,
};
