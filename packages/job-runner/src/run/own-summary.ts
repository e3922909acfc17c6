import { headOf, readTextFile } from '@terminator-kit/core';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Session } from './session.ts';

const MAX_LENGTH = 8000;

/** The run's account of its work: its `summary.md`, or else the first that a step gave to `step complete`. */
export function summaryOf({ run, launch, saved }: Session): string | undefined {
  const path = join(run.directory, 'summary.md');
  let written = '';
  try {
    if (existsSync(path)) written = readTextFile(path);
  } catch {
    // One that is not text words no commit.
  }
  return headOf(launch.masker.maskText(written.trim() || (saved.summary ?? '')), MAX_LENGTH) || undefined;
}
