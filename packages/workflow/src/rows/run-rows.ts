import { summaryOfRun } from '../outcome.ts';
import type { RunRecord } from '../run/records.ts';
import type { RowResult } from './ledger-entries.ts';
import {
  type BatchSummary,
  type Doubt,
  doubtsAbout,
  type RowChoices,
  runBatch,
  takeUp,
} from './row-batch.ts';
import type { RowLedger } from './row-ledger.ts';
import type { Row, RowTable } from './row.ts';

interface RowsRun {
  /** Names the sequence. */
  input: string;
  choices: RowChoices;
  /** Once it aborts, no further row starts. */
  signal: AbortSignal;
  execute(inputs: Row['inputs']): Promise<RunRecord>;
  /** Called before the first row, if some are passed over: this run too may be killed before its summary. */
  onDoubts(doubts: Doubt[]): void;
  /** `left` counts this row. */
  onRowStart(left: number): void;
  onRowEnd(row: Row, result: RowResult, record: RunRecord): void;
}

/** Runs the sequence for each row that has no result yet. */
export function runRows(table: RowTable, run: RowsRun): Promise<BatchSummary> {
  return runBatch(table, run.input, run.choices, async (ledger) => {
    const takenUp = new Set(table.rows.filter((row) => takeUp(row, ledger, run.choices)));
    const doubts = doubtsAbout(
      table.rows.filter((row) => !takenUp.has(row)),
      ledger,
    );
    // Whoever looks for a row in doubt would find its twin, and take that for it.
    const doubted = new Set(doubts.map(({ number }) => ledger.keyOf(table.rows[number - 1] as Row).digest));
    const due = [...takenUp].filter((row) => !doubted.has(ledger.keyOf(row).digest));
    if (due.length > 0) run.onDoubts(doubts);
    let ran = 0;
    for (const row of due) {
      if (run.signal.aborted) break;
      run.onRowStart(due.length - ran++);
      await runRow(row, ledger, run);
    }
    return ran;
  });
}

async function runRow(row: Row, ledger: RowLedger, { execute, onRowEnd }: RowsRun): Promise<void> {
  // If the call throws, nobody knows how far the row got, so this stands.
  ledger.record(row, { status: 'interrupted' });
  const record = await execute(row.inputs);
  const { step, file, line, screenshot_path } = record.failure ?? {};
  const result = {
    ...summaryOfRun(record),
    failure: record.failure && { step, file, line, screenshot_path },
  };
  ledger.record(row, result);
  onRowEnd(row, result, record);
}
