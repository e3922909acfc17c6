// What a batch of rows means, on this machine and in a fleet.
import { join, parse } from 'node:path';
import type { Row } from './read-rows.ts';
import type { RowLedger, RowResult, RowStatus } from './row-ledger.ts';

export interface RowChoices {
  /** The results file, if not the one beside the rows. */
  results?: string;
  retryFailed?: boolean;
  interrupted?: 'retry' | 'done';
}

export interface BatchSummary {
  rows: number;
  /** How many rows this round ran or queued. */
  ran: number;
  counts: Record<RowStatus, number>;
  complete: boolean;
  /** Rows that may or may not have been entered, which only a person can tell. */
  inDoubt: Row[];
  /** Some row is with a fleet still. */
  isOpen: boolean;
  resultsFile: string;
}

export function resultsFileFor(rowsFile: string, input: string, { results }: RowChoices): string {
  const { dir, name } = parse(rowsFile);
  const sequenceName = parse(input).name.replace(/[^\p{L}\p{N}_-]+/gu, '-');
  return results ?? join(dir, `${name}.${sequenceName}.results.jsonl`);
}

/** The row's run in a fleet, while its end is not in the results file. */
export function openRun(row: Row, ledger: RowLedger): RowResult['fleet'] {
  const { status, fleet } = ledger.resultOf(row) ?? {};
  return status === 'interrupted' && fleet?.stage !== 'ended' ? fleet : undefined;
}

/** Applies the choices to the row's earlier result, and says whether the row is to be run. */
export function takeUp(
  row: Row,
  ledger: RowLedger,
  { retryFailed = false, interrupted }: RowChoices,
): boolean {
  const earlier = ledger.resultOf(row);
  if (earlier === undefined || earlier.status === 'not_run') return true;
  if (earlier.status !== 'interrupted') return earlier.status === 'failed' && retryFailed;
  // It may be queued still, and would then be entered twice.
  if (openRun(row, ledger)) return false;
  if (interrupted === 'done')
    ledger.record(row, { ...earlier, status: 'success', message: 'Interrupted, then counted as done' });
  return interrupted === 'retry';
}

export function summarizeBatch(
  rows: Row[],
  ledger: RowLedger,
  ran: number,
  resultsFile: string,
): BatchSummary {
  const statusOf = (row: Row): RowStatus => ledger.resultOf(row)?.status ?? 'not_run';
  const counts = { success: 0, skipped: 0, failed: 0, interrupted: 0, not_run: 0 };
  for (const row of rows) counts[statusOf(row)]++;
  return {
    rows: rows.length,
    ran,
    counts,
    complete: counts.success + counts.skipped === rows.length,
    inDoubt: rows.filter((row) => statusOf(row) === 'interrupted' && !openRun(row, ledger)),
    isOpen: rows.some((row) => openRun(row, ledger)),
    resultsFile,
  };
}
