import type { Job } from '@terminator-kit/job-model';
import { describeFailure, type Outcome, outcomeOf } from './outcome.ts';

/** Applies a job's own `restart-from`, which is how a called workflow can be a judge. */
export function sendBack(job: Job, outcome: Outcome, isRetest = false): Outcome {
  const restartFrom = job['restart-from'];
  const { status, failure } = outcome;
  if (restartFrom === undefined) return outcome;
  if (status === 'skipped')
    return outcomeOf('failure', { message: `No job of ${job.uses} ran, so nothing has judged the work` });
  if (status !== 'failure' || !failure || failure.final || isRetest) return outcome;
  const body = [`The job "${job.id}" failed. ${describeFailure(failure)}`, failure.evidence ?? failure.tail];
  const request = { restartFrom, body: body.filter(Boolean).join('\n\n') };
  return { ...outcome, status: 'fix', requests: [...outcome.requests, request] };
}
