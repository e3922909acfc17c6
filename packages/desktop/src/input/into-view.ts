import {
  centerOf,
  containsPoint,
  type Direction,
  plainKey,
  type UiNode,
} from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { hasMoved } from '../find/reading.ts';
import { scrollBarOf, viewportsOf } from '../find/viewport.ts';
import { type Element, isInPage } from '../find/views.ts';
import { settle } from '../observe/settle.ts';
import { withHands } from './hands.ts';
import { letInputLand, noteLayoutChange } from './pacing.ts';

/** Roughly what one notch of the wheel scrolls. Too small a guess would overshoot. */
const NOTCH_PIXELS = 120;

/** Tries to scroll an element into view, and gives false if there is nothing to try. */
export async function bringIntoView(
  desktop: Desktop,
  element: Element,
  progress: Progress,
): Promise<boolean> {
  const { node, window, app } = element;
  if (node.drawn) return false;
  const viewports = (await viewportsOf(desktop, element, progress)).filter(({ visible }) => visible);
  if (viewports.length === 0) return false;
  const { tree } = desktop.driver;
  const moved = await desktop.ask(app.owner, progress, async (attended) => {
    // A table follows its cursor, and may accept a request to scroll without doing so.
    const cell = [node, ...app.ancestorsOf(node)].find((one) => one.cell);
    if (cell?.focused && window.native?.active) return nudgeCursor(desktop, cell, attended);
    if (cell && (await tree.perform(cell, { kind: 'focus' }, attended))) return true;
    if (await tree.perform(node, { kind: 'scrollIntoView' }, attended)) return true;
    if (node.role === 'DataItem' && (await tree.perform(node, { kind: 'focus' }, attended))) return true;
    return scrollToward(desktop, element, viewports, attended);
  });
  if (!moved) return false;
  await letInputLand(desktop, window, 0, progress);
  noteLayoutChange(desktop, element);
  // Scrolling is animated.
  await settle(desktop, app, progress);
  return true;
}

/** Scrolls an element out from under a page's fixed header or banner. Gives whether it moved. */
export async function centerInPage(desktop: Desktop, element: Element, progress: Progress): Promise<boolean> {
  const { node, app } = element;
  const page = (await viewportsOf(desktop, element, progress)).at(-1)?.bounds;
  if (!page || !node.bounds || node.drawn || !isInPage(element)) return false;
  const to = { x: node.bounds.x, y: centerOf(page).y - (node.bounds.height >> 1) };
  await desktop.ask(app.owner, progress, (attended) =>
    desktop.driver.tree.perform(node, { kind: 'scrollIntoView', to }, attended),
  );
  noteLayoutChange(desktop, element);
  await settle(desktop, app, progress);
  return hasMoved(desktop, node, progress);
}

/** A sheet scrolls to its cursor only when a key moves it, so it is moved off the cell and back. */
async function nudgeCursor(desktop: Desktop, { cell }: UiNode, progress: Progress): Promise<boolean> {
  const keys = cell?.row === 0 ? (['Down', 'Up'] as const) : (['Up', 'Down'] as const);
  const strokes = keys.map(plainKey);
  await withHands(desktop, (hands) => hands.sendKeys(strokes, progress));
  return true;
}

async function scrollToward(
  desktop: Desktop,
  { node, window }: Element,
  viewports: readonly UiNode[],
  progress: Progress,
): Promise<boolean> {
  const { bounds } = node;
  // GTK 3 gives no place for a widget that is out of sight.
  if (!bounds) return sweep(desktop, viewports, progress);
  const viewport = viewports.find((one) => one.bounds && !containsPoint(one.bounds, centerOf(bounds)));
  if (!viewport?.bounds) return false;
  const [from, to] = [centerOf(viewport.bounds), centerOf(bounds)];
  const vertical = Math.abs(to.y - from.y) > viewport.bounds.height / 2;
  const distance = vertical ? to.y - from.y : to.x - from.x;
  const bar = await scrollBarOf(desktop, viewport, vertical, progress);
  if (bar?.range) {
    const value = Math.min(bar.range.maximum, Math.max(bar.range.minimum, bar.range.current + distance));
    if (await desktop.driver.tree.perform(bar, { kind: 'setNumber', value }, progress)) return true;
  }
  // The wheel turns whatever lies under the pointer.
  if (!window.native || desktop.driver.windows.at(from)?.handle !== window.native.handle) return false;
  const direction: Direction = vertical ? (distance > 0 ? 'down' : 'up') : distance > 0 ? 'right' : 'left';
  const notches = Math.ceil(Math.abs(distance) / NOTCH_PIXELS);
  await withHands(desktop, (hands) => hands.wheel(from, direction, notches, progress));
  return true;
}

/** Moves on by a page, and starts again from the top at the end. */
async function sweep(desktop: Desktop, viewports: readonly UiNode[], progress: Progress): Promise<boolean> {
  for (const viewport of viewports) {
    const bar = await scrollBarOf(desktop, viewport, true, progress);
    if (!bar?.range || !viewport.bounds) continue;
    const { current, minimum, maximum } = bar.range;
    const value = current >= maximum ? minimum : Math.min(maximum, current + viewport.bounds.height * 0.9);
    return desktop.driver.tree.perform(bar, { kind: 'setNumber', value }, progress);
  }
  return false;
}
