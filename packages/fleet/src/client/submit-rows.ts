import { AutomationError } from '@terminator-kit/core';
import {
  answerFor,
  type BatchSummary,
  openRun,
  type Row,
  type RowChoices,
  type RowLedger,
  type RowStatus,
  type RowTable,
  runBatch,
  takeUp,
} from '@terminator-kit/workflow';
import pMap from 'p-map';
import type { RunRequest, RunResult } from '../protocol.ts';
import { newId, nextRowId, splitRunId } from '../run-ids.ts';
import type { FleetClient } from './fleet-client.ts';
import { hasEnded, type RunState } from './run-state.ts';
import { AT_ONCE, watchOutages } from './waiting.ts';

interface RowsSubmission {
  file: string;
  table: RowTable;
  choices: RowChoices & { id?: string; wait?: boolean };
  fleet: FleetClient;
  requestFor(row: Row): RunRequest;
  onQueued(id: string, count: number): Promise<void>;
  /** Called as the waiting begins, and then with each run that ends. */
  onProgress(done: number, ended?: RunState): void;
  onOutage(error: Error): void;
}

interface Batch extends RowsSubmission {
  rows: Row[];
  ledger: RowLedger;
}

/**
 * Queues each row that has no result yet as a run of its own. The results file is the one that a local run
 * keeps. It names a row's run before that is sent, so no kill can send a row twice.
 */
export async function submitRows(submission: RowsSubmission): Promise<{ id: string; summary: BatchSummary }> {
  const { file, table, choices, fleet } = submission;
  const { rows } = table;
  let id = '';
  let queued: string[] = [];
  const summary = await runBatch(table, file, choices, async (ledger) => {
    const batch = { ...submission, rows, ledger };
    const lastRun = rows.map((row) => ledger.resultOf(row)?.fleet?.run).findLast(Boolean);
    id = choices.id ?? (lastRun ? splitRunId(lastRun).id : newId(file));
    if (choices.id !== undefined) await refuseOtherInputs(id, batch);
    await pMap(rows, (row) => catchUp(row, batch), AT_ONCE);
    queued = await sendDueRows(id, batch);
    await submission.onQueued(id, queued.length);
    if (choices.wait) await waitForRows(batch);
    return queued.length;
  });
  // A `status` or `cancel` that follows finds the rows by listing them, and must not get their earlier runs.
  if (!choices.wait && queued.length > 0) await fleet.batch(id, queued);
  return { id, summary };
}

/** With a new results file, the server would answer for each row with what it did under the earlier inputs. */
async function refuseOtherInputs(id: string, { rows, ledger, fleet }: Batch): Promise<void> {
  if (rows.some((row) => ledger.resultOf(row)?.fleet?.run.startsWith(`${id}/`))) return;
  const { shared = ledger.sharedDigest } = (await fleet.earlierUse(id)) ?? {};
  if (shared === ledger.sharedDigest) return;
  throw new AutomationError(
    'Conflict',
    `The id ${id} was used for rows with other inputs. Nothing was sent.`,
    {
      hint: 'To start afresh, choose another --id too.',
    },
  );
}

/** Notes what became of a row that an earlier command sent. */
async function catchUp(row: Row, batch: Batch): Promise<void> {
  const open = openRun(row, batch.ledger);
  if (!open) return;
  const state = await batch.fleet.state(open.run);
  if (state && hasEnded(state)) return noteEnding(row, state, batch);
  if (state || open.stage === 'sending') return;
  // The record stays open, since this may merely be the wrong server.
  if (answerFor(row, batch.ledger, batch.choices) === undefined) {
    const { address } = batch.fleet.settings.connection;
    throw new AutomationError(
      'NotFound',
      `Row ${row.number} was sent as ${open.run}, which the server at ${address} does not know. It may have been run.`,
      {
        hint: 'If this is the right server and namespace, look in the application, then add --interrupted retry or --interrupted done.',
      },
    );
  }
  batch.ledger.record(row, { status: 'interrupted', fleet: { ...open, stage: 'ended' } });
}

/** Gives the runs that are new to the server. */
async function sendDueRows(id: string, batch: Batch): Promise<string[]> {
  const { rows, ledger, choices, fleet, requestFor } = batch;
  const runs = new Map<Row, string>();
  for (const row of rows) {
    const open = openRun(row, ledger);
    if (open?.stage === 'sending') runs.set(row, open.run);
    else if (takeUp(row, ledger, choices))
      runs.set(row, nextRowId(id, ledger.keyOf(row).key, ledger.resultOf(row)?.fleet?.run));
  }
  const total = rows.filter((row) =>
    (runs.get(row) ?? ledger.resultOf(row)?.fleet?.run)?.startsWith(`${id}/`),
  ).length;
  const started = await pMap(
    runs,
    async ([row, run]) => {
      const note = (stage: 'sending' | 'sent'): void =>
        ledger.record(row, {
          status: 'interrupted',
          message: 'In the fleet',
          fleet: { run, stage },
        });
      note('sending');
      const isNew = await fleet.start(run, requestFor(row), {
        row: row.number,
        rows: total,
        shared: ledger.sharedDigest,
      });
      note('sent');
      return isNew ? [run] : [];
    },
    AT_ONCE,
  );
  return started.flat();
}

async function waitForRows(batch: Batch): Promise<void> {
  const { rows, ledger, fleet, onProgress, onOutage } = batch;
  const open = rows.flatMap((row) => {
    const { run } = openRun(row, ledger) ?? {};
    return run === undefined ? [] : [{ row, run }];
  });
  const onLook = watchOutages(onOutage);
  let done = rows.length - open.length;
  const wait = async ({ row, run }: (typeof open)[number]): Promise<void> => {
    const state = await fleet.ending(run, onLook);
    noteEnding(row, state, batch);
    onProgress(++done, state);
  };
  onProgress(done);
  await pMap(open, wait, AT_ONCE);
}

function noteEnding(row: Row, state: RunState & RunResult, { ledger }: Batch): void {
  const { id: run, message, step, output, duration_ms, had_errors, screenshot, worker, log } = state;
  const cancelled: RowStatus = state.attempts === 0 ? 'not_run' : 'interrupted';
  const status = state.status === 'cancelled' ? cancelled : state.status;
  ledger.record(row, {
    status,
    message: status === 'interrupted' && step ? `${message}. Last step: ${step}` : message,
    output,
    duration_ms,
    had_errors,
    failure: status === 'failed' && step ? { step, screenshot_path: screenshot } : undefined,
    fleet: { run, stage: 'ended', worker, log },
  });
}
