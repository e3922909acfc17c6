import { formatTable, localTime, shorten } from '@terminator-kit/core';
import { formatDuration } from '@terminator-kit/job-runner';
import { isWaiting, statusOf, suggestCommand } from '@terminator-kit/run-registry';
import { basename } from 'node:path';
import type { ListedRun } from './run-list.ts';

const HEADER = ['RUN', 'WORKSPACE', 'STATUS', 'STARTED', 'TIME', 'WORK', 'REPOSITORY', 'WORKFLOW', 'AT'];
/** In the order in which a narrow terminal loses them. */
const SPARE = ['WORKFLOW', 'REPOSITORY', 'STARTED', 'TIME', 'WORKSPACE'];
const LEAST_PLACE_WIDTH = 12;

/** A table of runs, none of whose lines is wider than `width`. */
export function formatRunList(runs: ListedRun[], width = Infinity): string {
  const nameOf = repositoryNames(runs);
  const table = fit([HEADER, ...runs.map((run) => cellsOf(run, nameOf(run.repository ?? '')))], width);
  const [stale, waiting] = [runs.find((run) => statusOf(run) === 'stale'), runs.find(isWaiting)];
  return [
    table,
    stale && `A stale run has lost its process. Resume it: ${suggestCommand('recover-workflow', stale)}`,
    waiting && `A run is waiting for approval. See what it asks: ${suggestCommand('show', waiting)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** A column that says the same of every run goes before those that tell them apart. */
function fit(rows: string[][], width: number): string {
  const cellsIn = (name: string): string[] => rows.slice(1).map((row) => row[HEADER.indexOf(name)] ?? '');
  const isSame = (name: string): boolean => new Set(cellsIn(name)).size === 1;
  const spare = [...new Set([...['WORKSPACE', 'REPOSITORY', 'WORKFLOW'].filter(isSame), ...SPARE])];
  const placeWidth = cellsIn('AT').reduce((most, { length }) => Math.max(most, length), 'AT'.length);
  for (let dropped = 0; ; dropped++) {
    const gone = spare.slice(0, dropped);
    const kept = rows.map((row) => row.filter((_, column) => !gone.includes(HEADER[column] ?? '')));
    const lines = formatTable(kept).split('\n');
    const needed = (lines[0]?.lastIndexOf('AT') ?? 0) + Math.min(placeWidth, LEAST_PLACE_WIDTH);
    if (needed <= width || dropped === spare.length)
      return lines.map((line) => (line.length > width ? shorten(line, width - 1) : line)).join('\n');
  }
}

/** A repository goes by its folder's name, unless another in the list has that too. */
function repositoryNames(runs: ListedRun[]): (path: string) => string {
  const paths = [...new Set(runs.map(({ repository = '' }) => repository))];
  return (path) =>
    paths.some((other) => other !== path && basename(other) === basename(path)) ? path : basename(path);
}

function cellsOf(run: ListedRun, repository: string): string[] {
  const { job, stepName, phase } = run.executionCursor ?? {};
  const { job: endJob = run.failedJob, step: endStep = run.failedStep } = run.waitingFor ?? {};
  const place = run.stage === 'running' ? [job ?? phase, stepName] : [endJob, endStep];
  return [
    run.runKey,
    run.workspace,
    statusOf(run),
    localTime(run.startedAt),
    formatDuration(run.durationMs),
    run.landing ?? '-',
    repository,
    run.workflowName ?? run.workflowId ?? '',
    place.filter(Boolean).join(' > '),
  ];
}
