import type { Driver } from '@terminator-kit/accessibility';
import { Progress } from '@terminator-kit/core';

/** GTK's file chooser, for one, checks the path in the background, and lets the file be written only then. */
const QUIET_MS = 400;
/** For one that keeps changing, as a clock does. */
const RESTLESS_MS = 2000;
/** For one that does not answer, as during a slow save. */
const BUSY_MS = 15_000;

export interface LastInput {
  pid: number;
  at: number;
}

/** Lets the application that got the last input finish with it, before its display is ended under it. */
export async function windDown(
  { tree, windows }: Pick<Driver, 'tree' | 'windows'>,
  { pid, at }: LastInput,
): Promise<void> {
  const timeoutMs = at + BUSY_MS - performance.now();
  if (timeoutMs <= 0) return;
  let quietAt = at + QUIET_MS;
  const unsubscribe = tree.onChange((changed) => {
    if (changed === pid) quietAt = Math.min(performance.now() + QUIET_MS, at + RESTLESS_MS);
  });
  await Progress.run({ timeoutMs }, async (progress) => {
    do {
      await progress.sleep(quietAt - performance.now());
      // An application that is busy announces nothing, but neither does it answer.
      const window = windows.list().find((one) => one.pid === pid);
      if (window) await windows.drain(window.handle, progress);
    } while (performance.now() < quietAt);
  })
    // One that never answers, or has lost its display, is ended as it is.
    .catch(() => undefined)
    .finally(unsubscribe);
}
