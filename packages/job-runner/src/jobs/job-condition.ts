import {
  ancestorsOf,
  conditionHolds,
  conditionSource,
  type Job,
  parseExpression,
  type Variables,
} from '@terminator-kit/job-model';
import type { Context } from '../github/contexts.ts';
import type { JobStatus } from '../repair/machine.ts';
import { type JobPlace, jobScope } from '../run/frames.ts';

/** The jobs of one workflow, and how those that have finished did. */
export interface Standings {
  jobs: readonly Job[];
  statusOf(id: string): JobStatus | undefined;
  outputsOf(id: string): Variables | undefined;
}

export interface Skip {
  status: 'skipped' | 'blocked';
  reason: string;
}

export function needsContext(ids: readonly string[], standings: Standings): Context {
  const entries = ids.map((id) => {
    const status = standings.statusOf(id);
    return [
      id,
      { result: status === 'blocked' ? 'skipped' : status, outputs: standings.outputsOf(id) ?? {} },
    ];
  });
  return Object.fromEntries(entries) as Context;
}

/** Why the job does not run, or undefined when it does. */
export function judgeCondition(place: JobPlace, standings: Standings, cancelled: boolean): Skip | undefined {
  const { job, call, setting } = place;
  const { failureReachesEveryJob, haltOverrulesConditions } = call.workflow.policy;
  const ancestors = ancestorsOf(standings.jobs, job.id);
  const ids = standings.jobs.map(({ id }) => id);
  const failed = ids.filter((id) => standings.statusOf(id) === 'failure');
  const failedAncestor = failed.find((id) => ancestors.has(id));
  const unfinished = ids.find((id) => ancestors.has(id) && standings.statusOf(id) !== 'success');
  const failure = failedAncestor ?? (failureReachesEveryJob ? failed[0] : undefined);
  const haltedBy = setting.launch.settings.keepGoing ? failedAncestor : failure;

  const { calls } = parseExpression(conditionSource(job.if));
  const outlivesFailure = calls.includes('always') || calls.includes('failure');
  const barred = haltOverrulesConditions && (cancelled || (haltedBy !== undefined && !outlivesFailure));
  const success = !cancelled && haltedBy === undefined && unfinished === undefined;
  if (
    !barred &&
    conditionHolds(job.if, jobScope(place, { success, failure: failure !== undefined, cancelled }))
  ) {
    return undefined;
  }
  if (cancelled) return { status: 'blocked', reason: 'the run was stopped' };
  if (haltedBy !== undefined) return { status: 'blocked', reason: `"${haltedBy}" failed` };
  if (unfinished !== undefined)
    return {
      status: 'skipped',
      reason: `it needs "${unfinished}", which ${standings.statusOf(unfinished) === 'cancelled' ? 'was cancelled' : 'did not run'}`,
    };
  return { status: 'skipped', reason: `its condition is false: ${conditionSource(job.if).trim()}` };
}
