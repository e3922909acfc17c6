import { AutomationError, didYouMean, readSlice } from '@terminator-kit/core';
import { isPartOf, MARKS } from '@terminator-kit/job-runner';
import {
  isLive,
  readWorkflowProgress,
  type RunRecord,
  type Span,
  spansOf,
} from '@terminator-kit/run-registry';

export const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 10;
/** Enough of a line to hold the label of its job. */
const HEAD_BYTES = 1024;

/** Which part of a run's log is wanted. */
export interface LogPart {
  /** With its matrix legs and the jobs that it calls. */
  job?: string;
  /** The steps that failed or were cut off in each job's latest attempt. */
  failed?: boolean;
}

/** A line, or a piece of a very long one. */
export interface Line {
  offset: number;
  bytes: Buffer;
}

export type LineFilter = (line: Line) => boolean;

/** The lines that start from `from` up to and including `to`. */
interface Stretch {
  job: string;
  from: number;
  to: number;
}

/** Nothing, when the whole log is wanted. */
export function filterFor(
  record: RunRecord,
  directory: string,
  { job, failed }: LogPart,
): LineFilter | undefined {
  if (job === undefined && !failed) return undefined;
  const events = readWorkflowProgress(directory);
  if (
    events.some(
      ({ type, status, logOffset }) => type === 'step' && status === 'running' && logOffset === undefined,
    )
  )
    throw new AutomationError(
      'UnsupportedOperation',
      `The log of run ${record.runKey} is not divided by job`,
    );
  const spans = spansOf(events);
  const labels = [...new Set(spans.map(({ name }) => name))];
  const chosen = spans.filter(({ name }) => job === undefined || isPartOf(name, job));
  // A live run may have yet to reach it.
  if (job !== undefined && chosen.length === 0 && !isLive(record)) {
    const message = `No job "${job}" ran in run ${record.runKey}.${didYouMean(job, labels)}`;
    throw new AutomationError('NotFound', message, { hint: `Its jobs: ${labels.join(', ') || 'none'}` });
  }
  const stretches = chosen.flatMap((span) =>
    failed ? failuresIn(span, isLive(record)) : stretchOf(span, span),
  );
  const ownerOf = ownerAmong(labels);
  return ({ offset, bytes }) => {
    const around = stretches.filter((stretch) => covers(stretch, offset));
    if (around.length === 0) return false;
    const owner = ownerOf(bytes.toString('utf8', 0, HEAD_BYTES));
    const isBeside = (span: Span): boolean => span.name === owner && covers(stretchOf(span, span), offset);
    return around.some((stretch) => isPartOf(owner ?? stretch.job, stretch.job)) || !spans.some(isBeside);
  };
}

const covers = ({ from, to }: Stretch, offset: number): boolean => from <= offset && offset <= to;

function stretchOf({ first, last, to }: Span, job: Span): Stretch {
  const hasEnded = to !== undefined && last.status !== 'running';
  return {
    job: job.name,
    from: first.logOffset ?? 0,
    to: hasEnded ? (last.logOffset ?? 0) : (job.nextLogOffset ?? Infinity) - 1,
  };
}

function failuresIn(job: Span, isGoing: boolean): Stretch[] {
  const hasFailed = ({ last, to }: Span): boolean =>
    to === undefined ? !isGoing : last.status === 'failed' && !last.reason?.endsWith('(continue-on-error)');
  if (job.isSuperseded || !hasFailed(job)) return [];
  const steps = job.steps.filter(hasFailed).map((step) => stretchOf(step, job));
  const verdict = job.last.logOffset ?? 0;
  return [...steps, { job: job.name, from: verdict, to: verdict }];
}

/** Where jobs run side by side, each line starts with its job's label, in brackets or after a mark. */
function ownerAmong(labels: string[]): (line: string) => string | undefined {
  const longestFirst = labels.toSorted((a, b) => b.length - a.length);
  const opening = new RegExp(`^(\\[|[${Object.values(MARKS).join('')}] )`);
  return (line) => {
    const start = opening.exec(line)?.[0].length;
    if (start === undefined) return undefined;
    return longestFirst.find(
      (label) => line.startsWith(label, start) && /[\s\]:]/.test(line.charAt(start + label.length)),
    );
  };
}

/** The lines of a chunk that was read at `offset`. An unfinished last one is left for the next, unless it is all. */
export function linesIn(chunk: Buffer, offset: number): Line[] {
  const lines: Line[] = [];
  for (let start = 0, end; (end = chunk.indexOf(NEWLINE, start) + 1) > 0; start = end)
    lines.push({ offset: offset + start, bytes: chunk.subarray(start, end) });
  return lines.length > 0 || chunk.length === 0 ? lines : [{ offset, bytes: chunk }];
}

/** The lines that end by `before`, last first. */
export function* linesBackwards(path: string, before = Infinity): Generator<Line> {
  for (let end = Math.min(before, readSlice(path, 0).size), length = CHUNK_BYTES; end > 0;) {
    const from = Math.max(0, end - length);
    const { bytes } = readSlice(path, end - from, from);
    const readTo = end;
    while (end > from) {
      const start = end - from < 2 ? 0 : bytes.lastIndexOf(NEWLINE, end - from - 2) + 1;
      if (start === 0 && from > 0) break;
      yield { offset: from + start, bytes: bytes.subarray(start, end - from) };
      end = from + start;
    }
    length = end === readTo ? 2 * length : CHUNK_BYTES;
  }
}
