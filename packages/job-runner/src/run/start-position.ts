import { AutomationError } from '@terminator-kit/core';
import { type RunRecord, shellWord, suggestCommand } from '@terminator-kit/run-registry';
import { own } from '@terminator-kit/job-model';
import { resolve } from 'node:path';
import { checkFailedStep } from '../hosted/caveats.ts';
import { type Plan, type Position, resume, START } from '../repair/machine.ts';
import { changesSinceRun, describeLoss, hasLostWorktree } from '@terminator-kit/workspace';
import type { Launch, Setting } from './setting.ts';
import { jobScope, placeOf } from './frames.ts';
import { countFrom } from '../jobs/run-attempts.ts';
import { hasAgent, hasApproval, judgingJobs } from './judges.ts';
import { answered, revisedJob, sentBack } from './review.ts';
import { newSavedRun, type SavedRun } from './saved-run.ts';
import { requireOutputs } from './stored-secrets.ts';

const DEFAULT_MAX_CYCLES = 3;
const CAP = 'FIX_LOOP_MAX_CYCLES';

export function planOf(setting: Setting): Plan {
  const { launch } = setting;
  const { env } = jobScope(placeOf(setting)).contexts;
  const cap = (env as NodeJS.ProcessEnv)[CAP] ?? launch.hostEnv[CAP];
  return {
    jobs: launch.jobs,
    hasTriage: launch.workflow.blocks.repair !== undefined,
    gates: launch.jobs.filter(hasApproval).map(({ id }) => id),
    maxCycles: countFrom(CAP, cap, DEFAULT_MAX_CYCLES),
  };
}

/** Nothing done for a new run; for a recovery, all that still counts. */
export function startingState(launch: Launch, plan: Plan): SavedRun {
  const { recover, review } = launch.options;
  const saved = {
    ...(launch.saved ?? newSavedRun(launch.settings, structuredClone(START))),
    settings: launch.settings,
  };
  if (!recover) return saved;
  checkFailedStep(launch);
  const { formatVersion, failedJob } = recover.record;
  if (!launch.saved && formatVersion === undefined) {
    // A record that workflow-mcp wrote says only which job failed.
    const failedAt = failedJob === 'post' ? Infinity : launch.jobs.findIndex(({ id }) => id === failedJob);
    for (const { id } of launch.jobs.slice(0, Math.max(0, failedAt))) saved.position.results[id] = 'success';
    saved.worktreeReady = true;
  }
  const attempt = (saved.attempt ?? 1) + 1;
  if (review?.type === 'approve' || review?.type === 'reject') {
    if (hasLostWorktree(recover.record))
      throw new AutomationError('Conflict', describeLoss(recover.record), { hint: 'Start a new run.' });
    return { ...answered(launch, plan, saved, review), attempt };
  }
  const { position, partlyDone } = resume(
    plan,
    saved.position,
    review ? revisedJob(launch) : launch.options.job,
  );
  checkResumption(launch, recover.record, position);
  for (const owed of launch.jobs.filter(({ id }) => !own(position.results, id))) {
    const kept = owed.needs.filter((id) => own(position.results, id));
    requireOutputs({ id: owed.id, needs: kept }, saved, recover.record);
  }
  const parts = Object.fromEntries(partlyDone.map((id) => [id, own(saved.parts, id) ?? {}]));
  const resumed = { ...saved, position, parts, attempt };
  return review ? sentBack(launch, resumed, review) : resumed;
}

/** Refuses a recovery whose earlier jobs passed on other files than it would now find. */
export async function checkTree(
  { options, registry, workflow, jobs }: Launch,
  { results }: Position,
): Promise<void> {
  const record = options.recover?.record;
  if (!record || options.job !== undefined || options.acceptChanges || options.fromFailedStep) return;
  // Work that is sent back is judged again in any case.
  if (options.review && options.review.type !== 'approve') return;
  const { file } = record.waitingFor ?? {};
  // A person may mend what they are asked to approve.
  const shown = file === undefined ? [] : [resolve(registry.runDirectoryFor(record), file)];
  const changes = await changesSinceRun(registry, record, [...workflow.sources, ...shown]);
  if (!changes) return;
  if (options.review) {
    throw new AutomationError(
      'Conflict',
      `This is not the tree that run ${record.runKey} asked about. ${changes}.`,
      {
        hint: `To have it judged again: ${suggestCommand('reject', record, "-p 'what changed'")}\nTo go on as it is: ${suggestCommand('approve', record, '--accept-changes')}`,
      },
    );
  }
  const firstOwed = jobs.findIndex(({ id }) => own(results, id) === undefined);
  const reachable = firstOwed < 0 ? jobs : jobs.slice(0, firstOwed + 1);
  const job = judgingJobs(reachable)[0] ?? reachable.find((other) => !hasAgent(other)) ?? reachable.at(-1);
  const command = (...flags: string[]): string => suggestCommand('recover-workflow', record, ...flags);
  const fromStep = record.keptWorkspaces
    ? `\nTo try the failed step on it: ${command('--from-failed-step')}`
    : '';
  throw new AutomationError('Conflict', `This is not the tree that run ${record.runKey} left. ${changes}.`, {
    hint: `To judge it again from a job: ${command('--job', shellWord(job?.id ?? ''))}${fromStep}\nTo go on as it is: ${command('--accept-changes')}`,
  });
}

/** Refuses a recovery that could pass without the work of a job. */
function checkResumption({ jobs, options }: Launch, record: RunRecord, { results }: Position): void {
  const ids = jobs.map(({ id }) => id);
  const [command, ...flags] = options.review ? ['revise', "-p 'what to change'"] : ['recover-workflow'];
  const from = (id = ''): string => suggestCommand(command, record, ...flags, '--job', shellWord(id));
  const owed = ids.find((id) => own(results, id) === undefined);
  if (options.job !== undefined && owed !== undefined && ids.indexOf(owed) < ids.indexOf(options.job)) {
    const message = `The run cannot resume at "${options.job}": the earlier job "${owed}" has not passed`;
    throw new AutomationError('InvalidArgument', message, { hint: `Resume there, or before: ${from(owed)}` });
  }
  if (options.job === undefined && Object.keys(results).length > 0 && hasLostWorktree(record)) {
    throw new AutomationError('Conflict', describeLoss(record), {
      hint: `Name the first job whose work was not committed. To redo them all: ${from(ids[0])}`,
    });
  }
}
