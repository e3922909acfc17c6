import { headOf } from '@terminator-kit/core';
import { join } from 'node:path';
import type { Session } from './session.ts';
import { textOf } from './stored-secrets.ts';

const MAX_LENGTH = 8000;

export const SUMMARY_FILE = 'summary.md';

/** The run's account of its work: its `summary.md`, or else the first that a step gave to `step complete`. */
export function summaryOf({ run, launch, saved }: Session): string | undefined {
  const written = textOf(join(run.directory, SUMMARY_FILE)).trim();
  return headOf(launch.masker.maskText(written || (saved.summary ?? '')), MAX_LENGTH) || undefined;
}
