import { AutomationError } from '@terminator-kit/core';
import pMap from 'p-map';
import { isGood } from '../protocol.ts';
import type { Batch } from './batch.ts';
import type { FleetClient } from './fleet-client.ts';
import { hasEnded, type RunState } from './run-state.ts';
import { AT_ONCE, watchOutages } from './waiting.ts';

const SUBMISSIONS_SHOWN = 20;

export interface BatchState {
  id: string;
  file: string;
  status: string;
  /** How many rows have each status. */
  counts: Record<string, number>;
  states: RunState[];
}

export interface Overview {
  queue: string;
  workers: { name: string; seen_at: Date }[];
  submissions: { id: string; file: string; submitted_at: Date; status: string }[];
}

/** How far the run or the batch with this id has got. */
export async function standingOf(fleet: FleetClient, id: string): Promise<RunState | BatchState> {
  return (await fleet.state(id)) ?? batchState(fleet, id, await requireBatch(fleet, id));
}

/** Waits until the run, or each run of the batch, has ended. One that ends by itself first keeps its own result. */
export async function cancelSubmission(
  fleet: FleetClient,
  id: string,
  onOutage: (error: Error) => void,
): Promise<RunState | BatchState> {
  const onLook = watchOutages(onOutage);
  if (await fleet.state(id)) {
    await fleet.requestCancel(id);
    return fleet.ending(id, onLook);
  }
  const batch = await requireBatch(fleet, id);
  const open = batch.runs.filter((run) => run.open);
  await pMap(open, (run) => fleet.requestCancel(run.id), AT_ONCE);
  await pMap(open, (run) => fleet.ending(run.id, onLook), AT_ONCE);
  return batchState(fleet, id, batch);
}

export async function overviewOf(fleet: FleetClient): Promise<Overview> {
  const [workers, latest] = await Promise.all([fleet.workers(), fleet.latest(SUBMISSIONS_SHOWN)]);
  const submissions = await pMap(latest, async ({ id, label: { file, rows }, submittedAt }) => ({
    id,
    file,
    submitted_at: submittedAt,
    status:
      rows === undefined
        ? ((await fleet.state(id))?.status ?? 'forgotten')
        : `${rows} rows, ${await fleet.unfinishedRows(id)} unfinished`,
  }));
  return { queue: fleet.settings.queue, workers, submissions };
}

async function requireBatch(fleet: FleetClient, id: string): Promise<Batch> {
  const batch = await fleet.batch(id);
  if (batch) return batch;
  throw new AutomationError(
    'NotFound',
    `There is no run "${id}" in the namespace ${fleet.settings.namespace}`,
    {
      hint: "Temporal forgets a run once the namespace's retention period has passed.",
    },
  );
}

async function batchState(fleet: FleetClient, id: string, batch: Batch): Promise<BatchState> {
  const found = await pMap(batch.runs, (run) => fleet.state(run.id), AT_ONCE);
  const states = found.filter((state) => state !== undefined);
  const absent = batch.unsent + found.length - states.length;
  const counts: Record<string, number> = absent > 0 ? { not_on_server: absent } : {};
  for (const { status } of states) counts[status] = (counts[status] ?? 0) + 1;
  return { id, file: batch.label.file, status: statusOfBatch(states, absent), counts, states };
}

function statusOfBatch(states: RunState[], absent: number): string {
  if (!states.every(hasEnded)) return 'running';
  const others = new Set(states.filter((state) => !isGood(state)).map(({ status }) => status));
  if (absent > 0 || others.has('failed') || others.has('interrupted')) return 'failed';
  return others.has('cancelled') ? 'cancelled' : others.has('waiting') ? 'waiting' : 'success';
}
