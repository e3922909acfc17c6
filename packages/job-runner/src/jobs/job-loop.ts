import { describeError, headOf } from '@terminator-kit/core';
import { type Job, own } from '@terminator-kit/job-model';
import { wasResumed } from '../hosted/caveats.ts';
import { archiveRepair, repairFiles } from '../repair/archive.ts';
import {
  finishJob,
  finishTriage,
  isReplayed,
  type JobReport,
  nextAction,
  openWait,
  type Plan,
  type Position,
  restartTargets,
  standingOf,
  startJob,
  type Wait,
} from '../repair/machine.ts';
import { repairNotes } from '../repair/prompts.ts';
import { readProceedTarget, removeRequest } from '../repair/request-files.ts';
import { firstLine } from '../report/plain-lines.ts';
import { requireOutputs } from '../run/stored-secrets.ts';
import type { Failure } from '../steps/step-types.ts';
import type { Setting } from '../run/setting.ts';
import { type JobPlace, placeOf } from '../run/frames.ts';
import { judgeCondition, needsContext, type Standings } from './job-condition.ts';
import { describeFailure, type Outcome, outcomeOf, resultOf } from './outcome.ts';
import { onBehalfOf } from './guards.ts';
import { whileResolving } from './resolving.ts';
import { runBlock } from './run-block.ts';
import { skip } from './job-run.ts';
import { runJob } from './run-job.ts';
import type { Session } from '../run/session.ts';

const MAX_ISSUE_LENGTH = 1024 * 1024;

/** Why the jobs did not pass. */
export interface Setback {
  job: string;
  step?: string;
  message: string;
  terminalStop?: boolean;
}

/** Does what the repair state machine says, and saves its position after each move. */
export class JobLoop {
  readonly #session: Session;
  readonly #setting: Setting;
  readonly #plan: Plan;
  readonly #setbacks = new Map<string, Setback>();
  readonly #started = new Set<string>();
  readonly #standings: Standings;

  constructor(session: Session, setting: Setting, plan: Plan) {
    this.#session = session;
    this.#setting = setting;
    this.#plan = plan;
    this.#standings = {
      jobs: session.launch.jobs,
      statusOf: (id) => standingOf(this.#position, id),
      outputsOf: (id) => own(session.saved.outputs, id),
    };
  }

  get #position(): Position {
    return this.#session.saved.position;
  }

  async run(): Promise<Setback | undefined> {
    const { launch, signal } = this.#session;
    const tasks = new Set<Promise<void>>();
    try {
      for (;;) {
        if (tasks.size === 0) await this.#session.pauseIfRequested();
        const action = nextAction(this.#plan, this.#position, launch.settings.parallel);
        if (action.type === 'done' || (action.type === 'triage' && signal.aborted)) break;
        if (action.type === 'triage') await this.#triage();
        else if (action.type === 'job') {
          // Outside the task, since a failure that left the job unstarted would be met again for ever.
          const approved = own(this.#position.waits, action.id);
          this.#move(startJob(this.#position, action.id));
          this.#started.add(action.id);
          const task: Promise<void> = this.#runJob(action.id, approved).then(() => void tasks.delete(task));
          tasks.add(task);
        } else await Promise.race(tasks);
      }
      // A job may have moved the position on and then failed to save it.
      await Promise.all(tasks);
    } catch (error) {
      this.#session.stop(describeError(error));
      await Promise.allSettled(tasks);
      throw error;
    }

    const { halt, results } = this.#position;
    if (!halt && !signal.aborted && openWait(this.#position)) return undefined;
    // A job that was waiting for its replay keeps what it last gave.
    for (const { id } of launch.jobs.filter((job) => !own(results, job.id) && !this.#started.has(job.id))) {
      this.#session.reporter.transition({
        type: 'job',
        job: id,
        status: 'skipped',
        reason: 'the run ended first',
      });
    }
    if (halt) return { step: this.#setbacks.get(halt.job)?.step, ...halt };
    const firstWith = (status: string): Job | undefined =>
      launch.jobs.find(({ id }) => own(results, id) === status);
    const job = signal.aborted
      ? (firstWith('cancelled') ?? firstWith('failure'))
      : (firstWith('failure') ?? firstWith('cancelled'));
    return job && (this.#setbacks.get(job.id) ?? { job: job.id, message: `"${job.id}" failed` });
  }

  async #runJob(id: string, approved: Wait | undefined): Promise<void> {
    const session = this.#session;
    const { launch, saved, reporter } = session;
    const index = launch.jobs.findIndex((job) => job.id === id);
    const job = launch.jobs[index] as Job;
    const parts = (saved.parts[id] = own(saved.parts, id) ?? {});

    const replayed = isReplayed(this.#plan, this.#position, id);
    const setting = replayed ? await this.#inRepair(id) : this.#setting;
    const place: JobPlace = {
      ...placeOf({ ...setting, restartTargets: restartTargets(this.#plan, id) }, job),
      contexts: { needs: needsContext(job.needs, this.#standings) },
      approved,
    };
    let outcome: Outcome;
    try {
      requireOutputs(job, saved, session.run.record);
      const skipped = judgeCondition(place, this.#standings, session.signal.aborted);
      if (skipped)
        return this.#finish(id, { status: skipped.status }, skip({ session, place }, skipped.reason));
      session.cursor.moveTo('job', id);
      const position = { index, total: launch.jobs.length };
      const signal = session.orCleanUp(session.signal);
      outcome = await whileResolving(session, id, () => runJob({ session, place, signal, parts, position }));
    } catch (error) {
      outcome = outcomeOf('failure', { message: describeError(error) });
      reporter.transition({ type: 'job', job: id, status: 'failed', reason: describeError(error) });
    }
    let proceedTo: string | undefined;
    try {
      const ids = launch.jobs.map((other) => other.id);
      if (outcome.status === 'success') proceedTo = readProceedTarget(session.run.directory, ids);
    } catch (error) {
      const message = describeError(error);
      if (replayed) {
        outcome = outcomeOf('failure', { message });
        reporter.transition({ type: 'job', job: id, status: 'failed', reason: message });
      } else reporter.notice('warning', `proceed.md from "${id}" was dropped: no repair is open`);
    }
    removeRequest(session.run.directory, 'proceed.md');
    const status = resultOf(outcome, launch.workflow);
    if (status === 'waiting') return this.#finish(id, { status, wait: outcome.wait as Wait }, outcome);
    // A merge takes only a clean run's word, and has any other checked again.
    if (status === 'success' && !wasResumed(saved, id)) await session.witness.passed(id);
    this.#finish(
      id,
      status === 'fix' ? { status, requests: this.#requestsOf(outcome) } : { status, proceedTo },
      outcome,
    );
  }

  #finish(id: string, report: JobReport, outcome: Outcome): void {
    const { saved, reporter } = this.#session;
    const { position, failure, dropped, jumped = [] } = finishJob(this.#plan, this.#position, id, report);
    saved.outputs[id] = outcome.outputs;
    if (report.status !== 'failure' && report.status !== 'cancelled') Reflect.deleteProperty(saved.parts, id);
    this.#noteSetback(id, outcome.failure, failure);
    if (failure !== undefined)
      reporter.transition({ type: 'job', job: id, status: 'failed', reason: failure });
    this.#move(position);
    if (dropped) reporter.notice('warning', `proceed.md from "${id}" was dropped: ${dropped}`);
    for (const job of jumped) {
      reporter.transition({
        type: 'job',
        job,
        status: 'skipped',
        reason: `"${id}" skipped ahead with proceed.md`,
      });
    }
  }

  async #triage(): Promise<void> {
    const setting = await this.#inRepair(undefined);
    const session = this.#session;
    // Otherwise triage could make the edit that a job may not.
    const guarded = session.launch.jobs
      .filter(
        (job) =>
          job.protect && (own(this.#position.earlier, job.id) || job.id === this.#position.repair?.raisedBy),
      )
      .map((job) => placeOf(setting, job));
    const outcome = await onBehalfOf(session, guarded, () =>
      runBlock(session, 'repair', setting, session.signal),
    );
    removeRequest(setting.directory, 'proceed.md');
    if (outcome.status === 'cancelled') return;
    this.#noteSetback('repair', outcome.failure);
    const failure =
      outcome.status === 'failure' && outcome.failure ? describeFailure(outcome.failure) : undefined;
    this.#move(finishTriage(this.#plan, this.#position, { failure, requests: this.#requestsOf(outcome) }));
  }

  #requestsOf({ requests }: Outcome): Outcome['requests'] {
    const { masker } = this.#session.launch;
    return requests.map((request) => ({
      ...request,
      body: headOf(masker.maskText(request.body), MAX_ISSUE_LENGTH),
    }));
  }

  #noteSetback(
    job: string,
    failure: Failure | undefined,
    message = failure && describeFailure(failure),
  ): void {
    if (message !== undefined) this.#setbacks.set(job, { job, step: failure?.step, message });
  }

  /** The setting of a replayed job, or of triage. */
  async #inRepair(job: string | undefined): Promise<Setting> {
    const { repair } = this.#position;
    const setting = this.#setting;
    if (!repair) return setting;
    const { directory } = setting;
    const { issueFile, repairFile } = repairFiles(directory, repair);
    const isTriage = job === undefined;
    const mayProceed = !isTriage && !repair.judges.includes(job);
    return {
      ...setting,
      restartTargets: restartTargets(this.#plan, repair.restartFrom),
      repairNotes: await repairNotes(repair, {
        isTriage,
        mayStop: isTriage || !this.#plan.hasTriage,
        mayProceed,
        directory,
        issueFile,
      }),
      variables: {
        ...setting.variables,
        WORKFLOW_ACTIVE_REPAIR_ID: repair.id,
        WORKFLOW_ACTIVE_ISSUE_FILE: issueFile,
        WORKFLOW_ACTIVE_REPAIR_FILE: repairFile,
      },
    };
  }

  #move(position: Position): void {
    const { saved, run, reporter } = this.#session;
    const before = saved.position.repair;
    const { repair, halt } = position;
    // The archive comes first: a saved position must never name a repair that has no files.
    if (repair) archiveRepair(run.directory, repair, halt?.terminalStop ? 'stopped' : 'open');
    if (repair && repair.id !== before?.id) saved.parts = {};
    saved.position = position;
    this.#session.save();
    if (run.record.activeRepairId !== repair?.id) run.update({ activeRepairId: repair?.id });
    if (before?.id === repair?.id) return;
    if (before) archiveRepair(run.directory, before, repair ? 'superseded' : 'resolved');
    reporter.milestone(
      repair
        ? `Repair ${repair.id} raised by "${repair.raisedBy}", restarting from "${repair.restartFrom}" (cycle ${position.cycles} of ${this.#plan.maxCycles}): ${firstLine(repair.issue)}`
        : `Repair ${before?.id} resolved`,
    );
  }
}
