import { AutomationError } from '@terminator-kit/core';
import type { Job, Step, Workflow } from '@terminator-kit/job-model';
import { basename } from 'node:path';
import type { Context } from '../github/contexts.ts';

/** The events for which a CI file keeps its tests. */
const OF_NEW_CODE = ['push', 'pull_request', 'pull_request_target', 'merge_group'];

/**
 * The event that a judging workflow sees in place of `event`. On GitHub, a run's work would reach it as a pull
 * request. It is never made a push, which is what a deployment waits for.
 */
export function eventOfJudge(event: string, workflow: Workflow): string | undefined {
  if (OF_NEW_CODE.includes(event)) return undefined;
  if (workflow.triggers.has('pull_request')) return 'pull_request';
  const gated = workflow.jobs.find((job) => [job, ...job.steps].some(waitsForNewCode));
  if (!gated) return undefined;
  const file = basename(workflow.path);
  throw new AutomationError(
    'UnsupportedOperation',
    `${file} cannot judge the work: "${gated.id}" would be left out for want of its event, and may hold the tests`,
    { hint: `Add pull_request to the triggers of ${file}, and let its tests run on that.` },
  );
}

function waitsForNewCode(owner: Job | Step): boolean {
  const condition = String(owner.if ?? '').toLowerCase();
  // What only keeps an event out holds under any other.
  const wanted = condition.replace(/!=\s*'\w+'/g, '');
  return (
    condition.includes('event_name') && OF_NEW_CODE.some((name) => new RegExp(`\\b${name}['"]`).test(wanted))
  );
}

/** Many files test a pull request only if it is a fork's, since a branch of their own has been tested as a push. */
export function asFromFork(github: Context): Context {
  const event = github.event as { pull_request: { head: { repo: object } } };
  const { pull_request: pull } = event;
  const repo = { ...pull.head.repo, full_name: 'fork/fork', owner: { login: 'fork' }, fork: true };
  return { ...github, event: { ...event, pull_request: { ...pull, head: { ...pull.head, repo } } } };
}
