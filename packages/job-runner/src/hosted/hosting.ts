import { AutomationError } from '@terminator-kit/core';
import type { Occasion, Workflow } from '@terminator-kit/job-model';
import type { RunOptions } from '../run/options.ts';
import type { Hosting } from '../run/saved-run.ts';
import type { Launch } from '../run/setting.ts';

/** A run that began with every job in the checkout, whatever its labels, goes on that way. */
export const UNHOSTED: Hosting = { inPlace: true, hostLabels: ['*'] };

export function hostingOf({ github, committed, inPlace, platforms = {} }: RunOptions): Hosting {
  for (const [label, place] of Object.entries(platforms)) {
    if (place === 'host') continue;
    throw new AutomationError(
      'InvalidArgument',
      `--platform ${label}=${place}: jobs can run only on the host`,
      {
        hint: `To run them here: --platform ${label}=host`,
      },
    );
  }
  return { github, committed, inPlace, hostLabels: Object.keys(platforms) };
}

/** Refuses a `--committed` that no job would honour. */
export function checkHosting({ committed, inPlace }: Hosting, { policy, jobs, name }: Workflow): void {
  if (!committed) return;
  if (inPlace) throw new AutomationError('InvalidArgument', '--committed and --in-place exclude each other');
  if (policy.isHosted || jobs.some(({ uses }) => uses !== undefined)) return;
  throw new AutomationError(
    'InvalidArgument',
    `--committed needs a hosted run, and this run of ${name} is not one`,
    {
      hint: 'Add --github to give each job a workspace of its own.',
    },
  );
}

/** A run with a worktree does its task there, and calls one of GitHub's files to have the result judged. */
export function occasionOfCall({ hosting, prompt, workflow }: Launch): Occasion {
  return { ...hosting, hasPrompt: prompt !== undefined && !workflow.file.worktree };
}
