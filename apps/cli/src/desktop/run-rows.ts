import type { Progress } from '@terminator-kit/core';
import {
  outcomeOfRow,
  type PreparedSequence,
  readRows,
  type Row,
  RowLedger,
  type RowResult,
  type RunRecord,
  withoutSecrets,
} from '@terminator-kit/workflow';
import type { SequenceReport } from '@terminator-kit/report/sequence';
import { drawBar, resultsFileFor, summarize, takeUp } from './row-batch.ts';
import type { RunOptions } from './run-options.ts';
import type { Terminal } from './terminal.ts';

export interface RowsLaunch {
  input: string;
  options: RunOptions;
  terminal: Terminal;
  progress: Progress;
  prepared: PreparedSequence;
  files?: SequenceReport;
  execute(inputs: Row['inputs']): Promise<RunRecord>;
}

/** Runs the sequence for each row that has no result yet, and gives the exit code. */
export async function runRows(file: string, launch: RowsLaunch): Promise<number> {
  const { options, terminal, progress, prepared } = launch;
  const rows = await readRows(file, prepared, (message) => terminal.warn(message));
  const resultsFile = resultsFileFor(file, launch.input, options);
  const ledger = await RowLedger.open(resultsFile, rows);
  const bar =
    process.stderr.isTTY && !options.verbose ? (await import('log-update')).logUpdateStderr : undefined;
  let ran = 0;
  try {
    for (const row of rows) {
      if (progress.signal.aborted) break;
      if (!takeUp(row, ledger, options)) continue;
      bar?.(drawBar(row.number - 1, rows.length));
      const result = await runRow(row, ledger, launch);
      ran++;
      bar?.clear();
      const line = `${drawBar(row.number, rows.length)} ${result.status}`;
      if (result.status !== 'success') terminal.say(`${line}: ${result.message}`);
      else if (bar) terminal.log(line);
      else terminal.say(line);
    }
  } finally {
    bar?.clear();
    bar?.done();
    await ledger.close();
  }
  return summarize({ rows, ledger, ran, file, resultsFile }, launch);
}

async function runRow(
  row: Row,
  ledger: RowLedger,
  { prepared, execute, files }: RowsLaunch,
): Promise<RowResult> {
  const inputs = withoutSecrets(row.inputs, prepared.plan.variables);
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
  files?.addRow(row.number, record);
  return result;
}
