import { type DataPath, didYouMean, messageOf } from '@terminator-kit/core';
import { isAbsolute } from 'node:path';
import { expandMatrix } from '../plan/matrix.ts';
import { orderJobs } from '../plan/order.ts';
import type { Findings } from '../load/findings.ts';
import { toList } from '../model/values.ts';
import { declaredEntries, type Job, jobsAndBlocks, type Workflow } from '../model/workflow.ts';

const RESERVED_IDS = ['pre', 'post', 'repair'];
const RUNNER_FILES = ['run.json', 'progress.ndjson', 'writes.ndjson', 'agents.ndjson', 'output.log', '.run'];
const MAX_JOBS = 1000;

/** Checks a path that a job is to write in the run directory. */
export function checkRunPath(kind: string, path: string, at: DataPath, findings: Findings): void {
  const parts = path.split(/[\\/]/).filter((part) => part !== '' && part !== '.');
  if (isAbsolute(path) || parts.length === 0 || parts.includes('..') || path.includes('\0'))
    findings.error('unsafe-path', at, `The ${kind} "${path}" must lie inside the run directory.`);
  else if (RUNNER_FILES.includes(parts[0] ?? ''))
    findings.warn('reserved-path', at, `The runner itself writes "${parts[0]}". Rename the ${kind}.`);
}

export function checkJobs(workflow: Workflow, findings: Findings): void {
  const { jobs } = workflow;
  const ids = new Set(jobs.map(({ id }) => id));
  if (jobs.length === 0) findings.error('no-jobs', ['jobs'], 'The workflow has no job to run.', 'key');
  if (jobs.length > MAX_JOBS) {
    findings.error('too-many-jobs', ['jobs'], `A workflow may have at most ${MAX_JOBS} jobs.`, 'key');
    return;
  }
  for (const job of jobs) {
    if (job.id === '__proto__' || (workflow.policy.reservesBlockNames && RESERVED_IDS.includes(job.id))) {
      findings.error('reserved-job-id', job.at, `The job id "${job.id}" is reserved. Rename the job.`, 'key');
    }
    for (const [index, need] of job.needs.entries()) {
      if (ids.has(need)) continue;
      const message = `job "${job.id}" needs "${need}", which does not exist.${didYouMean(need, ids)}`;
      findings.error('unknown-need', [...job.at, 'needs', index], message);
    }
    checkBody(job, findings);
    checkMatrix(job, findings);
  }
  for (const job of jobsAndBlocks(workflow)) {
    checkGuards(job, findings);
    for (const key of ['container', 'services'] as const) {
      if (!job[key]) continue;
      const message = `job "${job.id}" has "${key}", which needs Docker. Steps run on this host.`;
      findings.error('needs-docker', [...job.at, key], message, 'key');
    }
  }

  const ordered = new Set(orderJobs(jobs));
  const stuck = jobs.filter((job) => !ordered.has(job));
  if (stuck[0]) {
    const message = `"needs" forms a cycle, so these jobs can never start: ${stuck.map(({ id }) => id).join(', ')}.`;
    findings.error('needs-cycle', [...stuck[0].at, 'needs'], message);
  }

  for (const [index, entry] of declaredEntries(workflow).entries()) {
    const at = ['run-directory', 'entries', index];
    checkRunPath('entry', entry.path, [...at, 'path'], findings);
    for (const producer of toList(entry['produced-by'])) {
      if (ids.has(producer) || Object.hasOwn(workflow.blocks, producer)) continue;
      const message = `"${entry.path}" is produced by "${producer}", which is not a job.${didYouMean(producer, ids)}`;
      findings.error('unknown-producer', [...at, 'produced-by'], message);
    }
  }
}

function checkGuards(job: Job, findings: Findings): void {
  for (const key of ['expect-changes', 'protect'] as const) {
    if (job[key] && job.at[0] !== 'jobs')
      findings.error(
        'schema',
        [...job.at, key],
        `Only a job can have "${key}", and "${job.id}" is not one.`,
        'key',
      );
  }
  for (const glob of toList(job.protect)) {
    if (glob.trim() !== '' && !glob.includes('${{') && !/(^!?|\/)\.\.(\/|$)/.test(glob)) continue;
    const message = `"${glob}" would protect nothing. Write a path or a glob inside the checkout, with no expression.`;
    findings.error('unsafe-path', [...job.at, 'protect'], message);
  }
}

function checkBody(job: Job, findings: Findings): void {
  if (job.uses === undefined) {
    if (job.steps.length === 0) findings.error('no-steps', job.at, `job "${job.id}" has no steps.`, 'key');
  } else if (job.steps.length > 0) {
    findings.error('schema', [...job.at, 'uses'], `job "${job.id}" has both "uses" and "steps".`, 'key');
  }
}

function checkMatrix({ strategy, at }: Job, findings: Findings): void {
  const matrix = typeof strategy === 'object' ? strategy.matrix : undefined;
  if (matrix === undefined || JSON.stringify(matrix).includes('${{')) return;
  try {
    expandMatrix(matrix);
  } catch (error) {
    findings.error('matrix', [...at, 'strategy', 'matrix'], `${messageOf(error)}.`, 'key');
  }
}
