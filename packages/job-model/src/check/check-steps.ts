import { didYouMean } from '@terminator-kit/core';
import type { Findings } from '../load/findings.ts';
import { kindFault, type PlacedStep } from '../load/read-steps.ts';
import type { StepCheck, StepSyntaxes } from '../model/step-syntax.ts';
import type { Job, Workflow } from '../model/workflow.ts';
import { orderJobs } from '../plan/order.ts';
import { checkRunPath } from './check-jobs.ts';

export function checkSteps(
  kinds: StepSyntaxes,
  workflow: Workflow,
  stepsByJob: ReadonlyMap<Job, PlacedStep[]>,
  findings: Findings,
): void {
  const order = orderJobs(workflow.jobs).map(({ id }) => id);
  for (const [job, steps] of stepsByJob) {
    checkRestart(workflow, order, job, { step: job, at: job.at }, findings);
    const seenIds = new Set<string>();
    const backgroundIds = new Set<string>();
    for (const placed of steps) {
      const { step, written, syntax, at, inGroup } = placed;
      const check: StepCheck = {
        file: workflow.file,
        jobId: job.id,
        isInJob: job.at[0] === 'jobs',
        inGroup,
        isEarlierBackgroundStep: (id) => backgroundIds.has(id.toLowerCase()),
        refuse: (fault) => findings.error('step-kind', at, `Step "${step.label}" ${fault}.`),
        error: (code, path, message, part) => findings.error(code, [...at, ...path], message, part),
        warn: (code, path, message, part) => findings.warn(code, [...at, ...path], message, part),
      };
      const fault = kindFault(kinds, written);
      if (fault) check.refuse(fault);
      syntax?.check?.(step, check);
      checkRestart(workflow, order, job, placed, findings);
      for (const [index, path] of (written.artifacts ?? []).entries())
        checkRunPath('artifact', path, [...at, 'artifacts', index], findings);

      const id = step.id?.toLowerCase();
      if (id === undefined) continue;
      if (step.background) backgroundIds.add(id);
      if (seenIds.has(id))
        check.error('duplicate-step-id', ['id'], `Two steps of "${job.id}" have the id "${step.id}".`);
      seenIds.add(id);
    }
  }
}

function checkRestart(
  workflow: Workflow,
  order: string[],
  job: Job,
  { step, at }: { step: Pick<Job, 'restart-from'>; at: PlacedStep['at'] },
  findings: Findings,
): void {
  const target = step['restart-from'];
  if (target === undefined) return;
  const fail = (message: string): void => findings.error('restart-target', [...at, 'restart-from'], message);
  const ids = workflow.jobs.map(({ id }) => id);
  if (job.at[0] !== 'jobs') fail(`Only a job can ask for a repair, and "${job.id}" is not one.`);
  else if (!ids.includes(target))
    fail(`There is no job "${target}" to restart from.${didYouMean(target, ids)}`);
  else if (order.includes(job.id) && order.indexOf(target) > order.indexOf(job.id)) {
    fail(`job "${job.id}" cannot restart from "${target}", which runs after it.`);
  }
}
