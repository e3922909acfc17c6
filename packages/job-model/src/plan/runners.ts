import { AutomationError, type DataPath, isRecord } from '@terminator-kit/core';
import { jobsAndBlocks, stepsOf, type Workflow } from '../model/workflow.ts';

export function runnerMaps(workflow: Workflow): { runners: string[]; at: DataPath }[] {
  return stepsOf(jobsAndBlocks(workflow)).flatMap(({ step, at }) =>
    (['run', 'interactiveRun'] as const).flatMap((key) => {
      const value = step[key];
      return isRecord(value) ? [{ runners: Object.keys(value), at: [...at, key] }] : [];
    }),
  );
}

/** The runners that every runner map has, or undefined when there is no map. */
export function compatibleRunners(workflow: Workflow): string[] | undefined {
  const maps = runnerMaps(workflow);
  return maps[0]?.runners.filter((runner) => maps.every(({ runners }) => runners.includes(runner)));
}

export function selectRunner(workflow: Workflow, requested: string | undefined): string | undefined {
  const compatible = compatibleRunners(workflow);
  if (!compatible || (requested && compatible.includes(requested))) return requested;
  if (!requested) return compatible[0];
  throw new AutomationError(
    'InvalidArgument',
    `The runner "${requested}" is not in every runner map of ${workflow.path}. Compatible runners: ${compatible.join(', ')}.`,
  );
}
