import { startProcess } from '@terminator-kit/process';
import type { Socket } from 'node:net';

/** A program that we start has only so many descriptors free. */
const MOST_EACH = 24;

/** Hands connections to a `cat`, which holds them after we have gone, and ends when their application does. */
export function keepOpen([first, ...others]: readonly Socket[]): void {
  if (!first) return;
  const { child, started } = startProcess('cat', [], {
    stdio: [first, 'ignore', 'ignore', ...others.slice(0, MOST_EACH)],
    cwd: '/',
    independent: true,
  });
  started.catch(() => undefined);
  child.unref();
  keepOpen(others.slice(MOST_EACH));
}
