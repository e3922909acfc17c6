// A batch in words, for a person at a terminal.
import { shorten } from '@terminator-kit/core';
import type { BatchSummary, Doubt } from './row-batch.ts';

const BAR_WIDTH = 30;
const MAX_CELLS_LENGTH = 300;
/** As for one job that waits for approval. */
const EXIT_CODES = { success: 0, failed: 1, waiting: 3 };

export function describeDoubt(file: string, { line, number, inputs, twins, ...doubt }: Doubt): string {
  const [done, retry] = ['done', 'retry'].map((answer) => `--interrupted ${answer}:${doubt.interruption}`);
  const lines =
    doubt.waiting === undefined
      ? [
          'was interrupted, and may or may not have been entered.',
          `Look in the application for ${shorten(JSON.stringify(inputs), MAX_CELLS_LENGTH)}`,
          twins > 0 && `Other rows with the same cells have been entered: ${twins}. Look for one more.`,
          `If it is there, rerun with ${done}`,
          `If not, remove any part of it that is, and rerun with ${retry}`,
        ]
      : [
          'has not finished.',
          doubt.waiting,
          `Once it has passed there, rerun with ${done}`,
          `For a new run: ${retry}`,
        ];
  return `${file}:${line}: row ${number} ${lines.filter(Boolean).join('\n  ')}`;
}

export function tallyOf({ rows, ran, counts }: BatchSummary): string {
  const parts = Object.entries(counts).flatMap(([status, count]) =>
    count > 0 ? `${count} ${status.replace('_', ' ')}` : [],
  );
  return `${rows} rows, ${ran} run now: ${parts.join(', ')}`;
}

interface BatchEnding {
  warnings: string[];
  lines: string[];
  /** For `--json`. */
  result: object;
  exitCode: number;
}

export function describeBatch(file: string, summary: BatchSummary): BatchEnding {
  const { rows, ran, counts, complete, inDoubt, isOpen, resultsFile, exportFile } = summary;
  const onlyWaits = counts.failed + counts.interrupted + counts.not_run === 0;
  const status = complete ? 'success' : onlyWaits ? 'waiting' : 'failed';
  const warnings = [
    ...inDoubt.map((doubt) => describeDoubt(file, doubt)),
    isOpen && 'Rows that were sent to a fleet are left to it. Collect them: terminator fleet submit --wait',
    counts.failed > 0 &&
      'Rerun with --retry-failed to run the failed rows again from their first step. Look first at any that failed after it had saved.',
  ];
  const lines = [
    `${status === 'failed' ? 'FAILURE' : status.toUpperCase()}: ${tallyOf(summary)}`,
    `Results: ${resultsFile}`,
    exportFile !== undefined && `Exported: ${exportFile}`,
  ];
  const doubts = inDoubt.map(({ number, ...doubt }) => ({ row: number, ...doubt }));
  return {
    warnings: warnings.filter((line) => line !== false),
    lines: lines.filter((line) => line !== false),
    result: {
      ...{ status, rows, ran, counts, in_doubt: doubts.length > 0 ? doubts : undefined },
      ...{ results_file: resultsFile, export_file: exportFile },
    },
    exitCode: EXIT_CODES[status],
  };
}

/** How far a batch has got, and how long the rest may take. */
export class RowMeter {
  readonly #total: number;
  #isUnderWay = false;
  /** When this round first had that many rows done. The first row is left out, as it opens the application. */
  #start: { done: number; at: number } | undefined;

  constructor(total: number) {
    this.#total = total;
  }

  bar(done: number): string {
    const filled = '#'.repeat(Math.round((BAR_WIDTH * done) / this.#total));
    return `[${filled.padEnd(BAR_WIDTH, '.')}] ${done}/${this.#total}`;
  }

  /** Notes that this many are done now, and gives the bar with the time left. */
  advance(done: number): string {
    if (this.#isUnderWay) this.#start ??= { done, at: performance.now() };
    this.#isUnderWay = true;
    if (!this.#start || done <= this.#start.done) return this.bar(done);
    const perRow = (performance.now() - this.#start.at) / (done - this.#start.done);
    return `${this.bar(done)}, about ${roughly(Math.ceil((perRow * (this.#total - done)) / 1000))} left`;
  }
}

function roughly(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return `${seconds} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
