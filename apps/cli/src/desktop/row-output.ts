import { shorten } from '@terminator-kit/core';
import type { BatchSummary, Doubt } from '@terminator-kit/workflow';
import type { logUpdateStderr } from 'log-update';
import type { Terminal } from './terminal.ts';

const BAR_WIDTH = 30;
const MAX_CELLS_LENGTH = 300;

/** A bar that is redrawn in a terminal, and a line for each row elsewhere. */
export class RowProgress {
  readonly #terminal: Terminal;
  readonly #total: number;
  readonly #draw: typeof logUpdateStderr | undefined;
  /** When this round first had that many rows done. The first row is left out, as it opens the application. */
  #start: { done: number; at: number } | undefined;
  #shown = '';

  private constructor(terminal: Terminal, total: number, draw?: typeof logUpdateStderr) {
    this.#terminal = terminal;
    this.#total = total;
    this.#draw = draw;
    if (!draw) return;
    terminal.around = (print) => {
      draw.clear();
      print();
      if (this.#shown) draw(this.#shown);
    };
  }

  static async open(terminal: Terminal, total: number, verbose = false): Promise<RowProgress> {
    const live = process.stderr.isTTY && !verbose;
    return new RowProgress(terminal, total, live ? (await import('log-update')).logUpdateStderr : undefined);
  }

  show(done: number): void {
    if (this.#shown) this.#start ??= { done, at: performance.now() };
    this.#shown = `${this.#bar(done)}${this.#timeLeft(done)}`;
    this.#draw?.(this.#shown);
  }

  /** `trouble` describes a row that did not succeed. */
  rowEnded(done: number, trouble?: string): void {
    const line = `${this.#bar(done)} ${trouble ?? 'success'}`;
    if (this.#draw && trouble === undefined) this.#terminal.log(line);
    else this.#terminal.say(line);
  }

  close(): void {
    this.#shown = '';
    this.#draw?.clear();
    this.#draw?.done();
  }

  #timeLeft(done: number): string {
    if (!this.#start || done <= this.#start.done) return '';
    const perRow = (performance.now() - this.#start.at) / (done - this.#start.done);
    const seconds = Math.ceil((perRow * (this.#total - done)) / 1000);
    const minutes = Math.round(seconds / 60);
    if (seconds < 90) return `, about ${seconds} s left`;
    return minutes < 60
      ? `, about ${minutes} min left`
      : `, about ${Math.floor(minutes / 60)} h ${minutes % 60} min left`;
  }

  #bar(done: number): string {
    const filled = '#'.repeat(Math.round((BAR_WIDTH * done) / this.#total));
    return `[${filled.padEnd(BAR_WIDTH, '.')}] ${done}/${this.#total}`;
  }
}

export function warnOfDoubts(terminal: Terminal, file: string, doubts: Doubt[]): void {
  for (const { line, number, inputs, twins, interruption } of doubts)
    terminal.warn(
      [
        `${file}:${line}: row ${number} was interrupted, and may or may not have been entered.`,
        `Look in the application for ${shorten(JSON.stringify(inputs), MAX_CELLS_LENGTH)}`,
        ...(twins > 0
          ? [`Other rows with the same cells have been entered: ${twins}. Look for one more.`]
          : []),
        `If it is there, rerun with --interrupted done:${interruption}`,
        `If not, remove any part of it that is, and rerun with --interrupted retry:${interruption}`,
      ].join('\n  '),
    );
}

export function tallyOf({ rows, ran, counts }: BatchSummary): string {
  const parts = Object.entries(counts).flatMap(([status, count]) =>
    count > 0 ? `${count} ${status.replace('_', ' ')}` : [],
  );
  return `${rows} rows, ${ran} run now: ${parts.join(', ')}`;
}

/** Gives the exit code. */
export function printSummary(terminal: Terminal, file: string, summary: BatchSummary): number {
  const { rows, ran, counts, complete, inDoubt, isOpen, resultsFile, exportFile } = summary;
  warnOfDoubts(terminal, file, inDoubt);
  if (isOpen)
    terminal.warn(
      'Rows that were sent to a fleet are left to it. Collect them: terminator fleet submit --wait',
    );
  if (counts.failed > 0)
    terminal.warn(
      'Rerun with --retry-failed to run the failed rows again from their first step. Look first at any that failed after it had saved.',
    );
  terminal.say(`${complete ? 'SUCCESS' : 'FAILURE'}: ${tallyOf(summary)}`);
  terminal.say(`Results: ${resultsFile}`);
  if (exportFile !== undefined) terminal.say(`Exported: ${exportFile}`);
  terminal.result({
    status: complete ? 'success' : 'failed',
    rows,
    ran,
    counts,
    in_doubt:
      inDoubt.length === 0 ? undefined : inDoubt.map(({ number, ...doubt }) => ({ row: number, ...doubt })),
    results_file: resultsFile,
    export_file: exportFile,
  });
  return complete ? 0 : 1;
}
