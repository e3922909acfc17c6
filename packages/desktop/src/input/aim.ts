import { centerOf, containsPoint, type Point, type Rect } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { hasBeenRedrawn } from '../find/drawn-text.ts';
import { HIDDEN, type Objection, usability } from '../find/objections.ts';
import { obstacleAt } from '../find/obstacles.ts';
import { hasMoved } from '../find/reading.ts';
import { visibleArea } from '../find/viewport.ts';
import { type Element, isInPage } from '../find/views.ts';
import { readShownValues } from '../observe/settle.ts';
import type { ActionOptions } from './action.ts';
import { bringIntoView, centerInPage } from './into-view.ts';
import { leaveSuggestions } from './open-list.ts';
import { letInputLand } from './pacing.ts';
import { closeCompletions } from './passing-popups.ts';
import { requirePlace } from './places.ts';
import { inputOf } from './state.ts';
import { bringForward } from './windows.ts';

/** An element that has not moved in one frame is taken to be at rest. */
const FRAME_MS = 17;
/** Less than this of a larger element may be only the frame or scroll bar that it is cut off by. */
const SLIVER_PIXELS = 16;
const CORNER_INSET = 6;

/** A place within an element, in percent of its width and height. */
export type RelativePosition = Point;

/** Moves the pointer to a point at which it reaches an element, or gives the reason why there is none. */
export async function aim(
  desktop: Desktop,
  element: Element,
  options: ActionOptions & { position?: RelativePosition },
  progress: Progress,
): Promise<Point | Objection> {
  const objection =
    usability(element) ??
    (await bringForward(desktop, element.window, options, progress)) ??
    (await requirePlace(desktop, element, progress));
  if (objection) return objection;
  const staleMs = isInPage(element) ? inputOf(desktop).layoutStaleUntil - performance.now() : 0;
  if (staleMs > 0) {
    await progress.sleep(staleMs);
    return { code: 'ElementNotStable', reason: 'is in a page that has just changed', prepared: true };
  }
  if (await letDialogAge(desktop, element, progress))
    return {
      code: 'ElementNotStable',
      reason: 'is in a dialog that may be too new for a click',
      prepared: true,
    };
  const area = await visibleArea(desktop, element, progress);
  const measuredAt = performance.now();
  const { bounds } = element.node;
  const first = area && bounds && (options.position ? pointWithin(bounds, options.position) : centerOf(area));
  if (!area || !bounds || !first || !containsPoint(area, first) || isSliver(area, bounds))
    return { ...HIDDEN, prepared: await bringIntoView(desktop, element, progress) };

  // This is the last look at it: the pointer's own arrival may repaint it.
  if (await hasBeenRedrawn(desktop, element.node, progress))
    return { code: 'ElementNotStable', reason: 'keeps being redrawn', prepared: true };
  // Arriving closes the last control's tooltip, and is what makes LibreOffice learn where its window is.
  await inputOf(desktop).port.movePointer(first, progress);
  await letInputLand(desktop, element.window, 0, progress);
  const obstacle = await obstacleAt(desktop, element, first, progress);
  // With no obstacle, a popup at that point is one that holds the element.
  const inTheWay = obstacle !== undefined || !desktop.driver.windows.at(first)?.popup;
  const cleared = inTheWay ? await closeCompletions(desktop, element, progress) : undefined;
  if (cleared) return cleared;
  const point =
    obstacle && !options.position ? await freeCorner(desktop, element, area, progress) : undefined;
  if (obstacle && !point) {
    return {
      code: 'ElementObscured',
      reason: `is covered by ${obstacle}`,
      hint: 'Close or move what covers it, or use invoke_element.',
      prepared:
        (await leaveSuggestions(desktop, element, progress)) ||
        (await centerInPage(desktop, element, progress)),
    };
  }
  // The action will need them, and this time would be spent waiting.
  await readShownValues(desktop, element.app, progress);
  await progress.sleep(measuredAt + FRAME_MS - performance.now());
  if (await hasMoved(desktop, element.node, progress))
    return { code: 'ElementNotStable', reason: 'keeps moving', prepared: true };
  return point ?? first;
}

/** Nothing tells how long a dialog has been showing, so each is waited for once. Gives whether this one was. */
async function letDialogAge(desktop: Desktop, element: Element, progress: Progress): Promise<boolean> {
  const { node, app } = element;
  const { dialogLagMs } = desktop.driver.tree.pacing(app.owner.pid);
  if (!dialogLagMs || node.role !== 'Button' || isInPage(element)) return false;
  const holder = app.ancestorsOf(node).find(({ dialog, innerDialog }) => dialog || innerDialog);
  const input = inputOf(desktop);
  if (!holder || input.agedDialog === holder.ref) return false;
  await progress.sleep(dialogLagMs);
  input.agedDialog = holder.ref;
  return true;
}

export function pointWithin({ x, y, width, height }: Rect, position: RelativePosition): Point {
  return {
    x: x + Math.round(((width - 1) * position.x) / 100),
    y: y + Math.round(((height - 1) * position.y) / 100),
  };
}

function isSliver(area: Rect, whole: Rect): boolean {
  return (['width', 'height'] as const).some((side) => area[side] < Math.min(SLIVER_PIXELS, whole[side] / 2));
}

/** A link that wraps is not at the middle of its bounds, and a control may be only partly covered. */
async function freeCorner(
  desktop: Desktop,
  element: Element,
  { x, y, width, height }: Rect,
  progress: Progress,
): Promise<Point | undefined> {
  const inset = Math.min(CORNER_INSET, width >> 2, height >> 2);
  for (const cornerY of [y + inset, y + height - 1 - inset]) {
    for (const cornerX of [x + inset, x + width - 1 - inset]) {
      const corner = { x: cornerX, y: cornerY };
      if (!(await obstacleAt(desktop, element, corner, progress))) return corner;
    }
  }
  return undefined;
}
