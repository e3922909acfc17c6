import { tailOf } from '@terminator-kit/core';
import { describeTransition, formatEvent, type RunEvent, type Transition } from '@terminator-kit/job-runner';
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

interface Row {
  latest?: Transition;
  startedAt: number;
  /** What its agent is doing. */
  status?: string;
  steps: Map<string, Row>;
}

/** Lets output scroll by above a tree of the jobs, in which the running ones show their steps. */
export class LiveTree {
  readonly #stream: NodeJS.WriteStream;
  readonly #draw: ReturnType<typeof createLogUpdate>;
  readonly #timer = setInterval(() => this.#redraw(), REDRAW_MS).unref();
  readonly #jobs = new Map<string, Row>();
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
    if (event.type === 'job' || event.type === 'step') this.#note(event);
    if (event.type === 'agent') {
      const row = this.#jobs.get(event.job)?.steps.get(`${event.index} ${event.step}`);
      return void (row && (row.status = event.status));
    }
    if (event.type === 'terminal') this.#held = event.held;
    if (event.type === 'start') for (const job of event.jobs) this.#jobs.set(job, newRow());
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

  #note(event: Transition): void {
    // A job's legs, and the jobs that it calls, take its place.
    const planned = event.job.split(/ \(| \/ /, 1)[0] ?? '';
    if (planned !== event.job && !this.#jobs.get(planned)?.latest) this.#jobs.delete(planned);
    const [rows, key] =
      event.type === 'job'
        ? [this.#jobs, event.job]
        : [this.#jobs.get(event.job)?.steps, `${event.index} ${event.step}`];
    const row = (event.status === 'running' && !event.ref ? undefined : rows?.get(key)) ?? newRow();
    rows?.set(key, { ...row, latest: event });
  }

  #redraw(): void {
    // Until a job starts, a question may be waiting on the terminal.
    if (this.#held || ![...this.#jobs.values()].some(({ latest }) => latest)) return;
    const lines = [...this.#jobs].flatMap(([job, row]) => {
      const steps = row.latest?.status === 'running' ? [...row.steps.values()] : [];
      return [
        { name: job, row, indent: '' },
        ...steps.map((step) => ({ name: step.latest?.step ?? '', row: step, indent: '  ' })),
      ];
    });
    // The window ends just past the last thing that is running.
    const height = Math.max(3, Math.floor((this.#stream.rows || 24) / 2));
    const end = Math.max(height, lines.findLastIndex(({ row }) => row.latest?.status === 'running') + 2);
    const drawn = lines.slice(end - height, end).map(({ name, row, indent }) => {
      const { latest, startedAt, status: reason } = row;
      const durationMs = latest?.status === 'running' ? performance.now() - startedAt : latest?.durationMs;
      const text = latest
        ? describeTransition({ job: name, title: latest.title, status: latest.status, durationMs, reason })
        : `· ${name}`;
      return styleText(
        COLOURS[latest?.status ?? 'skipped'],
        sliceAnsi(`${indent}${text}`, 0, (this.#stream.columns || 80) - 1),
      );
    });
    this.#draw(['', ...drawn].join('\n'));
    this.#drawn = true;
  }
}

function newRow(): Row {
  return { startedAt: performance.now(), steps: new Map() };
}
