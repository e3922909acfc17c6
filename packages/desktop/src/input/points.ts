import { type AppWindow, containsPoint, type Point } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { DEFAULT_PATIENCE_MS, type Desktop } from '../desktop.ts';
import { accessibleOwners } from '../find/applications.ts';
import { readApp } from '../find/reading.ts';
import { isBlank, treelessOwners } from '../find/treeless.ts';
import type { Element } from '../find/views.ts';
import type { Outcome } from '../observe/outcome.ts';
import { withHands } from './hands.ts';
import { letInputLand, paceRepeat } from './pacing.ts';
import { requireUnmoved } from './places.ts';
import { type ClickOptions, cursorHome, sendClick, withPointer } from './pointer.ts';
import { inputOf } from './state.ts';
import { type Action, transactUnseen } from './transaction.ts';

export function clickAt(
  desktop: Desktop,
  point: Point,
  options: ClickOptions,
  progress: Progress,
): Promise<Outcome & { window?: Element }> {
  return actAt(desktop, point, options, (sending) => sendClick(desktop, point, options, sending), progress);
}

export function drag(
  desktop: Desktop,
  from: Point,
  to: Point,
  options: ClickOptions,
  progress: Progress,
): Promise<Outcome & { window?: Element }> {
  requireOnScreen(desktop, to);
  return actAt(
    desktop,
    from,
    options,
    (sending) => withHands(desktop, (hands) => hands.drag(from, to, sending, options.modifiers)),
    progress,
  );
}

/** Sends input to a point, and watches the application there. */
async function actAt(
  desktop: Desktop,
  point: Point,
  options: ClickOptions,
  send: Action['send'],
  progress: Progress,
): Promise<Outcome & { window?: Element }> {
  requireOnScreen(desktop, point);
  const top = desktop.driver.windows.at(point);
  await requireUnmoved(desktop, top, progress);
  const accessible = await accessibleOwners(desktop, progress);
  const owner = [...accessible, ...treelessOwners(desktop, accessible)].find(({ pid }) => pid === top?.pid);
  const app = owner && (await readApp(desktop, owner, DEFAULT_PATIENCE_MS, progress));
  const there: AppWindow | undefined =
    app?.windows.find(({ native }) => native?.handle === top?.handle) ?? app?.windows[0];
  if (app && there) {
    const window = app.element(there.node);
    await paceRepeat(desktop, window.node, progress);
    const home = cursorHome(desktop, options);
    if (isBlank(window.node)) {
      // What lights up under the pointer must not pass for the effect.
      await inputOf(desktop).port.movePointer(point, progress);
      await letInputLand(desktop, there, 0, progress);
    }
    const action: Action = { send, closing: 'likely' };
    return { ...(await withPointer(desktop, window, action, { ...options, home }, progress)), window };
  }
  return transactUnseen(() => send(progress), 'No accessible window is at that point');
}

function requireOnScreen(desktop: Desktop, point: Point): void {
  if (desktop.driver.screen.monitors().some((monitor) => containsPoint(monitor, point))) return;
  throw new AutomationError('InvalidArgument', `The point ${point.x},${point.y} is on no monitor`);
}
