import { centerOf, type Direction, flatten, sameRect, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { locate } from '../find/locate.ts';
import { HIDDEN } from '../find/objections.ts';
import { describe } from '../find/reading.ts';
import type { Target } from '../find/target.ts';
import { scrollBarOf, scrolls, visibleArea } from '../find/viewport.ts';
import { type AppView, type Element, label } from '../find/views.ts';
import type { Acted, ActionOptions } from './action.ts';
import { withHands } from './hands.ts';
import { bringIntoView } from './into-view.ts';
import { locateForPointer } from './pointer.ts';
import { transact } from './transaction.ts';

/** About how far toolkits scroll for one notch of the wheel. */
const NOTCH_PIXELS = 75;
const MAX_LANDMARKS = 20;

/** Scrolls an element, or the container that scrolls it, by whole pages; half a page or less is one line. */
export async function scroll(
  desktop: Desktop,
  target: Target,
  direction: Direction,
  pages: number,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted> {
  const { element, point: aimed } = await locateForPointer(desktop, target, options, progress);
  const { node, app } = element;
  const candidates = [node, ...app.ancestorsOf(node), ...flatten(node)].filter(
    (one) => one.visible && scrolls(one),
  );
  const vertical = direction === 'up' || direction === 'down';
  const bars = await Promise.all(candidates.map((one) => scrollBarOf(desktop, one, vertical, progress)));
  const viewport =
    candidates[
      Math.max(
        0,
        bars.findIndex((bar) => bar),
      )
    ] ?? (node.drawn ? element.window.node : node);
  const area = await visibleArea(desktop, app.element(viewport), progress);
  if (!area) throw new AutomationError('ScrollFailed', `${label(viewport)} is not on screen`);
  const notches =
    pages <= 0.5
      ? 1
      : Math.max(1, Math.round((Math.round(pages) * (vertical ? area.height : area.width)) / NOTCH_PIXELS));
  // With no tree to say what scrolls, the wheel is turned over the text that was named.
  const point = node.drawn ? aimed : centerOf(area);
  const moved = await movement(desktop, viewport, progress);
  await options.announce?.(element, progress);
  const outcome = await transact(
    desktop,
    element,
    { send: (sending) => withHands(desktop, (hands) => hands.wheel(point, direction, notches, sending)) },
    { ...options, settle: true, mustChange: false },
    progress,
  );
  const confirmed =
    outcome.effect === 'confirmed' || (outcome.app !== undefined && (await moved(outcome.app)));
  const warnings = confirmed
    ? outcome.warnings
    : [
        ...outcome.warnings,
        `Nothing was seen to move: ${label(viewport)} may be at its end, or may not scroll ${direction}.`,
      ];
  return {
    ...outcome,
    effect: confirmed ? 'confirmed' : 'unconfirmed',
    warnings,
    element,
    method: 'wheel',
    point,
  };
}

/** Notes where things in a viewport are, and gives a test of whether they have moved since. */
async function movement(
  desktop: Desktop,
  viewport: UiNode,
  progress: Progress,
): Promise<(after: AppView) => Promise<boolean>> {
  const landmarks = flatten(viewport)
    .filter(({ visible, children, drawn }) => visible && !drawn && children.length === 0)
    .slice(0, MAX_LANDMARKS);
  await describe(desktop, landmarks, ['bounds'], progress);
  return async (after) => {
    const pairs = landmarks.map((was) => [was, after.byRef(was.ref)] as const);
    await describe(
      desktop,
      pairs.flatMap(([, now]) => now ?? []),
      ['bounds'],
      progress,
    );
    return pairs.some(([was, now]) => !sameRect(was.bounds, now?.bounds));
  };
}

export function scrollIntoView(desktop: Desktop, target: Target, progress: Progress): Promise<Element> {
  return locate(
    desktop,
    target,
    {
      forInput: true,
      check: async (element, checking) =>
        (await visibleArea(desktop, element, checking))
          ? undefined
          : { ...HIDDEN, code: 'ScrollFailed', prepared: await bringIntoView(desktop, element, checking) },
    },
    progress,
  );
}
