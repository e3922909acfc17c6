import { containsPoint, flatten, type Point, sameRect } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { seenIn } from '../find/drawn-text.ts';
import { DISABLED, type Objection, usability } from '../find/objections.ts';
import { obstacleAt } from '../find/obstacles.ts';
import { describe, hasMoved } from '../find/reading.ts';
import { bareWindows } from '../find/treeless.ts';
import { type AppView, type Element, focusedIn, isInPage, label, nativeWindowOf } from '../find/views.ts';
import type { Change } from '../observe/diff.ts';
import { doubted, type Outcome } from '../observe/outcome.ts';
import { textOf } from '../observe/ticks.ts';

export const MOVING: Objection = { code: 'ElementNotStable', reason: 'keeps moving' };

/** The API works a disabled control as readily as any other, and the pointer would do nothing unnoticed. */
export async function disabledNow(
  desktop: Desktop,
  { node }: Element,
  progress: Progress,
): Promise<Objection | undefined> {
  if (node.drawn) return undefined;
  const states = await desktop.ask(node.owner, progress, async (attended) =>
    desktop.driver.tree.statesOf?.(node, attended),
  );
  return node.enabled && states?.enabled === false ? DISABLED : undefined;
}

/** What a later reading of the application has against a click that was aimed by an earlier one. */
export async function objectionIn(
  desktop: Desktop,
  now: Element,
  point: Point,
  progress: Progress,
): Promise<Objection | undefined> {
  const objection = usability(now);
  const obstacle = objection ? undefined : await obstacleAt(desktop, now, point, progress);
  await describe(desktop, [now.node], ['bounds'], progress);
  if (obstacle) return { code: 'ElementObscured', reason: `is covered by ${obstacle}` };
  return objection ?? (now.node.bounds && containsPoint(now.node.bounds, point) ? undefined : MOVING);
}

/** The last look before a press. What changes soonest is asked last. */
export async function objectionToPress(
  desktop: Desktop,
  element: Element,
  point: Point,
  progress: Progress,
): Promise<Objection | undefined> {
  const top = desktop.driver.windows.at(point);
  if (top?.handle !== nativeWindowOf(element.window).handle && !top?.popup)
    return { code: 'ElementObscured', reason: `is covered by the window "${top?.title ?? ''}"` };
  if (element.node.drawn && !sameRect(top?.bounds, (seenIn(element.node) ?? element.window.native)?.bounds))
    return MOVING;
  const [opening, disabled, moved] = await Promise.all([
    openingWindow(desktop, element, progress),
    disabledNow(desktop, element, progress),
    hasMoved(desktop, element.node, progress),
  ]);
  return opening ?? disabled ?? (moved ? MOVING : undefined);
}

/** A modal dialog swallows clicks before it is on screen, and its arrival would then pass for the click's effect. */
async function openingWindow(
  desktop: Desktop,
  { app }: Element,
  progress: Progress,
): Promise<Objection | undefined> {
  const windows = app.owner.treeless
    ? bareWindows(desktop, app.owner)
    : await desktop.ask(app.owner, progress, (attended) =>
        desktop.driver.tree.windows(app.owner.pid, attended),
      );
  const opening = windows.find(
    ({ node, native }) => node.role === 'Window' && !native?.popup && !app.byRef(node.ref),
  );
  return (
    opening && {
      code: 'ElementObscured',
      reason: `may be blocked by ${label(opening.node)}, which has just opened`,
    }
  );
}

/** Withdraws the confirmation of a click that may have reached another control. */
export async function judgeAim(
  desktop: Desktop,
  element: Element,
  point: Point,
  seen: Outcome,
  progress: Progress,
): Promise<Outcome> {
  if (element.node.drawn) return seen;
  const outcome = await judgeByPosition(desktop, element, point, seen, progress);
  return outcome === seen && seen.after ? judgeByFocus(desktop, element, seen.after, seen) : outcome;
}

/**
 * A control can still move between the last look and the press. If it has left the point and did not get the
 * focus, whatever has changed may be the work of the control that is there now.
 */
async function judgeByPosition(
  desktop: Desktop,
  element: Element,
  point: Point,
  outcome: Outcome,
  progress: Progress,
): Promise<Outcome> {
  const { after } = outcome;
  if (!after?.node.visible || (focusedIn(after.node) && !focusedIn(element.node))) return outcome;
  if (after.window.native?.bounds.x !== element.window.native?.bounds.x) return outcome;
  await describe(desktop, [after.node], ['bounds'], progress);
  if (!after.node.bounds || containsPoint(after.node.bounds, point)) return outcome;
  const ref = await desktop.ask(after.app.owner, progress, (attended) =>
    desktop.driver.tree.elementAt(after.window.node, point, attended),
  );
  const hit = ref === undefined ? undefined : after.app.byRef(ref);
  const other = hit && [hit, ...after.app.ancestorsOf(hit)].find(({ focusable }) => focusable);
  const earlier = other && element.app.byRef(other.ref);
  if (!other || !earlier || flatten(other).includes(after.node) || flatten(after.node).includes(other))
    return outcome;
  // Had the other been pressed, it would have taken the focus.
  if (focusedIn(after.node)) return outcome;
  const moved = `${label(element.node)} moved as it was pressed, and the click`;
  if (other.focused) {
    throw new AutomationError('ElementNotStable', `${moved} seems to have gone to ${label(other)}`, {
      hint: 'Check the state of the application. invoke_element needs no pointer.',
      data: { delivered: true, ui_diff: outcome.changes.slice(0, 40).join('\n') },
    });
  }
  return doubted(outcome, `${moved} may have gone to ${label(other)}.`);
}

/**
 * A control that has moved still seems to be in place where positions come late, or once it has moved back. Only the
 * focus gives it away.
 */
function judgeByFocus(desktop: Desktop, element: Element, after: Element, outcome: Outcome): Outcome {
  const { node, window, app } = after;
  const other = focusedIn(window.node);
  if (!node.visible || !node.focusable || !node.enabled || focusedIn(node) || other?.role !== node.role)
    return outcome;
  const earlier = element.app.byRef(other.ref);
  // Outside a page, a click need not take the focus from where it was.
  const takesFocus = desktop.driver.tree.pacing(app.owner.pid).layoutLagMs && isInPage(after);
  if (!earlier?.visible || (earlier.focused && !takesFocus)) return outcome;
  const warning = `${label(other)} has the focus, and not ${label(node)}: if they moved, the click went to it.`;
  return doubted(outcome, warning);
}

/** A modal dialog that came between the last look and the press has swallowed that, and is not its effect. */
export function judgeDialog(desktop: Desktop, { node, window, app }: Element, outcome: Outcome): Outcome {
  const own = nativeWindowOf(window).handle;
  const swallower = outcome.app?.windows.find(
    ({ node: root, native }) =>
      root.modal &&
      native &&
      !app.byRef(root.ref) &&
      desktop.driver.windows.predatesInput?.(native.handle, own),
  );
  if (!swallower || outcome.effect !== 'confirmed') return outcome;
  return doubted(
    outcome,
    `${label(swallower.node)} opened just before the click, and kept it from ${label(node)}.`,
  );
}

/** A control that is disabled and has left the focus where it was may have been so before the press came. */
export function mayPrecedePress({ was, now }: Change, app: AppView, pressed: Element): boolean {
  if (!was || !now || was.enabled === now.enabled || textOf(was) !== textOf(now)) return false;
  const { node, window } = pressed;
  // The buttons of a tool bar never take the focus.
  const takesFocus = node.focusable && !pressed.app.ancestorsOf(node).some(({ role }) => role === 'ToolBar');
  const holder = focusedIn(window.node);
  const stayed = holder && holder !== window.node && holder !== node && app.byRef(holder.ref)?.focused;
  return takesFocus && stayed === true && app.byRef(node.ref)?.enabled === false;
}
