import type { ActiveRun, RunRecord } from '@terminator-kit/run-registry';

/** Replacing the record costs as much as a quick step, so in a long job those close together share a write. */
const STEP_WRITE_MS = 100;
const SHORT_JOB_STEPS = 10;

/** Keeps the record's `executionCursor`. */
export class Cursor {
  readonly #run: ActiveRun;
  #timer: NodeJS.Timeout | undefined;
  #unwritten: string | undefined;
  #stepCount = 0;

  constructor(run: ActiveRun) {
    this.#run = run;
  }

  moveTo(phase: string, job?: string): void {
    this.close();
    this.#stepCount = 0;
    this.#write({ phase, job });
  }

  moveToStep(stepName: string): void {
    if (this.#timer) return void (this.#unwritten = stepName);
    this.#write({ phase: 'job', ...this.#run.record.executionCursor, stepName, activity: undefined });
    if (++this.#stepCount >= SHORT_JOB_STEPS) this.#timer = setTimeout(() => this.#catchUp(), STEP_WRITE_MS);
  }

  /** What the step's agent is doing, masked. */
  noteActivity(activity: string): void {
    this.#write({ phase: 'job', ...this.#run.record.executionCursor, activity });
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#timer = this.#unwritten = undefined;
  }

  #catchUp(): void {
    const stepName = this.#unwritten;
    this.close();
    if (stepName !== undefined) this.moveToStep(stepName);
  }

  #write(executionCursor: RunRecord['executionCursor']): void {
    this.#run.keep(() => this.#run.update({ executionCursor }));
  }
}
