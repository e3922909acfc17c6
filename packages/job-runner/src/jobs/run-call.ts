import { describeError } from '@terminator-kit/core';
import { inspectCheckout } from '@terminator-kit/workspace';
import { join } from 'node:path';
import { fetchRepository } from '../actions/fetch-repository.ts';
import { expandMap, type Job, orderJobs, parseReference } from '@terminator-kit/job-model';
import { type Context, writeEvent } from '../github/contexts.ts';
import { asFromFork } from '../hosted/judging-event.ts';
import type { JobStatus } from '../repair/machine.ts';
import { isPartOf } from '../report/events.ts';
import { type Call, type JobPlace, jobScope } from '../run/frames.ts';
import { judgeCondition, needsContext, type Standings } from './job-condition.ts';
import { openCall } from './open-call.ts';
import { combine, type Outcome, outcomeOf, resultOf } from './outcome.ts';
import { storableOutputs } from './run-attempts.ts';
import { type JobRun, reportOutcome, skip } from './job-run.ts';

type RunJob = (run: JobRun) => Promise<Outcome>;

/** Runs the jobs of a reusable workflow as parts of the job that calls it. */
export async function runCall(run: JobRun, uses: string, runJob: RunJob): Promise<Outcome> {
  const { session, place, signal } = run;
  const reference = parseReference(uses);
  const root =
    reference.kind === 'remote'
      ? await fetchRepository(session, place.setting, reference, signal)
      : place.call.root;
  const call = openCall(place, root, join(root, reference.path));
  let { setting } = place;
  if (call.workflow.policy.givesJobsWorkspaces && !place.call.workflow.policy.givesJobsWorkspaces) {
    // The caller's jobs work in the checkout, and may have committed.
    const { sha, ref } = await inspectCheckout(setting.checkout.path);
    setting = { ...setting, checkout: { ...setting.checkout, sha, ref: ref || setting.checkout.ref } };
  }
  if (call.event) writeEvent(setting, call.event);
  const called = new CalledJobs({ ...run, place: { ...place, setting } }, call, runJob);
  await called.runAll();
  return called.outcome();
}

class CalledJobs implements Standings {
  readonly jobs: Job[];
  readonly #run: JobRun;
  readonly #call: Call;
  readonly #runJob: RunJob;
  readonly #outcomes = new Map<string, Outcome>();
  /** Jobs whose results are newer than what a recovery kept. */
  readonly #renewed = new Set<string>();

  constructor(run: JobRun, call: Call, runJob: RunJob) {
    this.#run = run;
    this.#call = call;
    this.#runJob = runJob;
    this.jobs = orderJobs(call.workflow.jobs);
  }

  statusOf(id: string): JobStatus | undefined {
    const outcome = this.#outcomes.get(id);
    const result = outcome && resultOf(outcome, this.#call.workflow);
    return result === 'fix' || result === 'waiting' ? 'failure' : result;
  }

  outputsOf(id: string): Outcome['outputs'] | undefined {
    return this.#outcomes.get(id)?.outputs;
  }

  async runAll(): Promise<void> {
    const waiting = new Set(this.jobs);
    const tasks = new Set<Promise<void>>();
    try {
      while (waiting.size > 0) {
        const job = [...waiting].find(({ needs }) => needs.every((need) => this.#outcomes.has(need)));
        if (job && tasks.size < this.#run.session.launch.settings.parallel) {
          waiting.delete(job);
          const task: Promise<void> = this.#runOne(job).then((outcome) => {
            this.#outcomes.set(job.id, outcome);
            if (!outcome.kept && outcome.status !== 'skipped') this.#renewed.add(job.id);
            tasks.delete(task);
          });
          tasks.add(task);
        } else await Promise.race(tasks);
      }
      await Promise.all(tasks);
    } finally {
      await Promise.allSettled(tasks);
    }
  }

  outcome(): Outcome {
    const { session, place, signal } = this.#run;
    const { prefix, workflow } = this.#call;
    const whole = combine(new Map([...this.#outcomes].map(([id, outcome]) => [prefix + id, outcome])));
    const declared = Object.entries(workflow.triggers.get('workflow_call')?.outputs ?? {});
    const values = Object.fromEntries(declared.map(([name, { value = '' }]) => [name, value]));
    const jobs = needsContext([...this.#outcomes.keys()], this);
    const scope = jobScope({ ...place, call: this.#call, contexts: { jobs } });
    return {
      ...whole,
      status: signal.aborted && whole.status !== 'failure' ? 'cancelled' : whole.status,
      outputs:
        whole.status === 'skipped'
          ? {}
          : storableOutputs(session, place.label, expandMap(values, scope, 'outputs')),
      // The repair machine knows only the launched workflow's jobs, so the calling job is what restarts.
      requests: whole.requests.map((request) =>
        this.#outcomes.has(request.restartFrom ?? '') ? { ...request, restartFrom: undefined } : request,
      ),
    };
  }

  #runsForFork(place: JobPlace): boolean {
    if (this.#call.event !== 'pull_request') return false;
    const github = asFromFork(jobScope(place).contexts.github as Context);
    const forked = { ...place, contexts: { ...place.contexts, github } };
    return judgeCondition(forked, this, this.#run.signal.aborted) === undefined;
  }

  async #runOne(job: Job): Promise<Outcome> {
    const { session, signal, parts } = this.#run;
    const label = this.#call.prefix + job.id;
    const place: JobPlace = {
      setting: this.#run.place.setting,
      call: this.#call,
      job,
      label,
      contexts: { needs: needsContext(job.needs, this) },
    };
    if (job.needs.some((need) => this.#renewed.has(need))) {
      this.#renewed.add(job.id);
      for (const part of Object.keys(parts)) if (isPartOf(part, label)) Reflect.deleteProperty(parts, part);
    }
    try {
      const skipped = judgeCondition(place, this, signal.aborted);
      if (skipped && !this.#runsForFork(place)) return skip({ session, place }, skipped.reason);
    } catch (error) {
      const outcome = outcomeOf('failure', { message: describeError(error) });
      reportOutcome(session, label, outcome);
      return outcome;
    }
    return this.#runJob({ session, place, parts, signal: session.orCleanUp(signal) });
  }
}
