// What a batch of rows means, on this machine and in a fleet.
import { projectName } from '@terminator-kit/ts-project';
import { join, parse } from 'node:path';
import { checkExport, exportRows } from './export-rows.ts';
import { isUndecided, type RowResult, type RowStatus } from './ledger-entries.ts';
import type { RowFormat } from './read-rows.ts';
import { RowLedger } from './row-ledger.ts';
import type { Row, RowTable } from './row.ts';

export interface RowChoices extends RowFormat {
  /** The results file, if not the one beside the rows. */
  results?: string;
  export?: string;
  retryFailed?: boolean;
  /** What to do about one interruption, or without its name about all. */
  interrupted?: { answer: 'retry' | 'done'; interruption?: string }[];
  sameOrder?: boolean;
}

/** A row that may or may not have been entered, which only a person can tell. */
export interface Doubt extends Pick<Row, 'number' | 'line'> {
  interruption: string;
  /** Without its secrets. */
  inputs: Row['inputs'];
  /** How many rows with the same cells are known to have been entered. */
  twins: number;
  /** For a row that waits for approval: where to give that. */
  waiting?: string;
}

export interface BatchSummary {
  rows: number;
  /** How many rows this round ran or queued. */
  ran: number;
  counts: Record<Exclude<RowStatus, 'waiting'>, number> & { waiting?: number };
  complete: boolean;
  inDoubt: Doubt[];
  /** Some row is with a fleet still. */
  isOpen: boolean;
  resultsFile: string;
  exportFile?: string;
}

/** Gives the results file, once the choices are known to be usable. `input` names the sequence. */
export function checkChoices(table: RowTable, input: string, choices: RowChoices): string {
  const { dir, name } = parse(table.file);
  const project = table.rules.source?.workflow?.project;
  const sequenceName = (project ? projectName(project) : parse(input).name).replace(
    /[^\p{L}\p{N}_-]+/gu,
    '-',
  );
  const resultsFile = choices.results ?? join(dir, `${name}.${sequenceName}.results.jsonl`);
  if (choices.export !== undefined) checkExport(choices.export, table, resultsFile);
  return resultsFile;
}

/** Holds the results file while `work` runs or queues rows, and gives their number. */
export async function runBatch(
  table: RowTable,
  input: string,
  choices: RowChoices,
  work: (ledger: RowLedger) => Promise<number>,
): Promise<BatchSummary> {
  const ledger = await RowLedger.open(checkChoices(table, input, choices), table, choices);
  let ran: number;
  try {
    ran = await work(ledger);
  } finally {
    await ledger.close();
    // Also after an error, or an earlier export would pass for this run's.
    if (choices.export !== undefined) await exportRows(choices.export, ledger);
  }
  const { rows } = table;
  const counts: BatchSummary['counts'] = { success: 0, skipped: 0, failed: 0, interrupted: 0, not_run: 0 };
  for (const { status = 'not_run' } of rows.map((row): Partial<RowResult> => ledger.resultOf(row) ?? {}))
    counts[status] = (counts[status] ?? 0) + 1;
  return {
    rows: rows.length,
    ran,
    counts,
    complete: counts.success + counts.skipped === rows.length,
    inDoubt: doubtsAbout(rows, ledger),
    isOpen: rows.some((row) => openRun(row, ledger)),
    resultsFile: ledger.path,
    exportFile: choices.export,
  };
}

/** The row's run in a fleet, while its end is not in the results file. */
export function openRun(row: Row, ledger: RowLedger): RowResult['fleet'] {
  const { status, fleet } = ledger.resultOf(row) ?? {};
  return status === 'interrupted' && fleet?.stage !== 'ended' ? fleet : undefined;
}

/** What the user has said about the row's present interruption. */
export function answerFor(
  row: Row,
  ledger: RowLedger,
  { interrupted = [] }: RowChoices,
): 'retry' | 'done' | undefined {
  const about = (name?: string): 'retry' | 'done' | undefined =>
    interrupted.find(({ interruption }) => interruption === name)?.answer;
  const { status, interruption } = ledger.resultOf(row) ?? {};
  // An answer for all is about interruptions, and must not start a second run of a row that waits.
  return about(interruption) ?? (status === 'waiting' ? undefined : about(undefined));
}

/** Applies the choices to the row's earlier result, and says whether the row is to be run. */
export function takeUp(row: Row, ledger: RowLedger, choices: RowChoices): boolean {
  const earlier = ledger.resultOf(row);
  if (earlier === undefined || earlier.status === 'not_run') return true;
  if (!isUndecided(earlier.status)) return earlier.status === 'failed' && choices.retryFailed === true;
  // It may be queued still, and would then be entered twice.
  if (openRun(row, ledger)) return false;
  const answer = answerFor(row, ledger, choices);
  const message = `${earlier.status === 'waiting' ? 'Waiting' : 'Interrupted'}, then counted as done`;
  if (answer === 'done') ledger.record(row, { ...earlier, status: 'success', message });
  return answer === 'retry';
}

export function doubtsAbout(rows: Row[], ledger: RowLedger): Doubt[] {
  const entered = new Map<string, number>();
  for (const row of ledger.table.rows) {
    const { digest } = ledger.keyOf(row);
    if (ledger.resultOf(row)?.status === 'success') entered.set(digest, (entered.get(digest) ?? 0) + 1);
  }
  return rows.flatMap((row) => {
    const { status, interruption = '', inputs = {}, message, fleet } = ledger.resultOf(row) ?? {};
    if (!isUndecided(status) || openRun(row, ledger)) return [];
    const twins = entered.get(ledger.keyOf(row).digest) ?? 0;
    const waiting = status === 'waiting' && { waiting: `${message} (${fleet?.worker})` };
    return { number: row.number, line: row.line, interruption, inputs, twins, ...waiting };
  });
}
