import { AutomationError, isRecord, parseJson, readTextFile } from '@terminator-kit/core';
import { existsSync } from 'node:fs';
import type { Failure } from '../run/records.ts';

export const LEDGER_VERSION = 2;
const MAX_LEDGER_BYTES = 500 * 1024 * 1024;

/** `waiting` is a job's run on a fleet that stopped for approval. */
export type RowStatus = 'success' | 'skipped' | 'failed' | 'interrupted' | 'waiting' | 'not_run';

/** Only a person can say whether such a row was done. */
export function isUndecided(status: RowStatus | undefined): boolean {
  return status === 'interrupted' || status === 'waiting';
}

export interface RowResult {
  status: RowStatus;
  message?: string;
  output?: unknown;
  duration_ms?: number;
  /** Some step failed, and the row went on. */
  had_errors?: boolean;
  failure?: Pick<Failure, 'step' | 'file' | 'line' | 'screenshot_path'>;
  /** For a row that was given to a fleet: its run, how far that is known to have got, and where. */
  fleet?: { run: string; stage: 'sending' | 'sent' | 'ended'; worker?: string; log?: string };
}

/** A line of the results file. Each stands alone, so that any may be deleted. */
export interface Entry extends RowResult {
  version: number;
  row: number;
  key: string;
  /** The row's cells, without its secrets. */
  inputs?: Record<string, unknown>;
  /** The other inputs that it was run with. Version 1 has none. */
  shared?: Record<string, unknown>;
  sheet?: string;
  /** Of the hash of its secret cells. */
  salt?: string;
  /** Names this one interruption, so that an answer to it is not taken for an answer to the next. */
  interruption?: string;
}

/** The last line for each key. */
export function readEntries(path: string): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  const lines = existsSync(path) ? readTextFile(path, MAX_LEDGER_BYTES, { mayBeCut: true }).split('\n') : [];
  for (const [index, line] of lines.entries()) {
    if (line.trim() === '') continue;
    const entry = parseJson(line);
    // A kill can cut the last line short.
    const mayBeCut = index === lines.length - 1 && (index > 0 || line.startsWith('{"version"'));
    if (entry === undefined && mayBeCut) continue;
    if (
      !isRecord(entry) ||
      (entry.version !== 1 && entry.version !== LEDGER_VERSION) ||
      typeof entry.key !== 'string'
    ) {
      throw new AutomationError(
        'InvalidFile',
        `${path}:${index + 1}: this is not a result that this release wrote`,
        {
          hint: 'Repair the line, or choose another file with --results.',
        },
      );
    }
    entries.set(entry.key, entry as unknown as Entry);
  }
  return entries;
}
