import { AutomationError } from '@terminator-kit/core';
import type { Review, RunOptions } from '@terminator-kit/job-runner';
import {
  assertReopenable,
  OWNER_ENV,
  type RunRecord,
  type WorkflowRegistryService,
} from '@terminator-kit/run-registry';

/** What a replay may be given afresh. */
const RENEWED = [
  'runner',
  'job',
  'acceptChanges',
  'fromFailedStep',
  'dryRun',
  'review',
  'allowProtected',
  'budgetUsd',
  'budgetTokens',
] as const;

export interface RecoveryChoices extends Pick<RunOptions, (typeof RENEWED)[number]> {
  /** A claim that a host has already made. */
  claimId?: string;
  /** The session that the replay will belong to. */
  ownerSessionId?: string;
}

const PURPOSES = { approve: 'answer', reject: 'answer', revise: 'revise', resolve: 'revise' } as const;

const purposeOf = (review?: Review): Parameters<typeof assertReopenable>[1] =>
  review ? PURPOSES[review.type] : 'recover';

/** Refuses what does not fit the run's state, and an approval that a step tries to give. */
export function assertReviewable(record: RunRecord, review: Review | undefined): void {
  if (review?.type === 'approve' && (process.env.WORKFLOW_RUN_ID ?? process.env.WORKFLOW_STATUS_FILE)) {
    const message = `Run ${record.runKey} was not approved: that is for a person to do, and this is inside a workflow's step`;
    throw new AutomationError('PermissionDenied', message);
  }
  assertReopenable(record, purposeOf(review));
}

/** Claims a run that has ended and has `replay` run it. A claim that never became a run is given back. */
export async function withRecovery<T>(
  registry: WorkflowRegistryService,
  record: RunRecord,
  choices: RecoveryChoices,
  replay: (options: RunOptions) => Promise<T>,
): Promise<T> {
  const { dryRun, review, claimId: adopted } = choices;
  assertReviewable(record, review);
  // A session goes on seeing its run when the user answers it from a terminal.
  const owner = choices.ownerSessionId ?? (review && record.env?.[OWNER_ENV]);
  const { workspace, runKey, runId, workflowPath, originalRepoPath: cwd } = record;
  const options = { ...Object.fromEntries(RENEWED.map((key) => [key, choices[key]])), workflowPath, cwd };
  if (dryRun) return replay({ ...options, recover: { record } });
  const claimId =
    adopted ?? (await registry.claimRunRecovery(workspace, runKey, owner, runId, purposeOf(review))).claimId;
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
