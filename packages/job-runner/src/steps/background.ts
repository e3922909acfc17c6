import type { Step, StepCheck } from '@terminator-kit/job-model';
import { allFinished } from '../run/slots.ts';
import { runStep } from './run-step.ts';
import type { BackgroundTask, Failure, StepList, StepPlace } from './step-types.ts';

export function startInBackground(outer: StepList, step: Step, place: StepPlace): void {
  const { id } = step;
  const cancel = new AbortController();
  const held: (() => void)[] = [];
  const results = { ...outer.results };
  const signal = AbortSignal.any([outer.signal, cancel.signal]);
  const ended = runStep({ ...outer, results, signal, held }, step, { ...place, cancel: cancel.signal });
  // Its error surfaces when it is collected.
  ended.catch(() => undefined);
  const publish = (): void => {
    if (id !== undefined && results[id]) outer.results[id] = results[id];
    for (const apply of held) apply();
  };
  outer.background.push({ id, cancel, ended, publish });
}

export function tasksNamed({ background }: StepList, ids: string[]): BackgroundTask[] {
  const wanted = ids.map((id) => id.toLowerCase());
  return background.filter(({ id }) => id !== undefined && wanted.includes(id.toLowerCase()));
}

export function uncollectedTasks({ background }: StepList): BackgroundTask[] {
  return background.filter(({ publish }) => publish);
}

/** Waits for the tasks, shows their results to later steps, and gives the first failure. */
export async function collect(tasks: BackgroundTask[]): Promise<Failure | undefined> {
  const failures = await allFinished(tasks.map(({ ended }) => ended));
  for (const task of tasks) {
    task.publish?.();
    task.publish = undefined;
  }
  return failures.find(Boolean);
}

/** Checks a step that collects the background steps with these ids, and so must take its own turn. */
export function checkCollector({ background }: Step, key: string, ids: string[], check: StepCheck): void {
  if (check.inGroup) check.refuse(`is in a parallel group, where ${key} is not allowed`);
  if (background) check.refuse(`cannot have both ${key} and background`);
  for (const id of ids.filter((target) => !check.isEarlierBackgroundStep(target)))
    check.error('unknown-step', [], `No earlier background step of "${check.jobId}" has the id "${id}".`);
}
