import { statSync } from 'node:fs';
import { join } from 'node:path';
import { isLive, type RunRecord } from './record.ts';

/** How long a run has been at work, over all of its attempts. */
export function durationOf(record: RunRecord, directory: string): number {
  return (record.earlierMs ?? 0) + Math.max(0, endOf(record, directory) - Date.parse(record.startedAt));
}

/** A run that was killed is closed whenever somebody notices, so its last output dates its end. */
export function endOf(record: RunRecord, directory: string): number {
  if (isLive(record)) return Date.now();
  if (record.finishedAt && !record.stale) return Date.parse(record.finishedAt);
  const log = statSync(join(directory, 'output.log'), { throwIfNoEntry: false });
  return log ? Math.round(log.mtimeMs) : Date.parse(record.startedAt);
}
