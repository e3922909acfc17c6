import type { Point } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { withHands } from './hands.ts';
import { inputOf } from './state.ts';

// A script's own steps of a gesture. They aim at no element, so no effect is read.

export function movePointer(desktop: Desktop, to: Point, progress: Progress): Promise<void> {
  return inputOf(desktop).port.movePointer(to, progress);
}

/** Holds or releases the left button where the pointer is. */
export function setLeftButton(desktop: Desktop, down: boolean, progress: Progress): Promise<void> {
  return withHands(desktop, (hands) => hands.setButton('left', down, progress));
}
