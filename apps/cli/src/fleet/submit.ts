import { type EndStatus, newId, type RunRequest, type Submission } from '@terminator-kit/fleet';
import {
  describeRow,
  describeStanding,
  type FleetClient,
  refuseOtherUse,
  watchOutages,
} from '@terminator-kit/fleet/client';
import { type Prepared, prepareSubmission } from '@terminator-kit/fleet/submission';
import { submitRows } from '@terminator-kit/fleet/rows';
import { createRuntime } from '@terminator-kit/sdk';
import type { Row, RowChoices, RowTable } from '@terminator-kit/workflow';
import { resolve } from 'node:path';
import { printSummary, RowProgress, warnOfDoubts } from '../desktop/row-output.ts';
import type { Terminal } from '../desktop/terminal.ts';
import { outageWarning, suggest, warnIfNoWorker } from './advice.ts';
import { type ClientFlags, type FleetCommand, runCommand } from './with-fleet.ts';

/** What `workflow-mcp run-workflow` exits with. A sequence exits with 0 or 1. */
const JOB_EXIT_CODES: Record<EndStatus, number> = {
  success: 0,
  failed: 1,
  skipped: 2,
  waiting: 3,
  interrupted: 130,
  cancelled: 130,
};

export interface SubmitFlags extends ClientFlags, RowChoices, Pick<Submission, 'prompt' | 'runner' | 'job'> {
  inputs?: Record<string, unknown>;
  id?: string;
  wait?: boolean;
  retries: number;
  lostAfter: number;
  secret?: string[];
  include?: string[];
  each?: string;
}

export function submit(file: string, flags: SubmitFlags): Promise<void> {
  return runCommand(flags, async (command) => {
    const { submission, table, forRow } = await check(file, flags, command);
    const policy = { retries: flags.retries, lostAfterMs: flags.lostAfter * 1000 };
    const request = { ...submission, ...policy };
    const { terminal } = command;
    return command.connect(async (fleet) => {
      if (flags.id !== undefined)
        await refuseOtherUse(fleet, flags.id, request, {
          isBatch: table !== undefined,
          statusCommand: suggest('status', flags.id),
        });
      if (!table) return submitOne(fleet, terminal, request, flags);
      const requestFor = (row: Row): RunRequest => ({ ...forRow(row), ...policy });
      return submitBatch(fleet, terminal, { file, table, requestFor }, flags);
    });
  });
}

async function check(
  file: string,
  flags: SubmitFlags,
  { terminal, progress }: FleetCommand,
): Promise<Prepared> {
  const { inputs = {}, secret: secrets = [], include = [] } = flags;
  const warnings = new Set<string>();
  const runtime = createRuntime({});
  try {
    return await prepareSubmission(
      { ...flags, file: resolve(file), inputs, secrets, include },
      { progress, registry: runtime.registry, warn: (message) => warnings.add(message) },
    );
  } finally {
    for (const warning of warnings) terminal.warn(warning);
    await runtime.close();
  }
}

async function submitOne(
  fleet: FleetClient,
  terminal: Terminal,
  request: RunRequest,
  { id = newId(request.main), wait }: SubmitFlags,
): Promise<number> {
  const isNew = await fleet.start(id, request);
  // Two submissions may have raced for the id.
  if (!isNew)
    await refuseOtherUse(fleet, id, request, { isBatch: false, statusCommand: suggest('status', id) });
  terminal.say(isNew ? `Queued ${id}.` : `${id} was submitted before, and is not run again.`);
  if (isNew) await warnIfNoWorker(fleet, terminal);
  if (!wait) {
    terminal.say(`Look at it: ${suggest('status', id)}`);
    terminal.result({ id, queued: isNew ? 1 : 0 });
    return 0;
  }
  const noticeOutage = watchOutages(outageWarning(terminal));
  let shown = '';
  const result = await fleet.ending(id, (seen) => {
    noticeOutage(seen);
    if (seen instanceof Error || seen.status !== 'running') return;
    const line = `Running on ${seen.worker}${seen.step ? `: ${seen.step}` : ''}`;
    if (line !== shown) terminal.say((shown = line));
  });
  terminal.print(describeStanding(result));
  return request.kind === 'job' ? JOB_EXIT_CODES[result.status] : Number(result.status !== 'success');
}

async function submitBatch(
  fleet: FleetClient,
  terminal: Terminal,
  batch: { file: string; table: RowTable; requestFor(row: Row): RunRequest },
  flags: SubmitFlags,
): Promise<number> {
  const { file: rowsFile, rows } = batch.table;
  const bar = await RowProgress.open(terminal, rows.length);
  const { id, summary } = await submitRows({
    ...batch,
    fleet,
    choices: flags,
    async onQueued(id, queued) {
      terminal.say(`Queued ${queued} of ${rows.length} rows as ${id}.`);
      if (queued > 0) await warnIfNoWorker(fleet, terminal);
    },
    onProgress(done, ended) {
      if (ended) bar.rowEnded(done, ended.status === 'success' ? undefined : describeRow(ended));
      bar.show(done);
    },
    onOutage: outageWarning(terminal),
  }).finally(() => bar.close());
  if (flags.wait) return printSummary(terminal, rowsFile, summary);
  warnOfDoubts(terminal, rowsFile, summary.inDoubt);
  terminal.say(`Look at them: ${suggest('status', id)}`);
  terminal.say(`Repeat this command with --wait to collect the results in ${summary.resultsFile}.`);
  terminal.result({ id, rows: summary.rows, queued: summary.ran, results_file: summary.resultsFile });
  return 0;
}
