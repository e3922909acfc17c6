import { centerOf, containsPoint, type Point } from '@terminator-kit/accessibility';
import { AutomationError, hasCode, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { locate } from '../find/locate.ts';
import { HIDDEN, type Objection, usability } from '../find/objections.ts';
import { obstacleAt } from '../find/obstacles.ts';
import type { Found, Target } from '../find/target.ts';
import { visibleArea } from '../find/viewport.ts';
import { type AppView, type Element, label } from '../find/views.ts';
import type { Change } from '../observe/diff.ts';
import type { Acted } from './action.ts';
import { pointWithin, type RelativePosition } from './aim.ts';
import { withHands } from './hands.ts';
import { type ClickOptions, locateForPointer, withPointer } from './pointer.ts';
import { objectionToPress } from './strays.ts';
import { type Action, untilSent } from './transaction.ts';

/** Drags one element onto another, which is sought in the same application unless it names its own. */
export function dragBetween(
  desktop: Desktop,
  source: Target,
  destination: Target,
  { dropAt, ...options }: ClickOptions & { dropAt?: RelativePosition },
  progress: Progress,
): Promise<Acted & { destination: Found }> {
  return untilSent(source, async (rest) => {
    let from = await locateForPointer(desktop, rest, options, progress);
    const there = { ...destination, homePid: from.element.app.owner.pid };
    await locate(desktop, there, { forInput: true }, progress);
    const to = await dropPoint(desktop, there, dropAt, progress).catch(async (error: unknown) => {
      if (!hasCode(error, 'ElementNotVisible', 'ElementObscured')) throw error;
      // Raising or scrolling to one may hide the other, so both are looked at again.
      await locateForPointer(desktop, there, { ...options, position: dropAt }, progress);
      from = await locateForPointer(desktop, rest, options, progress);
      return dropPoint(desktop, there, dropAt, progress);
    });
    const { element, point } = from;
    if (element.node.ref === to.element.node.ref && point.x === to.point.x && point.y === to.point.y)
      throw new AutomationError('InvalidArgument', `Both ends of the drag are ${label(element.node)}`);
    await options.announce?.(element, progress);
    const action: Action = {
      recheck: (checking) => objectionToPress(desktop, element, point, checking),
      send: (sending) =>
        withHands(desktop, (hands) => hands.drag(point, to.point, sending, options.modifiers)),
      isIncidental: (change, app) => comesOfAnyDrag(change, app, to.element),
    };
    const outcome = await withPointer(desktop, element, action, { ...options, mustChange: true }, progress);
    return { ...outcome, element, method: 'pointer', point, destination: to.element };
  });
}

/** Whether or not the drop is taken, the press selects what it is on, a status bar tells of that, and an icon floats. */
function comesOfAnyDrag({ was, now }: Change, app: AppView, destination: Element): boolean {
  if (!now) return false;
  const { native } = app.element(now).window;
  if (!native || native.popup || [now, ...app.ancestorsOf(now)].some(({ role }) => role === 'StatusBar'))
    return true;
  return (
    was?.name === now.name &&
    was.selected !== now.selected &&
    !(now.selected && now.ref === destination.node.ref)
  );
}

/** Where a drop reaches the target as things stand. Nothing is raised or scrolled. */
async function dropPoint(
  desktop: Desktop,
  target: Target,
  position: RelativePosition | undefined,
  progress: Progress,
): Promise<{ element: Found; point: Point }> {
  let point: Point = { x: 0, y: 0 };
  const hint = 'Both ends of a drag must show at once. Move or resize a window with activate_element.';
  const check = async (element: Element, checking: Progress): Promise<Objection | undefined> => {
    const area = await visibleArea(desktop, element, checking);
    if (!area) return { ...HIDDEN, hint };
    point = position ? pointWithin(element.node.bounds ?? area, position) : centerOf(area);
    if (!containsPoint(area, point)) return { ...HIDDEN, hint };
    const obstacle = await obstacleAt(desktop, element, point, checking);
    return obstacle
      ? { code: 'ElementObscured', reason: `is covered by ${obstacle}`, hint }
      : usability(element);
  };
  const now = { ...target, timeoutMs: 0, reveal: undefined };
  return { element: await locate(desktop, now, { forInput: true, check }, progress), point };
}
