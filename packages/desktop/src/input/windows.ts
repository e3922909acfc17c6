import { type AppWindow, intersection, type Rect, type WindowCommand } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { locate } from '../find/locate.ts';
import type { Objection } from '../find/objections.ts';
import type { Target } from '../find/target.ts';
import { label, nativeWindowOf } from '../find/views.ts';
import { type Expectation, ONLY_TAKEN } from '../observe/outcome.ts';
import { currentWindow } from '../screen/window-picture.ts';
import type { Acted, ActionOptions } from './action.ts';
import { letInputLand } from './pacing.ts';
import { inputOf } from './state.ts';
import { transact } from './transaction.ts';

const WINDOW_COMMAND_MS = 5000;
/** A terminal takes only whole cells, so a size may be rounded by up to one. */
const ROUNDING_PIXELS = 32;
/** Where windows are switched by keys, one after another, and then measured. */
const MEASURED_COMMAND_MS = 30_000;

/** Gives an objection when the window had to be raised, since everything in it must then be read again. */
export async function bringForward(
  desktop: Desktop,
  window: AppWindow,
  options: ActionOptions,
  progress: Progress,
): Promise<Objection | undefined> {
  const native = nativeWindowOf(window);
  await inputOf(desktop).port.prepare?.(progress);
  if (await options.arrange?.(window, progress))
    return { code: 'ElementNotStable', reason: 'is in a window that was being arranged', prepared: true };
  if (native.active || native.popup) return undefined;
  if (options.bringToFront === false) {
    return {
      code: 'ElementObscured',
      reason: 'is in a window that is not in front',
      hint: 'Leave bring_to_front on.',
    };
  }
  await commandWindow(desktop, window, 'activate', progress);
  return { code: 'ElementObscured', reason: 'is in a window that does not stay in front', prepared: true };
}

export async function commandWindow(
  desktop: Desktop,
  window: AppWindow,
  command: WindowCommand,
  progress: Progress,
): Promise<void> {
  const { handle } = nativeWindowOf(window);
  const limit = {
    timeoutMs: desktop.driver.windows.locate ? MEASURED_COMMAND_MS : WINDOW_COMMAND_MS,
    what: `Waiting for the window manager to ${command} ${label(window.node)}`,
  };
  await progress.within(limit, (limited) => desktop.driver.windows.command(handle, command, limited));
  await letInputLand(desktop, window, 0, progress);
}

/** Activates, maximizes, minimizes or closes the target's window. */
export async function changeWindow(
  desktop: Desktop,
  target: Target,
  command: WindowCommand,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted> {
  const element = await locate(desktop, target, { forInput: true }, progress);
  const { window, app } = element;
  const closed: Expectation = {
    mayVanish: true,
    // Asking whether to save is a proper answer to being closed.
    unmet: (now) => (now.app.roots.some(({ ref }) => !app.byRef(ref)) ? undefined : 'did not close'),
  };
  // The driver waits for every other command's state itself.
  const expect: Expectation = command === 'close' ? closed : ONLY_TAKEN;
  const send = (sending: Progress): Promise<void> => commandWindow(desktop, window, command, sending);
  const outcome = await transact(
    desktop,
    { ...element, node: window.node },
    { send, expect, closing: command === 'close' ? 'meant' : undefined },
    options,
    progress,
  );
  if (command === 'close' && outcome.after)
    outcome.warnings.push('The window is still open, and is asking something first.');
  return { ...outcome, element, method: 'window_manager' };
}

/** Moves and resizes the target's window, decorations included. A side that is not given stays as it is. */
export async function placeWindow(
  desktop: Desktop,
  target: Target,
  sides: Partial<Rect>,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted & { frame: Rect }> {
  const element = await locate(desktop, target, { forInput: true }, progress);
  const { window } = element;
  const native = nativeWindowOf(window);
  const frameNow = (): Rect => currentWindow(desktop, native.handle)?.frame ?? native.frame;
  let wanted = { ...native.frame, ...sides };
  if (!desktop.driver.screen.monitors().some((monitor) => intersection(monitor, wanted)))
    throw new AutomationError('InvalidArgument', `At ${spell(wanted)}, the window would be on no monitor`);
  const send = async (sending: Progress): Promise<void> => {
    await commandWindow(desktop, window, 'activate', sending);
    if (native.maximized) await commandWindow(desktop, window, 'unmaximize', sending);
    wanted = { ...frameNow(), ...sides };
    await desktop.driver.windows.place(native.handle, wanted, sending);
  };
  const isOff = (by: number, ...names: (keyof Rect)[]): boolean => {
    const frame = frameNow();
    return names.some((name) => Math.abs(frame[name] - wanted[name]) > by);
  };
  const where = (): string => `is at ${spell(frameNow())}, not ${spell(wanted)}`;
  const expect: Expectation = {
    unmet: () => (isOff(0, 'x', 'y', 'width', 'height') ? where() : undefined),
    tolerated: () => (isOff(1, 'x', 'y') || isOff(ROUNDING_PIXELS, 'width', 'height') ? undefined : where()),
  };
  const outcome = await transact(
    desktop,
    { ...element, node: window.node },
    { send, expect },
    options,
    progress,
  );
  return { ...outcome, element, method: 'window_manager', frame: frameNow() };
}

function spell({ x, y, width, height }: Rect): string {
  return `[${x},${y},${width},${height}]`;
}
