import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { inputOf } from './state.ts';

/** Runs `work` alone among those who send input, in order of arrival. It must not be nested. */
export function withInputLock<T>(desktop: Desktop, progress: Progress, work: () => Promise<T>): Promise<T> {
  const input = inputOf(desktop);
  const previous = input.turn;
  const turn = progress.race(previous).then(work);
  input.turn = Promise.allSettled([previous, turn]);
  return turn;
}
