import { tailOf } from '@terminator-kit/core';
import { formatEvent, type RunEvent } from '@terminator-kit/job-runner';
import { JobTree } from '@terminator-kit/job-tools/job-tree';
import { createLogUpdate } from 'log-update';
import { styleText } from 'node:util';
import sliceAnsi from 'slice-ansi';

const REDRAW_MS = 100;
const MAX_WAITING_LENGTH = 256 * 1024;
const COLOURS = {
  running: 'cyan',
  completed: 'green',
  failed: 'red',
  skipped: 'dim',
  waiting: 'yellow',
} as const;

/** Lets output scroll by above the tree of the jobs. */
export class LiveTree {
  readonly #stream: NodeJS.WriteStream;
  readonly #draw: ReturnType<typeof createLogUpdate>;
  readonly #timer = setInterval(() => this.#redraw(), REDRAW_MS).unref();
  readonly #tree = new JobTree();
  /** An interactive step has the terminal. */
  #held = false;
  /** What happened meanwhile, kept so as not to draw over that step. */
  #waiting = '';
  #drawn = false;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    // Hiding the cursor would install exit handlers, and leave it hidden from interactive steps.
    this.#draw = createLogUpdate(stream, { showCursor: true });
  }

  show(event: RunEvent): void {
    this.#tree.note(event);
    if (event.type === 'agent') return;
    if (event.type === 'terminal') this.#held = event.held;
    this.#erase();
    const text = formatEvent(event);
    this.#waiting += 'status' in event ? `${styleText(COLOURS[event.status], text.trimEnd())}\n` : text;
    if (this.#held) this.#waiting = tailOf(this.#waiting, MAX_WAITING_LENGTH);
    else {
      this.#stream.write(this.#waiting);
      this.#waiting = '';
    }
  }

  close(): void {
    clearInterval(this.#timer);
    this.#erase();
  }

  #erase(): void {
    if (this.#drawn) this.#draw.clear();
    this.#drawn = false;
  }

  #redraw(): void {
    // Until a job starts, a question may be waiting on the terminal.
    if (this.#held || !this.#tree.hasStarted) return;
    const { rows, columns } = this.#stream;
    const drawn = this.#tree
      .lines(Math.max(3, Math.floor((rows || 24) / 2)))
      .map(({ text, status = 'skipped' }) =>
        styleText(COLOURS[status], sliceAnsi(text, 0, (columns || 80) - 1)),
      );
    this.#draw(['', ...drawn].join('\n'));
    this.#drawn = true;
  }
}
