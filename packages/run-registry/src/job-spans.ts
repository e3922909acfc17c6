import type { ProgressEvent } from './progress-log.ts';

/** One attempt at a job, or one of its steps. Times are in milliseconds since the epoch. */
export interface Span {
  name: string;
  first: ProgressEvent;
  last: ProgressEvent;
  from: number;
  /** Absent until it has ended. */
  to?: number;
  attempt: number;
  isSuperseded?: boolean;
  /** Where in the log the next attempt begins. */
  nextLogOffset?: number;
  /** Of a job, all of its steps, those that are part of another included. */
  steps: Span[];
  /** Of a step, the members of its group or the steps of its action. */
  parts: Span[];
  isPart?: boolean;
}

const ENDINGS = ['completed', 'failed', 'skipped', 'waiting'];

/** Every attempt at every job, in the order in which they began. */
export function spansOf(events: readonly ProgressEvent[]): Span[] {
  const jobs: Span[] = [];
  const latest = new Map<string, Span>();
  const steps = new Map<string, Span>();
  for (const event of events) {
    const ends = ENDINGS.includes(event.status);
    if (!ends && event.status !== 'running') continue;
    let job = latest.get(event.job);
    // A job that a repair jumps over keeps the result that it has.
    if (job?.to !== undefined && event.type === 'job' && event.status === 'skipped') continue;
    // The wait is no part of the job's time.
    if (job?.last.status === 'waiting' && event.resumes)
      Object.assign(job, { from: Date.parse(event.at), to: undefined });
    else if (!job || (event.type === 'job' && !ends)) {
      if (job)
        Object.assign(job, {
          isSuperseded: true,
          to: job.to ?? Date.parse(event.at),
          nextLogOffset: event.logOffset,
        });
      job = open(event.job, event, job && job.last.status !== 'skipped' ? job.attempt + 1 : 1);
      latest.set(event.job, job);
      jobs.push(job);
    }
    const span = event.type === 'job' ? job : stepOf(job, event, steps);
    span.last = event;
    if (ends) span.to = Date.parse(event.at);
  }
  return jobs;
}

function open(name: string, event: ProgressEvent, attempt = 1): Span {
  return { name, first: event, last: event, from: Date.parse(event.at), attempt, steps: [], parts: [] };
}

/** The step that the event goes on with, or else a new one. Steps may share a name, and run side by side. */
function stepOf(job: Span, event: ProgressEvent, known: Map<string, Span>): Span {
  const { step: name = '', index } = event;
  const key = JSON.stringify([job.name, job.attempt, name, index]);
  const earlier = known.get(key);
  if (earlier && earlier.to === undefined) return earlier;
  const step = open(name, event);
  known.set(key, step);
  const whole =
    event.partOf && job.steps.findLast((other) => other.name === event.partOf && other.to === undefined);
  if (whole) whole.parts.push(Object.assign(step, { isPart: true }));
  job.steps.push(step);
  return step;
}
