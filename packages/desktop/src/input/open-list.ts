import { centerOf, type NativeWindow, type UiNode } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { describe, hasMoved } from '../find/reading.ts';
import { isInPopup } from '../find/viewport.ts';
import { type Element, focusedIn, isInPage } from '../find/views.ts';
import { settle } from '../observe/settle.ts';
import { withHands } from './hands.ts';
import { letInputLand, noteLayoutChange } from './pacing.ts';

/** What one notch of the wheel is taken to scroll until it has been seen. Too small a guess would overshoot. */
const NOTCH_PIXELS = 120;
const MOST_TURNS = 12;
/** How long a list that has not moved yet may take to, and how long one that has stopped must rest. */
const START_MS = 1000;
const REST_MS = 120;
const POLL_MS = 30;

/** Turns the wheel over a drop-down's open list until an option lies well inside it, or the list moves no more. */
export async function wheelToOption(desktop: Desktop, option: Element, progress: Progress): Promise<void> {
  const { node, window } = option;
  const popup = popupOf(desktop, option);
  await describe(desktop, [node], ['bounds'], progress);
  let notchPixels = NOTCH_PIXELS;
  for (let turn = 0; popup && node.bounds && turn < MOST_TURNS; turn++) {
    const middle = centerOf(popup.bounds);
    const { y, height } = node.bounds;
    const distance = y + height / 2 - middle.y;
    // A list that scrolls may have arrows over its first and last rows.
    const margin = turn === 0 && node.visible ? height / 2 : height * 1.5;
    if (Math.abs(distance) + margin <= popup.bounds.height / 2 + 1) return;
    // Anywhere else the wheel would scroll the window, or step through the closed drop-down.
    if (desktop.driver.windows.at(middle)?.handle !== popup.handle) return;
    const notches = Math.max(1, Math.round(Math.abs(distance) / notchPixels));
    await withHands(desktop, (hands) => hands.wheel(middle, distance > 0 ? 'down' : 'up', notches, progress));
    await letInputLand(desktop, window, 0, progress);
    noteLayoutChange(desktop, option);
    if (!(await comesToRest(desktop, node, progress))) return;
    notchPixels = Math.max(height, Math.abs((node.bounds?.y ?? y) - y) / notches);
  }
}

/** Waits out an animated scroll, and gives whether there was one. */
async function comesToRest(desktop: Desktop, node: UiNode, progress: Progress): Promise<boolean> {
  const restMs = desktop.driver.tree.pacing(node.owner.pid).layoutLagMs ?? 0;
  let moved = false;
  for (let until = performance.now() + START_MS; performance.now() < until; await progress.sleep(POLL_MS)) {
    if (await hasMoved(desktop, node, progress))
      [moved, until] = [true, performance.now() + Math.max(REST_MS, restMs)];
  }
  return moved;
}

/**
 * A browser's suggestions for one field lie over the next ones, and go when the focus leaves it. So the focus is
 * moved to the element, as its click would. Gives whether that was tried.
 */
export async function leaveSuggestions(
  desktop: Desktop,
  element: Element,
  progress: Progress,
): Promise<boolean> {
  const { node, window, app } = element;
  if (!isInPage(element) || isInPopup(element) || !popupOf(desktop, element)) return false;
  const focused = focusedIn(window.node);
  const taker = [node, ...app.ancestorsOf(node)].find(({ focusable }) => focusable);
  if (!focused?.editable || !taker || taker === focused) return false;
  const asked = await desktop.ask(app.owner, progress, (attended) =>
    desktop.driver.tree.perform(taker, { kind: 'focus' }, attended),
  );
  if (asked) await settle(desktop, app, progress);
  return asked;
}

function popupOf(desktop: Desktop, { window }: Element): NativeWindow | undefined {
  return desktop.driver.windows.list().find(({ popup, pid }) => popup && pid === window.native?.pid);
}
