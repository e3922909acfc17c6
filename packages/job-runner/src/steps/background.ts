import { type Step, toList } from '@terminator-kit/job-model';
import { allFinished } from '../run/slots.ts';
import type { ActiveStep, Failure, StepList } from './step-types.ts';

interface Task {
  id: string | undefined;
  cancel: AbortController;
  ended: Promise<Failure | undefined>;
  /** Makes its result and what it exported visible to later steps. */
  publish?: () => void;
}

/** The `background` steps of one list, and the `wait`, `wait-all` and `cancel` steps that collect them. */
export class BackgroundSteps {
  readonly #list: StepList;
  readonly #tasks: Task[] = [];

  constructor(list: StepList) {
    this.#list = list;
  }

  start({ id }: Step, run: (list: StepList, cancel: AbortSignal) => Promise<Failure | undefined>): void {
    const outer = this.#list;
    const cancel = new AbortController();
    const held: (() => void)[] = [];
    const results = { ...outer.results };
    const signal = AbortSignal.any([outer.signal, cancel.signal]);
    const ended = run({ ...outer, results, signal, held }, cancel.signal);
    // Its error surfaces when it is collected.
    ended.catch(() => undefined);
    const publish = (): void => {
      if (id !== undefined && results[id]) outer.results[id] = results[id];
      for (const apply of held) apply();
    };
    this.#tasks.push({ id, cancel, ended, publish });
  }

  async control({ step }: ActiveStep): Promise<Failure | undefined> {
    const ids = toList(step.cancel ?? step.wait).map((id) => id.toLowerCase());
    const tasks = this.#tasks.filter(({ id, publish }) =>
      step['wait-all'] === undefined ? ids.includes(id?.toLowerCase() ?? '') : publish,
    );
    if (step.cancel === undefined) return this.#collect(tasks);
    for (const { cancel } of tasks) cancel.abort();
    await this.#collect(tasks);
    return undefined;
  }

  /** Waits for those still running. Any that failed fails the job, whether or not a step waited for it. */
  finish(): Promise<Failure | undefined> {
    return this.#collect(this.#tasks);
  }

  async #collect(tasks: Task[]): Promise<Failure | undefined> {
    const failures = await allFinished(tasks.map(({ ended }) => ended));
    for (const task of tasks) {
      task.publish?.();
      task.publish = undefined;
    }
    return failures.find(Boolean);
  }
}
