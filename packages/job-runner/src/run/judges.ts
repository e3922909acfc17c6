import type { Job, Step } from '@terminator-kit/job-model';
import { STEP_KINDS } from '../kinds/index.ts';
import { kindOf } from '../steps/step-types.ts';

const TABLE = { kinds: STEP_KINDS };

export function withMembers(step: Step): Step[] {
  return [step, ...(kindOf(TABLE, step).members?.(step) ?? [])];
}

export const isAgent = (step: Step): boolean => kindOf(TABLE, step).isAgent?.(step) ?? false;
const asksPerson = (step: Step): boolean => kindOf(TABLE, step).asksPerson ?? false;
const isCheck = (step: Step): boolean =>
  step['restart-from'] !== undefined && !isAgent(step) && !asksPerson(step);

export function hasAgent(job: Job): boolean {
  return job.steps.flatMap(withMembers).some(isAgent);
}

export function hasApproval(job: Job): boolean {
  return job.steps.some(asksPerson);
}

/** The job that does the task: the one that the last check sends work back to, if it is known to change files. */
export function workingJob(jobs: readonly Job[]): Job | undefined {
  const checks = jobs.flatMap((job) => [...job.steps.flatMap(withMembers).filter(isCheck), job]);
  const targets = checks.flatMap((check) => jobs.filter(({ id }) => id === check['restart-from']));
  return (
    targets.findLast((job) => job['expect-changes'] || hasAgent(job)) ??
    jobs.findLast((job) => job['expect-changes']) ??
    jobs.find(hasAgent) ??
    jobs[0]
  );
}

/** The jobs whose verdict a merge relies on, and can have again without an agent. */
export function judgingJobs(jobs: readonly Job[]): Job[] {
  return jobs.filter((job) => {
    const { steps, uses, judge = job['restart-from'] === undefined ? undefined : true } = job;
    const all = steps.flatMap(withMembers);
    return judge === undefined ? all.some(isCheck) : judge && (uses !== undefined || !all.every(isAgent));
  });
}

/** A judging job for a retest. Where an agent works in it, what follows the last check is taken to be its work. */
export function asRetested(job: Job): Job {
  const last = job.steps.findLastIndex((step) => withMembers(step).some(isCheck));
  const gate = job.steps.findIndex((step, index) => index > last && asksPerson(step));
  // What a person had to allow, such as a deployment, is not done twice.
  const end = !job.judge && !job['restart-from'] && hasAgent(job) ? last + 1 : gate > 0 ? gate : undefined;
  const steps = job.steps.slice(0, end);
  return { ...job, steps: steps.map((step) => ({ ...step, 'restart-from': undefined })) };
}
