import { Secrets } from '@terminator-kit/core';
import { outcomeOfRow } from '../outcome.ts';
import { secretValues, type Variables } from '../plan/variables.ts';
import type { RunRecord } from '../run/records.ts';
import { type Row, withoutSecrets } from './read-rows.ts';
import { type BatchSummary, type RowChoices, summarizeBatch, takeUp } from './row-batch.ts';
import { RowLedger, type RowResult } from './row-ledger.ts';

interface RowsRun {
  resultsFile: string;
  choices: RowChoices;
  variables: Variables;
  /** Those that all rows share. */
  secrets: Secrets;
  /** Once it aborts, no further row starts. */
  signal: AbortSignal;
  execute(inputs: Row['inputs']): Promise<RunRecord>;
  onRowStart(row: Row): void;
  onRowEnd(row: Row, result: RowResult, record: RunRecord): void;
}

/** Runs the sequence for each row that has no result yet. */
export async function runRows(rows: Row[], run: RowsRun): Promise<BatchSummary> {
  const ledger = await RowLedger.open(run.resultsFile, rows);
  let ran = 0;
  try {
    for (const row of rows) {
      if (run.signal.aborted) break;
      if (!takeUp(row, ledger, run.choices)) continue;
      run.onRowStart(row);
      await runRow(row, ledger, run);
      ran++;
    }
  } finally {
    await ledger.close();
  }
  return summarizeBatch(rows, ledger, ran, run.resultsFile);
}

async function runRow(row: Row, ledger: RowLedger, run: RowsRun): Promise<void> {
  const { variables, execute, onRowEnd } = run;
  // Another column may repeat a secret, as a link does its token.
  const own = new Secrets();
  for (const [, value] of secretValues(variables, row.inputs)) own.add(value);
  const inputs = run.secrets.maskFields(own.maskFields(withoutSecrets(row.inputs, variables)));
  // If the call throws, nobody knows how far the row got, so this stands.
  ledger.record(row, { status: 'interrupted', inputs });
  const record = await execute(row.inputs);
  const { verdict, message } = outcomeOfRow(record);
  const { step, file, line, screenshot_path } = record.failure ?? {};
  const finished = verdict === 'success' || verdict === 'skipped' ? verdict : 'failed';
  const result = {
    status: record.status === 'cancelled' ? 'interrupted' : finished,
    message,
    inputs,
    output: record.parsed_output,
    duration_ms: record.total_duration_ms,
    had_errors: record.had_errors || undefined,
    failure: record.failure && { step, file, line, screenshot_path },
  } as const;
  ledger.record(row, result);
  onRowEnd(row, result, record);
}
