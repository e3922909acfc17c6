import { isRecord, PRIVATE_FILE, readSlice } from '@terminator-kit/core';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';

export const PROGRESS_FILE = 'progress.ndjson';

export type ProgressStatus =
  'running' | 'completed' | 'skipped' | 'failed' | 'waiting' | 'pause_requested' | 'paused' | 'resumed';

export interface ProgressEvent {
  type: 'job' | 'step';
  status: ProgressStatus;
  job: string;
  /** The `name` that a hosted file gives the job. */
  title?: string;
  step?: string;
  index?: number;
  total?: number;
  reason?: string;
  ref?: { kind: string; id: string; label?: string };
  /** The parallel group or the composite action's step that this step is part of. */
  partOf?: string;
  /** The job goes on after an approval, with the steps that it has done. */
  resumes?: boolean;
  /** The length of `output.log` at that moment. */
  logOffset?: number;
  at: string;
}

export interface StepProgress extends Pick<ProgressEvent, 'status' | 'index' | 'total' | 'reason' | 'ref'> {
  name: string;
  startedAt?: string;
  finishedAt?: string;
}

export interface JobProgress extends StepProgress {
  steps: StepProgress[];
}

export function appendProgress(directory: string, event: Omit<ProgressEvent, 'at'>): void {
  const line = JSON.stringify({ ...event, at: new Date().toISOString() });
  appendFileSync(join(directory, PROGRESS_FILE), `${line}\n`, PRIVATE_FILE);
}

/** The last writer may have been cut off in mid-line. */
export function endProgressLine(directory: string): void {
  appendFileSync(join(directory, PROGRESS_FILE), '\n', PRIVATE_FILE);
}

/** The whole lines after `offset`, and where the next read starts. */
export function readProgressFrom(
  directory: string,
  offset: number,
): { events: ProgressEvent[]; offset: number } {
  const { bytes } = readSlice(join(directory, PROGRESS_FILE), Infinity, offset);
  const end = bytes.lastIndexOf('\n') + 1;
  return { events: parseEvents(bytes.toString('utf8', 0, end)), offset: offset + end };
}

export function readWorkflowProgress(directory: string): ProgressEvent[] {
  return parseEvents(readSlice(join(directory, PROGRESS_FILE), Infinity, 0).bytes.toString());
}

function parseEvents(text: string): ProgressEvent[] {
  return text.split('\n').flatMap((line) => {
    try {
      const event: unknown = JSON.parse(line);
      const whole = isRecord(event) && typeof event.job === 'string' && typeof event.status === 'string';
      return whole ? [event as unknown as ProgressEvent] : [];
    } catch {
      // A killed writer leaves a torn line.
      return [];
    }
  });
}

/** Each job and step as its latest event left it. A job that starts again forgets its earlier steps. */
export function summarizeWorkflowProgress(events: readonly ProgressEvent[]): JobProgress[] {
  const jobs = new Map<string, JobProgress>();
  for (const event of events) {
    let job = jobs.get(event.job);
    if (!job || (event.type === 'job' && event.status === 'running' && !event.resumes)) {
      jobs.set(event.job, (job = { name: event.job, status: 'running', steps: [] }));
    }
    applyEvent(event.type === 'job' ? job : stepFor(job, event), event);
  }
  return [...jobs.values()];
}

function stepFor(job: JobProgress, { step: name = '', index }: ProgressEvent): StepProgress {
  // Steps may share a name.
  const known = job.steps.findLast(
    (step) => step.name === name && (index === undefined || step.index === undefined || step.index === index),
  );
  if (known) return known;
  const step: StepProgress = { name, status: 'running' };
  job.steps.push(step);
  return step;
}

function applyEvent(
  target: StepProgress,
  {
    type: _,
    job: _job,
    step: _step,
    partOf: _partOf,
    resumes: _resumes,
    logOffset: _offset,
    at,
    ...fields
  }: ProgressEvent,
): void {
  delete target.reason;
  Object.assign(target, fields);
  if (fields.status === 'running') {
    target.startedAt = at;
    delete target.finishedAt;
  } else if (['completed', 'failed', 'skipped', 'waiting'].includes(fields.status)) target.finishedAt = at;
}
