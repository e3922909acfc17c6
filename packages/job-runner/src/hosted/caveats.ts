import { AutomationError } from '@terminator-kit/core';
import { type RunCaveats, suggestCommand } from '@terminator-kit/run-registry';
import { existsSync } from 'node:fs';
import { isPartOf } from '../report/events.ts';
import type { SavedRun } from '../run/saved-run.ts';
import type { Launch } from '../run/setting.ts';

/** What a reader of the verdict must know of its hosted jobs. */
export function caveatsOf({ notRun = {}, resumedAt = {}, workspaces = {} }: SavedRun): RunCaveats {
  const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);
  const kept = Object.entries(workspaces).map(([job, { path }]) => ({ job, path }));
  return {
    notRun: unlessEmpty(Object.entries(notRun).map(([job, runsOn]) => ({ job, runsOn }))),
    resumedAt: unlessEmpty(Object.entries(resumedAt).map(([job, step]) => ({ job, step }))),
    keptWorkspaces: unlessEmpty(kept.filter(({ path }) => existsSync(path))),
  };
}

/** Whether any part of the job went on in a workspace that an earlier attempt had used. */
export function wasResumed({ resumedAt = {} }: SavedRun, job: string): boolean {
  return Object.keys(resumedAt).some((label) => isPartOf(label, job));
}

/** Refuses a `--from-failed-step` that has nowhere to go on from. */
export function checkFailedStep({ options, saved }: Launch): void {
  const record = options.recover?.record;
  if (!options.fromFailedStep || !record) return;
  if (options.job !== undefined)
    throw new AutomationError('InvalidArgument', '--from-failed-step and --job exclude each other');
  if (saved && caveatsOf(saved).keptWorkspaces) return;
  throw new AutomationError('InvalidArgument', `Run ${record.runKey} has no kept workspace to go on in`, {
    hint: `Only a hosted job that fails keeps one. To rerun whole jobs: ${suggestCommand('recover-workflow', record)}`,
  });
}
