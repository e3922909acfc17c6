import { unlessMissing } from '@terminator-kit/core';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The entry names its chunks by their hashes, so its text stands for all the code that the daemon can load. */
export function buildIn(root: string): string | undefined {
  return unlessMissing(() => readFileSync(join(root, 'dist', 'session-daemon.js'), 'utf8'));
}
