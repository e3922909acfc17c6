import { asksForHeadless } from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import type { Display } from './worker/run-process.ts';

/** The kind of display that a worker's runs get, if this machine can give that many of them one. */
export function displayForSlots(slots: number, display = usualDisplay()): Display {
  if (display === 'private' && process.platform !== 'linux')
    throw new AutomationError('UnsupportedPlatform', 'Private displays exist only on Linux');
  if (display === 'current' && slots > 1) {
    throw new AutomationError(
      'InvalidArgument',
      'A real desktop has one keyboard and one pointer, and so one slot',
      {
        hint: 'On Linux, --display private gives each run a display of its own.',
      },
    );
  }
  return display;
}

/** A service that was started with no display never takes over that of someone who is logged in. */
function usualDisplay(): Display {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  const headless = asksForHeadless(process.env) || !(DISPLAY || WAYLAND_DISPLAY);
  return process.platform === 'linux' && headless ? 'private' : 'current';
}
