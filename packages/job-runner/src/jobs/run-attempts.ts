import { AutomationError, describeError } from '@terminator-kit/core';
import { mkdirSync } from 'node:fs';
import { expandMap, resolvePositive, type Variables } from '@terminator-kit/job-model';
import { givePrivatePrefix } from '../hosted/install-prefix.ts';
import type { JobWorkspace } from '../hosted/job-workspace.ts';
import { STEP_KINDS } from '../kinds/index.ts';
import { listScope } from '../steps/list-scope.ts';
import { runSteps } from '../steps/run-steps.ts';
import { type Attempt, type Failure, kindOf, type StepList } from '../steps/step-types.ts';
import { hasOwnWorkspace, type JobFrame, type JobPlace, openFrame, PASSING, scopeOf } from '../run/frames.ts';
import { describeFailure, type Outcome, outcomeOf } from './outcome.ts';
import type { Session } from '../run/session.ts';
import { TimeLimit } from './time-limit.ts';

/** A count set through the environment, such as `MAX_RETRIES`. */
export function countFrom(name: string, value: string | undefined, otherwise: number): number {
  if (value === undefined || value.trim() === '') return otherwise;
  if (/^\d+$/.test(value.trim())) return Number(value);
  throw new AutomationError('InvalidArgument', `${name} must be a whole number, but is "${value}"`);
}

/** Runs a job's steps, and again after a failure while it has retries left. */
export async function runAttempts(
  session: Session,
  place: JobPlace,
  signal: AbortSignal,
  stdout?: number,
): Promise<Outcome> {
  try {
    for (let retry = 0; ; retry++) {
      const workspace = await workspaceFor(session, place);
      let retries: number;
      let outcome = outcomeOf('failure');
      try {
        const frame = (await workspace?.enter(signal)) ?? openFrame(place, session.newScratchPath('job'));
        retries = retriesOf(frame);
        outcome = await runAttempt({ session, frame, stdout }, signal, workspace);
      } finally {
        await workspace?.close(outcome.status);
      }
      const { status, failure } = outcome;
      if (status !== 'failure' || !failure || failure.final || retry >= retries || signal.aborted)
        return outcome;
      session.reporter.transition({
        type: 'job',
        job: place.label,
        status: 'failed',
        reason: describeFailure(failure),
      });
      session.reporter.milestone(`Retrying ${place.label}: attempt ${retry + 2} of ${retries + 1}`);
      session.reporter.transition({ type: 'job', job: place.label, status: 'running' });
    }
  } catch (error) {
    return outcomeOf('failure', { message: describeError(error) });
  }
}

async function workspaceFor(session: Session, place: JobPlace): Promise<JobWorkspace | undefined> {
  if (!hasOwnWorkspace(place)) return undefined;
  return (await import('../hosted/job-workspace.ts')).JobWorkspace.open(session, place);
}

function retriesOf({ job, call, env, setting }: JobFrame): number {
  const readsVariable = job.at[0] === 'jobs' && call.workflow.policy.readsMaxRetries;
  const declared = setting.launch.env.MAX_RETRIES ?? (readsVariable ? env.MAX_RETRIES : undefined);
  return job['max-retries'] ?? (job.at[0] === 'jobs' ? countFrom('MAX_RETRIES', declared, 0) : 0);
}

async function runAttempt(
  start: Pick<Attempt, 'session' | 'frame' | 'stdout'>,
  outer: AbortSignal,
  workspace: JobWorkspace | undefined,
): Promise<Outcome> {
  const { session, frame } = start;
  const { job, call } = frame;
  if (outer.aborted) return outcomeOf('cancelled');
  mkdirSync(String(frame.runner.temp), { recursive: true });
  if (call.workflow.policy.isHosted) givePrivatePrefix(frame);
  const minutes =
    resolvePositive(job['timeout-minutes'], scopeOf(frame, PASSING), 'timeout-minutes') ??
    call.workflow.policy.defaultJobMinutes;
  const limit = new TimeLimit(minutes, outer);
  const { signal } = limit;
  const attempt: Attempt = { ...start, kinds: STEP_KINDS, limit, requests: [], afterwards: [] };
  const list: StepList = { attempt, signal, results: workspace?.results ?? {}, background: [] };
  let cutStep: string | undefined;
  const noteCut = (): void => void (cutStep = attempt.latestStep);
  signal.addEventListener('abort', noteCut);
  try {
    await runAllSteps(list, workspace);
  } finally {
    limit.clear();
    signal.removeEventListener('abort', noteCut);
  }

  const { requests } = attempt;
  const end = (status: Outcome['status'], failure?: Failure): Outcome => ({
    status,
    outputs: outputsOf(list, status),
    requests,
    failure,
  });
  if (outer.aborted) return end('cancelled', { message: 'cancelled', step: cutStep });
  if (signal.aborted) {
    const message = `the job timed out after ${minutes} minute${minutes === 1 ? '' : 's'}`;
    return end('failure', { message, step: cutStep, jobTimedOut: true });
  }
  if (requests.length > 0 && !list.failure?.final) return end('fix', list.failure);
  if (list.failure) return end('failure', list.failure);
  if (attempt.wait) return { ...outcomeOf('waiting'), wait: attempt.wait };
  const unproduced = call.depth === 0 ? session.writes.unproduced(job.id) : [];
  return unproduced.length > 0 ? end('failure', { message: unproduced.join('\n') }) : end('success');
}

/** The job's own steps, between the `pre` and `post` scripts of its actions. */
async function runAllSteps(list: StepList, workspace: JobWorkspace | undefined): Promise<void> {
  const { session, frame, afterwards } = list.attempt;
  const { steps } = frame.job;
  const from = workspace?.firstStep || takeUpApproved(list);
  for (const [index, step] of [...steps.entries()].slice(from)) {
    const failure = await kindOf(list.attempt, step).prepare?.(list, step, { index, total: steps.length });
    list.failure ??= failure;
  }
  await runSteps(list, steps, from, (index) => workspace?.note(list, index));
  workspace?.note(list, steps.length);
  for (let task; (task = afterwards.pop());) {
    if (list.signal.aborted) list.cleanUp ??= session.orCleanUp(list.signal);
    const failure = await task(list);
    list.failure ??= failure;
  }
}

/** Restores what the steps before an approval left, and gives the index of the step that asked for it. */
function takeUpApproved(list: StepList): number {
  const { frame } = list.attempt;
  const { approved } = frame;
  const step = approved && frame.job.steps[approved.index];
  // If the file has been edited so that the step has moved, the job starts over and asks again.
  if (!step || !kindOf(list.attempt, step).asksPerson) return 0;
  const { results, env, paths } = structuredClone(approved.progress);
  Object.assign(list.results, results);
  Object.assign(frame.env, env);
  frame.paths = paths;
  return approved.index;
}

function outputsOf(list: StepList, status: Outcome['status']): Variables {
  const { session, frame } = list.attempt;
  try {
    return storableOutputs(session, frame.label, expandMap(frame.job.outputs, listScope(list), 'outputs'));
  } catch (error) {
    // An output of steps that never ran must not hide why they did not.
    if (status === 'success') throw error;
    return {};
  }
}

/** As on GitHub, an output that holds a secret is dropped. */
export function storableOutputs(session: Session, job: string, outputs: Variables): Variables {
  const kept = Object.entries(outputs).filter(([name, value]) => {
    if (!session.launch.masker.areIn(value)) return value !== '';
    session.reporter.annotate({
      level: 'warning',
      job,
      message: `The output "${name}" was dropped: it holds a secret`,
    });
    return false;
  });
  return Object.fromEntries(kept);
}
