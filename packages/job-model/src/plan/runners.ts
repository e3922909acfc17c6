import { AutomationError, type DataPath, isRecord } from '@terminator-kit/core';
import { type PlacedStep, scriptsOf } from '../load/read-steps.ts';
import type { Workflow } from '../model/workflow.ts';

export interface RunnerMapPlace {
  runners: string[];
  at: DataPath;
}

export function runnerMaps(steps: readonly PlacedStep[]): RunnerMapPlace[] {
  return steps
    .flatMap(scriptsOf)
    .flatMap(({ script, at }) => (isRecord(script) ? [{ runners: Object.keys(script), at }] : []));
}

/** The runners that every map has, or undefined when there is no map. */
export function compatibleRunners(maps: readonly RunnerMapPlace[]): string[] | undefined {
  return maps[0]?.runners.filter((runner) => maps.every(({ runners }) => runners.includes(runner)));
}

export function selectRunner({ path, runners }: Workflow, requested: string | undefined): string | undefined {
  if (!runners || (requested && runners.includes(requested))) return requested;
  if (!requested) return runners[0];
  throw new AutomationError(
    'InvalidArgument',
    `The runner "${requested}" is not in every runner map of ${path}. Compatible runners: ${runners.join(', ')}.`,
  );
}
