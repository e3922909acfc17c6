import type { WindowCommand } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { act, type Expectation } from '../observe/effects.ts';
import { locate, type Target } from '../find/locate.ts';
import type { Acted } from '../input/pointer.ts';
import { type ActionOptions, commandWindow } from '../input/readiness.ts';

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
  const expect: Expectation = command === 'close' ? closed : { mayVanish: true, unmet: () => undefined };
  const send = (sending: Progress): Promise<void> => commandWindow(desktop, window, command, sending);
  const outcome = await act(
    desktop,
    { ...element, node: window.node },
    { send, expect, watching: options },
    progress,
  );
  if (command === 'close' && outcome.after)
    outcome.warnings.push('The window is still open, and is asking something first.');
  return { ...outcome, element, method: 'window_manager' };
}
