import { AutomationError, messageOf } from '@terminator-kit/core';
import {
  hasFailed,
  isLive,
  type RunRecord,
  type WorkflowRegistryService,
} from '@terminator-kit/run-registry';
import { existsSync } from 'node:fs';
import { checkoutOf, worktreeOf } from './locate.ts';
import { removeWorktreeIfClean, workOnlyInWorktree } from './remove.ts';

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
    let kept: string | undefined;
    try {
      kept = await reasonToKeep(registry, record);
      if (!kept && !dryRun) await removeRun(registry, record);
    } catch (error) {
      kept = messageOf(error);
    }
    yield { record, kept };
  }
}

async function reasonToKeep(
  registry: WorkflowRegistryService,
  record: RunRecord,
): Promise<string | undefined> {
  if (registry.hasOrphans(record)) return 'its steps are still running';
  if (!record.worktreeBranch) return undefined;
  if (!existsSync(checkoutOf(record).directory)) {
    const left = existsSync(record.worktreePath ?? '');
    return left ? `${record.originalRepoPath} is gone, so its worktree cannot be checked` : undefined;
  }
  const unsaved = await workOnlyInWorktree(record);
  if (unsaved) return `its worktree stays because ${unsaved}`;
  return (await isMerged(record)) ? undefined : `${record.worktreeBranch} is not merged`;
}

/** Whether a local branch that is no run's holds all of this run's commits. */
async function isMerged(record: RunRecord): Promise<boolean> {
  const git = checkoutOf(record);
  const tip = await git.commitOf(`refs/heads/${record.worktreeBranch}`);
  if (!tip || tip === record.worktreeBase) return true;
  const holders = await git.run('for-each-ref', '--contains', tip, '--format=%(refname)', 'refs/heads');
  return holders.split('\n').some((name) => name !== '' && !name.startsWith('refs/heads/worktree/'));
}

async function removeRun(registry: WorkflowRegistryService, record: RunRecord): Promise<void> {
  const { workspace, runKey, runId, worktreeBranch } = record;
  // Holding the claim keeps a recovery from starting in a worktree that is about to go.
  const claimId = hasFailed(record)
    ? (await registry.claimRunRecovery(workspace, runKey, undefined, runId)).claimId
    : undefined;
  try {
    const git = checkoutOf(record);
    if (worktreeBranch && existsSync(git.directory)) {
      if (worktreeOf(record)) {
        const { removed, reason } = await removeWorktreeIfClean(record);
        if (!removed) throw new AutomationError('Conflict', `its worktree stays because ${reason}`);
      } else if (record.worktreePath && !existsSync(record.worktreePath)) {
        await git.attempt('worktree', 'remove', record.worktreePath);
      }
      if (await git.commitOf(`refs/heads/${worktreeBranch}`))
        await git.exclusively(() => git.run('branch', '-D', worktreeBranch));
    }
    await registry.removeRun(record, claimId);
  } catch (error) {
    if (claimId) await registry.releaseRunRecoveryClaim(workspace, runKey, claimId);
    throw error;
  }
}
