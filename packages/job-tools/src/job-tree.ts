import { describeTransition, type RunEvent, type Transition } from '@terminator-kit/job-runner';

interface Row {
  latest?: Transition;
  startedAt: number;
  /** What its agent is doing. */
  activity?: string;
  steps: Map<string, Row>;
}

interface TreeLine {
  text: string;
  /** Absent for a job that has yet to start. */
  status?: Transition['status'];
}

const newRow = (): Row => ({ startedAt: performance.now(), steps: new Map() });

/** A live run's jobs, in which the running ones show their steps. */
export class JobTree {
  readonly #jobs = new Map<string, Row>();

  get hasStarted(): boolean {
    return [...this.#jobs.values()].some(({ latest }) => latest);
  }

  note(event: RunEvent): void {
    if (event.type === 'start') for (const job of event.jobs) this.#jobs.set(job, newRow());
    else if (event.type === 'job' || event.type === 'step') this.#move(event);
    else if (event.type === 'agent') {
      const row = this.#jobs.get(event.job)?.steps.get(`${event.index} ${event.step}`);
      if (row) row.activity = event.status;
    }
  }

  /** At most `height`, which end just past the last thing that is running. */
  lines(height: number): TreeLine[] {
    const lines = [...this.#jobs].flatMap(([job, row]) => {
      const steps = row.latest?.status === 'running' ? [...row.steps.values()] : [];
      return [lineOf(job, row, ''), ...steps.map((step) => lineOf(step.latest?.step ?? '', step, '  '))];
    });
    const end = Math.max(height, lines.findLastIndex(({ status }) => status === 'running') + 2);
    return lines.slice(end - height, end);
  }

  #move(event: Transition): void {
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
}

function lineOf(job: string, { latest, startedAt, activity }: Row, indent: string): TreeLine {
  if (!latest) return { text: `${indent}· ${job}` };
  const { status, title } = latest;
  const durationMs = status === 'running' ? performance.now() - startedAt : latest.durationMs;
  return { status, text: indent + describeTransition({ job, title, status, durationMs, reason: activity }) };
}
