import {
  type BatchSummary,
  describeBatch,
  describeDoubt,
  type Doubt,
  RowMeter,
} from '@terminator-kit/workflow';
import type { logUpdateStderr } from 'log-update';
import type { Terminal } from './terminal.ts';

/** A bar that is redrawn in a terminal, and a line for each row elsewhere. */
export class RowProgress {
  readonly #terminal: Terminal;
  readonly #meter: RowMeter;
  readonly #draw: typeof logUpdateStderr | undefined;
  #shown = '';

  private constructor(terminal: Terminal, total: number, draw?: typeof logUpdateStderr) {
    this.#terminal = terminal;
    this.#meter = new RowMeter(total);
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
    this.#shown = this.#meter.advance(done);
    this.#draw?.(this.#shown);
  }

  /** `trouble` describes a row that did not succeed. */
  rowEnded(done: number, trouble?: string): void {
    const line = `${this.#meter.bar(done)} ${trouble ?? 'success'}`;
    if (this.#draw && trouble === undefined) this.#terminal.log(line);
    else this.#terminal.say(line);
  }

  close(): void {
    this.#shown = '';
    this.#draw?.clear();
    this.#draw?.done();
  }
}

export function warnOfDoubts(terminal: Terminal, file: string, doubts: Doubt[]): void {
  for (const doubt of doubts) terminal.warn(describeDoubt(file, doubt));
}

/** Gives the exit code. */
export function printSummary(terminal: Terminal, file: string, summary: BatchSummary): number {
  const { exitCode, ...ending } = describeBatch(file, summary);
  terminal.print(ending);
  return exitCode;
}
