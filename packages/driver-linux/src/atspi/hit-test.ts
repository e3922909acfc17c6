import {
  containsPoint,
  flatten,
  type NativeWindow,
  type NodeRef,
  type Point,
  type Role,
  type UiNode,
} from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import { availableParallelism, loadavg } from 'node:os';
import type { Caller } from './application.ts';
import { readDetails } from './details.ts';
import { fromScreen, referenceAt } from './placement.ts';
import { sourceOf } from './sources.ts';

/** Chromium answers with a guess while it asks the page, and gives no sign of when it knows. */
const PAGE_ANSWER_MS = 40;
const MAX_SLOWDOWN = 12;
const CONTROLS: readonly Role[] = ['Button', 'CheckBox', 'ComboBox', 'Edit', 'Hyperlink', 'RadioButton'];
/** The items of a longer list do not overlap, and are not worth measuring. */
const MAX_MEASURED_CHILDREN = 300;

/** What would take a click at a point of a window, where that can be known. */
export async function elementAt(
  caller: Caller,
  window: UiNode,
  point: Point,
  natives: readonly NativeWindow[],
  progress: Progress,
): Promise<NodeRef | undefined> {
  const { hitTest } = caller.application.toolkit;
  if (natives.some(({ popup, bounds }) => popup && containsPoint(bounds, point))) return undefined;
  if (hitTest === 'none')
    return ((await floatingAt(caller, window, point)) ?? (await topControlAt(caller, window, point)))?.ref;
  const first = await askAt(caller, window, point);
  if (hitTest === 'exact') return first;
  // The page answers that much later on a machine with more work than cores.
  const slowdown = (2 * (loadavg()[0] ?? 0)) / availableParallelism();
  await progress.sleep(PAGE_ANSWER_MS * Math.min(MAX_SLOWDOWN, Math.max(1, slowdown)));
  return askAt(caller, window, point);
}

export async function askAt(caller: Caller, node: UiNode, point: Point): Promise<NodeRef | undefined> {
  const { item, placement } = sourceOf(node);
  return (await referenceAt(caller, item.path, fromScreen(placement, point)))?.join('');
}

/** Swing draws a popup inside the window where it fits. */
async function floatingAt(caller: Caller, window: UiNode, point: Point): Promise<UiNode | undefined> {
  const floating = flatten(window).filter(({ floats, visible }) => floats && visible);
  await readDetails(caller, floating, ['bounds']);
  return floating.findLast(({ bounds }) => bounds && containsPoint(bounds, point));
}

/** GTK 3 and Qt answer with the first child that holds the point, though it is the last that is drawn on top. */
async function topControlAt(caller: Caller, node: UiNode, point: Point): Promise<UiNode | undefined> {
  if (node.table || node.children.length > MAX_MEASURED_CHILDREN) return undefined;
  const showing = node.children.filter(({ visible }) => visible);
  await readDetails(caller, showing, ['bounds']);
  for (const child of showing.reverse()) {
    const holds = child.bounds !== undefined && containsPoint(child.bounds, point);
    // A tab's page lies outside the tab.
    if (!holds && child.role !== 'TabItem') continue;
    const found = (await topControlAt(caller, child, point)) ?? (CONTROLS.includes(child.role) && child);
    if (found) return found;
  }
  return undefined;
}
