import { judgesOf, type Review, type RunOptions } from '@terminator-kit/job-runner';
import type { RunRecord, WorkflowRegistryService } from '@terminator-kit/run-registry';
import { type Judges, MergeClash, type MergeRequest, mergeRun } from '@terminator-kit/workspace';

export interface WorkRequest extends Omit<MergeRequest, 'judges'> {
  /** Gives a clash with the user's branch back as work for the agent, rather than refusing. */
  resolve?: boolean;
  /** For the judging jobs. Left out, nothing is tested again. */
  retest?: Partial<RunOptions>;
  /** Called as they start. What it gives is called when they have ended. */
  onRetest?(): () => void;
}

/** Lands a run's work. Gives a sentence on that, or else the review with which to reopen the run. */
export async function mergeWork(
  registry: WorkflowRegistryService,
  record: RunRecord,
  { resolve, retest, onRetest, ...request }: WorkRequest,
): Promise<string | Extract<Review, { type: 'resolve' }>> {
  const judges = async (run: RunRecord): Promise<Judges> => {
    const found = await judgesOf(registry, run, retest ?? {});
    return { ...found, run: (place) => found.run(place).finally(onRetest?.()) };
  };
  try {
    const { into, changed, pullRequest } = await mergeRun(registry, record, {
      ...request,
      judges: retest && judges,
    });
    if (!changed) return `Nothing to merge: ${into} already has all of run ${record.runKey}.`;
    return pullRequest === undefined
      ? `Merged run ${record.runKey} into ${into} in ${record.originalRepoPath}.`
      : `Pushed ${record.worktreeBranch}. Its pull request: ${pullRequest}`;
  } catch (error) {
    if (!resolve || !(error instanceof MergeClash)) throw error;
    request.onNotice('info', error.message);
    return { type: 'resolve', ...error.clash };
  }
}
