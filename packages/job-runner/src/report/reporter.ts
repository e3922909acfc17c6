import { headOf, type Secrets } from '@terminator-kit/core';
import type { ActiveRun } from '@terminator-kit/run-registry';
import { appendFileSync, closeSync, fstatSync, openSync } from 'node:fs';
import { join } from 'node:path';
import type { JobResult, RunOptions, RunResult } from '../run/options.ts';
import { type Annotation, isPartOf, type RunEvent, type Transition } from './events.ts';
import { firstLine, formatEvent } from './plain-lines.ts';

const MAX_ANNOTATIONS = 100;
const MAX_ANNOTATION_LENGTH = 4096;
const MAX_REASON_LENGTH = 2000;

/** The one way out for what a run says: to its logs and to whoever started it, with secrets masked. */
export class Reporter {
  /** What has made the run live again. */
  reopening = 'recovery';
  readonly #run: ActiveRun;
  readonly #masker: Secrets;
  readonly #listener: RunOptions['onEvent'];
  readonly #jobs = new Map<string, JobResult>();
  readonly #titles = new Map<string, string>();
  readonly #skippedActions = new Set<string>();
  #annotations: Annotation[] = [];
  #summaries: NonNullable<RunResult['stepSummaries']> = [];
  #log: number | undefined;

  constructor(run: ActiveRun, masker: Secrets, listener: RunOptions['onEvent']) {
    this.#run = run;
    this.#masker = masker;
    this.#listener = listener;
    this.#log = openSync(join(run.directory, 'output.log'), 'a', 0o600);
  }

  emit(given: RunEvent): unknown {
    if (this.#log === undefined) return undefined;
    // A step's output arrives masked, since only its reader sees across chunks.
    const event =
      given.type === 'output'
        ? { ...given, source: given.source && this.#masker.maskText(given.source) }
        : this.#masker.maskFields(given);
    const log = this.#log;
    // On a full disk, what steps print would use up the room that was kept for the run's ending.
    if (event.type !== 'output' || !this.#run.faultSignal.aborted)
      this.#run.keep(() => appendFileSync(log, formatEvent(event)));
    return this.#listener?.(event);
  }

  notice(level: 'info' | 'warning', message: string): void {
    this.emit({ type: 'notice', level, message });
  }

  /** A turn in the run's course, which the changelog keeps too. */
  milestone(message: string): void {
    this.#run.changelog(firstLine(this.#masker.maskText(message)));
    this.notice('info', message);
  }

  nameJob(job: string, title: string | undefined): void {
    if (title !== undefined) this.#titles.set(job, title);
  }

  transition(given: Transition, tail?: string): void {
    const title = given.type === 'job' ? this.#titles.get(given.job) : undefined;
    const { durationMs, ...event } = this.#masker.maskFields({ ...given, ...(title && { title }) });
    event.reason &&= headOf(event.reason, MAX_REASON_LENGTH);
    this.#run.progress({ ...event, logOffset: this.#log && fstatSync(this.#log).size });
    this.emit({ ...event, durationMs });
    const { type, job, status, reason } = event;
    if (type !== 'job') return;
    if (status === 'running') {
      // Only a job's latest attempt speaks in the summary.
      this.#annotations = this.#annotations.filter((annotation) => annotation.job !== given.job);
      this.#summaries = this.#summaries.filter((summary) => summary.job !== given.job);
      return;
    }
    this.#run.changelog(`${job} ${status}${reason ? `: ${firstLine(reason)}` : ''}`);
    this.#jobs.set(job, { job, title: event.title, status, reason, durationMs, tail });
  }

  /** Drops what the summary would say of a job's earlier turn, whose legs may have been others. */
  forget(job: string): void {
    for (const label of this.#jobs.keys())
      if (label !== job && isPartOf(label, job)) this.#jobs.delete(label);
    if (this.#jobs.get(job)?.status === 'skipped') this.#jobs.delete(job);
  }

  /** Lists a job that an earlier attempt at this run finished. */
  kept(job: string, status: JobResult['status']): void {
    const result = { job, status, reason: `from before the ${this.reopening}` };
    this.#jobs.set(job, result);
    this.emit({ type: 'job', ...result });
  }

  annotate(annotation: Annotation): void {
    if (this.#annotations.length >= MAX_ANNOTATIONS) return;
    const message = headOf(this.#masker.maskText(annotation.message), MAX_ANNOTATION_LENGTH);
    this.#annotations.push({ ...annotation, message });
  }

  summarize(job: string, markdown: string): void {
    const known = this.#summaries.find((summary) => summary.job === job);
    if (known) known.markdown += `\n${markdown}`;
    else this.#summaries.push({ job, markdown });
  }

  skipAction(uses: string): void {
    this.#skippedActions.add(uses);
  }

  close(): Pick<RunResult, 'jobs' | 'annotations' | 'stepSummaries' | 'skippedActions'> {
    if (this.#log !== undefined) closeSync(this.#log);
    this.#log = undefined;
    return this.#masker.maskFields({
      jobs: [...this.#jobs.values()],
      annotations: this.#annotations,
      stepSummaries: this.#summaries,
      skippedActions: [...this.#skippedActions],
    });
  }
}
