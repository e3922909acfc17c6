import { MARKS } from '@terminator-kit/job-runner';
import type { Excerpt } from '../model.ts';
import { readSlice, wholeCharacters } from '@terminator-kit/core';
import { basename } from 'node:path';
import type { Span } from '@terminator-kit/run-registry';

const MOST_BYTES = 200_000;
const MOST_BYTES_IF_PASSED = 20_000;
const SOURCE = /^\[(.*?)\] /;

/** The end of that part of a file. */
export function fileExcerpt(
  title: string,
  path: string,
  from = 0,
  to = Infinity,
  most = MOST_BYTES,
): Excerpt[] {
  const end = Math.min(to, readSlice(path, 0).size);
  const start = Math.max(from, end - most);
  const { bytes } = readSlice(path, end - start, start);
  const whole = wholeCharacters(bytes);
  const text = bytes.toString('utf8', whole.start, whole.end);
  const cut = start > from ? `[the first ${start - from} bytes are only in ${basename(path)}]\n` : '';
  return text.trim() === '' ? [] : [{ title, text: cut + text }];
}

/** Gives each step its own lines of the run's log. Where steps ran side by side, a line starts with its source. */
export function stepLogs(log: string, jobs: Span[]): (step: Span, job: Span) => Excerpt[] {
  const sourcesOf = (step: Span, job: Span): string[] => [job.name, step.name, `${job.name} › ${step.name}`];
  const sources = new Set(jobs.flatMap((job) => job.steps.flatMap((step) => sourcesOf(step, job))));
  const marks: string[] = Object.values(MARKS);
  const isTransition = (line: string): boolean =>
    marks.includes(line.charAt(0)) &&
    sources.has(
      line
        .slice(2)
        .replace(/( › | \(\d+[hms]|: ).*/s, '')
        .trimEnd(),
    );

  return (step, job) => {
    const { first, last } = step;
    if (first.logOffset === undefined || first.status !== 'running') return [];
    const own = sourcesOf(step, job);
    const asOwn = (line: string): string => {
      const [prefix = '', source = ''] = SOURCE.exec(line) ?? [];
      if (own.includes(source)) return line.slice(prefix.length);
      return sources.has(source) || isTransition(line) ? '' : line;
    };
    const to = step.to === undefined ? job.nextLogOffset : last.logOffset;
    const most = last.status === 'completed' ? MOST_BYTES_IF_PASSED : MOST_BYTES;
    return fileExcerpt('Log', log, first.logOffset, to, most)
      .map(({ title, text }) => ({ title, text: text.replace(/[^\n]*\n?/g, asOwn) }))
      .filter(({ text }) => text.trim() !== '');
  };
}
