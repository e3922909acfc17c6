import type { Row, RowLedger, RowResult } from '@terminator-kit/workflow';
import { join, parse } from 'node:path';
import type { SequenceReport } from '@terminator-kit/report/sequence';
import type { RunOptions } from './run-options.ts';
import type { Terminal } from './terminal.ts';

// What `--each` means, on this machine and in a fleet.

const BAR_WIDTH = 30;

export type RowFlags = Pick<RunOptions, 'results' | 'retryFailed' | 'interrupted'>;

export function resultsFileFor(rowsFile: string, input: string, { results }: RowFlags): string {
  const { dir, name } = parse(rowsFile);
  const sequenceName = parse(input).name.replace(/[^\p{L}\p{N}_-]+/gu, '-');
  return results ?? join(dir, `${name}.${sequenceName}.results.jsonl`);
}

/** The row's run in a fleet, while its end is not in the results file. */
export function openRun(row: Row, ledger: RowLedger): RowResult['fleet'] {
  const { status, fleet } = ledger.resultOf(row) ?? {};
  return status === 'interrupted' && fleet?.stage !== 'ended' ? fleet : undefined;
}

/** Applies the flags to the row's earlier result, and says whether the row is to be run. */
export function takeUp(row: Row, ledger: RowLedger, { retryFailed = false, interrupted }: RowFlags): boolean {
  const earlier = ledger.resultOf(row);
  if (earlier === undefined || earlier.status === 'not_run') return true;
  if (earlier.status !== 'interrupted') return earlier.status === 'failed' && retryFailed;
  // It may be queued still, and would then be entered twice.
  if (openRun(row, ledger)) return false;
  if (interrupted === 'done')
    ledger.record(row, { ...earlier, status: 'success', message: 'Interrupted, then counted as done' });
  return interrupted === 'retry';
}

export function drawBar(done: number, total: number): string {
  return `[${'#'.repeat(Math.round((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '.')}] ${done}/${total}`;
}

export function interruptedNotice(file: string, { line, number }: Row): string {
  return (
    `${file}:${line}: row ${number} was interrupted, and may or may not have been entered. ` +
    'Look in the application, then rerun with --interrupted retry or --interrupted done.'
  );
}

/** Gives the exit code. */
export function summarize(
  batch: { rows: Row[]; ledger: RowLedger; ran: number; file: string; resultsFile: string },
  { terminal, files }: { terminal: Terminal; files?: SequenceReport },
): number {
  const { rows, ledger, ran, file, resultsFile } = batch;
  const counts = { success: 0, skipped: 0, failed: 0, interrupted: 0, not_run: 0 };
  for (const row of rows) {
    const status = ledger.resultOf(row)?.status ?? 'not_run';
    counts[status]++;
    if (status === 'interrupted' && !openRun(row, ledger)) terminal.warn(interruptedNotice(file, row));
  }
  if (rows.some((row) => openRun(row, ledger)))
    terminal.warn(
      'Rows that were sent to a fleet are left to it. Collect them: terminator fleet submit --wait',
    );
  if (counts.failed > 0) terminal.warn('Rerun with --retry-failed to run the failed rows again.');
  const complete = counts.success + counts.skipped === rows.length;
  const parts = Object.entries(counts).flatMap(([status, count]) =>
    count > 0 ? `${count} ${status.replace('_', ' ')}` : [],
  );
  const tally = `${rows.length} rows, ${ran} run now: ${parts.join(', ')}`;
  files?.finishRows(complete, tally);
  terminal.say(`${complete ? 'SUCCESS' : 'FAILURE'}: ${tally}`);
  terminal.say(`Results: ${resultsFile}`);
  terminal.result({
    status: complete ? 'success' : 'failed',
    rows: rows.length,
    ran,
    counts,
    results_file: resultsFile,
  });
  return complete ? 0 : 1;
}
