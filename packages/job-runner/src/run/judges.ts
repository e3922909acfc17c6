import type { Job, Step } from '@terminator-kit/job-model';
import { STEP_KINDS } from '../kinds/index.ts';
import { kindOf } from '../steps/step-types.ts';

const TABLE = { kinds: STEP_KINDS };

function withMembers(step: Step): Step[] {
  return [step, ...(kindOf(TABLE, step).members?.(step) ?? [])];
}

const isAgent = (step: Step): boolean => kindOf(TABLE, step).isAgent?.(step) ?? false;
const isCheck = (step: Step): boolean => step['restart-from'] !== undefined && !isAgent(step);

export function hasAgent(job: Job): boolean {
  return job.steps.flatMap(withMembers).some(isAgent);
}

/** The jobs whose verdict a merge relies on, and can have again without an agent. */
export function judgingJobs(jobs: readonly Job[]): Job[] {
  return jobs.filter(({ judge, steps, uses }) => {
    const all = steps.flatMap(withMembers);
    return judge === undefined ? all.some(isCheck) : judge && (uses !== undefined || !all.every(isAgent));
  });
}

/** A judging job for a retest. Where an agent works in it, what follows the last check is taken to be its work. */
export function asRetested(job: Job): Job {
  const last = job.steps.findLastIndex((step) => withMembers(step).some(isCheck));
  const steps = !job.judge && hasAgent(job) ? job.steps.slice(0, last + 1) : job.steps;
  return { ...job, steps: steps.map((step) => ({ ...step, 'restart-from': undefined })) };
}
