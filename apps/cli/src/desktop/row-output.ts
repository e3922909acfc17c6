import type { BatchSummary } from '@terminator-kit/workflow';
import type { logUpdateStderr } from 'log-update';
import type { Terminal } from './terminal.ts';

const BAR_WIDTH = 30;

/** A bar that is redrawn in a terminal, and a line for each row elsewhere. */
export class RowProgress {
  readonly #terminal: Terminal;
  readonly #total: number;
  readonly #draw: typeof logUpdateStderr | undefined;

  private constructor(terminal: Terminal, total: number, draw?: typeof logUpdateStderr) {
    this.#terminal = terminal;
    this.#total = total;
    this.#draw = draw;
  }

  static async open(terminal: Terminal, total: number, verbose = false): Promise<RowProgress> {
    const live = process.stderr.isTTY && !verbose;
    return new RowProgress(terminal, total, live ? (await import('log-update')).logUpdateStderr : undefined);
  }

  show(done: number): void {
    this.#draw?.(this.#bar(done));
  }

  /** `trouble` describes a row that did not succeed. */
  rowEnded(done: number, trouble?: string): void {
    const line = `${this.#bar(done)} ${trouble ?? 'success'}`;
    this.#draw?.clear();
    if (this.#draw && trouble === undefined) this.#terminal.log(line);
    else this.#terminal.say(line);
  }

  close(): void {
    this.#draw?.clear();
    this.#draw?.done();
  }

  #bar(done: number): string {
    const filled = '#'.repeat(Math.round((BAR_WIDTH * done) / this.#total));
    return `[${filled.padEnd(BAR_WIDTH, '.')}] ${done}/${this.#total}`;
  }
}

export function warnOfDoubts(terminal: Terminal, file: string, { inDoubt }: BatchSummary): void {
  for (const { line, number } of inDoubt)
    terminal.warn(
      `${file}:${line}: row ${number} was interrupted, and may or may not have been entered. ` +
        'Look in the application, then rerun with --interrupted retry or --interrupted done.',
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
  const { rows, ran, counts, complete, isOpen, resultsFile } = summary;
  warnOfDoubts(terminal, file, summary);
  if (isOpen)
    terminal.warn(
      'Rows that were sent to a fleet are left to it. Collect them: terminator fleet submit --wait',
    );
  if (counts.failed > 0) terminal.warn('Rerun with --retry-failed to run the failed rows again.');
  terminal.say(`${complete ? 'SUCCESS' : 'FAILURE'}: ${tallyOf(summary)}`);
  terminal.say(`Results: ${resultsFile}`);
  terminal.result({ status: complete ? 'success' : 'failed', rows, ran, counts, results_file: resultsFile });
  return complete ? 0 : 1;
}
