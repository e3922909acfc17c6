import type { RunOptions } from '@terminator-kit/job-runner';
import {
  assertRecoverable,
  type RunRecord,
  type WorkflowRegistryService,
} from '@terminator-kit/run-registry';

export interface RecoveryChoices {
  runner?: string;
  job?: string;
  acceptChanges?: boolean;
  fromFailedStep?: boolean;
  dryRun?: boolean;
  /** A claim that a host has already made. */
  claimId?: string;
  /** The session that the replay will belong to. */
  ownerSessionId?: string;
}

/** Claims a failed run and has `replay` run it. A claim that never became a run is given back. */
export async function withRecovery<T>(
  registry: WorkflowRegistryService,
  record: RunRecord,
  { runner, job, acceptChanges, fromFailedStep, dryRun, claimId: adopted, ownerSessionId }: RecoveryChoices,
  replay: (options: RunOptions) => Promise<T>,
): Promise<T> {
  assertRecoverable(record);
  const { workspace, runKey, runId, workflowPath, originalRepoPath: cwd } = record;
  const options = { workflowPath, cwd, runner, job, acceptChanges, fromFailedStep, dryRun };
  if (dryRun) return replay({ ...options, recover: { record } });
  const claimId =
    adopted ?? (await registry.claimRunRecovery(workspace, runKey, ownerSessionId, runId)).claimId;
  try {
    // Claiming a stale run finalizes it.
    const claimed = (await registry.readRun(record)) ?? record;
    return await replay({ ...options, recover: { record: claimed, claimId } });
  } finally {
    // The run may have been pruned since it ended.
    if ((await registry.readRun(record))?.recoveryClaim)
      await registry.releaseRunRecoveryClaim(workspace, runKey, claimId);
  }
}
