import { AutomationError, messageOf } from '@terminator-kit/core';
import {
  isLive,
  isWaiting,
  type RunRecord,
  type WorkflowRegistryService,
} from '@terminator-kit/run-registry';
import { removeRun, workAtStake } from './remove.ts';

interface PruneRequest {
  olderThanMs: number;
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
  { olderThanMs, workspace, dryRun }: PruneRequest,
): AsyncGenerator<Pruned> {
  const cutoff = Date.now() - olderThanMs;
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
}
