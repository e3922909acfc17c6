import { AutomationError, messageOf, namesIn } from '@terminator-kit/core';
import {
  isLive,
  isWaiting,
  type RunRecord,
  type WorkflowRegistryService,
} from '@terminator-kit/run-registry';
import { rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { removeRun, workAtStake } from './remove.ts';

/** A workflow that has just been written has no run yet. */
const LAUNCH_MS = 60_000;
const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

interface PruneRequest {
  /** Such as `7d`. */
  olderThan: string;
  workspace?: string;
  dryRun?: boolean;
}

interface Pruned {
  record: RunRecord;
  /** Why the run stays, if it does. */
  kept?: string;
}

/** Removes old finished runs with their worktrees and branches, wherever that loses no work. */
export async function* pruneRuns(
  registry: WorkflowRegistryService,
  { olderThan, workspace, dryRun }: PruneRequest,
): AsyncGenerator<Pruned> {
  const cutoff = Date.now() - parseAge(olderThan);
  for (const record of await registry.listRuns(workspace)) {
    if (isLive(record) || Date.parse(record.finishedAt ?? record.startedAt) > cutoff) continue;
    const check = async (current: RunRecord): Promise<void> => {
      if (isWaiting(current)) throw new AutomationError('Conflict', 'it is waiting for approval');
      const atStake = await workAtStake(registry, current);
      if (atStake.length > 0) throw new AutomationError('Conflict', atStake.join('; '));
    };
    let kept = registry.hasOrphans(record) ? 'its steps are still running' : undefined;
    try {
      // A run that stays is not even claimed.
      if (!kept) await check(record);
      if (!kept && !dryRun) await removeRun(registry, record, check);
    } catch (error) {
      kept = messageOf(error);
    }
    yield { record, kept };
  }
  if (!dryRun) await pruneFixes(registry, Math.min(cutoff, Date.now() - LAUNCH_MS));
}

/** Each of its folders holds a workflow that `fix` wrote. */
export function fixesFolder({ home }: WorkflowRegistryService): string {
  return join(home, 'fixes');
}

async function pruneFixes(registry: WorkflowRegistryService, cutoff: number): Promise<void> {
  let isAllKnown = true;
  const runs = await registry.listRuns(undefined, { onUnreadable: () => void (isAllKnown = false) });
  if (!isAllKnown) return;
  const inUse = new Set(runs.map(({ workflowPath }) => basename(dirname(workflowPath))));
  for (const name of namesIn(fixesFolder(registry))) {
    const folder = join(fixesFolder(registry), name);
    const writtenAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (!inUse.has(name) && writtenAt < cutoff) rmSync(folder, { recursive: true, force: true });
  }
}

function parseAge(age: string): number {
  const [, count, unit = ''] = /^(\d+(?:\.\d+)?) ?([smhdw])$/.exec(age.trim()) ?? [];
  const seconds = SECONDS[unit];
  if (seconds) return Number(count) * seconds * 1000;
  throw new AutomationError(
    'InvalidArgument',
    `--older-than needs a number and a unit (s, m, h, d or w), such as 7d, not "${age}"`,
  );
}
