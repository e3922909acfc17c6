import { keepWhole, maskError, namesIn } from '@terminator-kit/core';
import { type Job, own, toList } from '@terminator-kit/job-model';
import { type RunRecord, WorkflowRegistryService } from '@terminator-kit/run-registry';
import { inspectCheckout, type Judges, type RetestPlace } from '@terminator-kit/workspace';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeEvent } from '../github/contexts.ts';
import { JobLoop } from '../jobs/job-loop.ts';
import { describeFailure } from '../jobs/outcome.ts';
import { runBlock } from '../jobs/run-block.ts';
import { type Position, standingOf, START } from '../repair/machine.ts';
import { requireWorkflow } from '../workflow-files.ts';
import { asRetested, judgingJobs } from './judges.ts';
import { prepareLaunch } from './launch.ts';
import { ending } from './lifecycle.ts';
import type { RunOptions } from './options.ts';
import { newSavedRun, type SavedRun } from './saved-run.ts';
import { Session } from './session.ts';
import type { Launch, Setting } from './setting.ts';

/** What a retest's own record and logs take the place of. */
const OWN_FILES = ['.run', 'run.json', 'progress.ndjson', 'output.log'];

/** A finished run's judging jobs, as its workflow file has them now, but for those that it skipped. */
export async function judgesOf(
  registry: WorkflowRegistryService,
  record: RunRecord,
  options: Partial<RunOptions>,
): Promise<Judges> {
  const { workflowPath, originalRepoPath: cwd = '.' } = record;
  const { workflow } = requireWorkflow(workflowPath, cwd);
  const position = (await registry.readState<SavedRun>(record))?.position;
  const jobs = judgingJobs(workflow.jobs)
    .map(({ id }) => id)
    .filter((id) => ((position && standingOf(position, id)) ?? 'success') === 'success');
  const { worktree } = workflow.file;
  return {
    jobs,
    copy: typeof worktree === 'object' ? toList(worktree.copy) : [],
    async run(place) {
      // A run of one job may have left its judges out.
      const recover = { record: { ...record, job: undefined } };
      const launch = await prepareLaunch({ ...options, workflowPath, cwd, registry, recover });
      const release = keepWhole(launch.masker);
      try {
        const failure = await retest(launch, record, jobs, place);
        return failure && launch.masker.maskText(failure);
      } catch (error) {
        throw maskError(error, launch.masker);
      } finally {
        release();
      }
    },
  };
}

/** It is a run in a registry of its own, with a copy of the run directory, so the real run's record stays as it is. */
async function retest(
  original: Launch,
  record: RunRecord,
  ids: string[],
  place: RetestPlace,
): Promise<string | undefined> {
  const source = original.registry.runDirectoryFor(record);
  const home = join(source, '.run', 'retest');
  const jobs = original.jobs.map((job) => (ids.includes(job.id) ? asRetested(job) : job));
  const launch = { ...original, jobs, isRetest: true };
  const earlier = launch.saved ?? newSavedRun(launch.settings, START);
  const saved = { ...earlier, parts: {}, position: positionBefore(jobs, ids, earlier.position) };

  rmSync(home, { recursive: true, force: true });
  const run = await new WorkflowRegistryService(home).register({
    workflowPath: record.workflowPath,
    name: record.runKey,
    originalRepoPath: record.originalRepoPath,
  });
  let session: Session | undefined;
  try {
    for (const name of namesIn(source).filter((entry) => !OWN_FILES.includes(entry)))
      cpSync(join(source, name), join(run.directory, name), { recursive: true, verbatimSymlinks: true });
    session = new Session(launch, run, saved);
    const { repository } = await inspectCheckout(launch.cwd);
    const setting: Setting = {
      launch,
      runId: run.record.runId ?? '',
      runKey: record.runKey,
      runNumber: saved.runNumber ?? '1',
      attempt: (saved.attempt ?? 1) + 1,
      directory: run.directory,
      scratch: session.scratch,
      checkout: {
        ...(await inspectCheckout(place.workingDirectory)),
        ref: `refs/heads/${record.worktreeBranch}`,
        repository,
      },
      base: place.target ?? record.worktreeBase,
      variables: { WORKFLOW_WORKTREE_PATH: place.root },
      repairNotes: '',
      restartTargets: [],
    };
    writeEvent(setting);
    return await judge(session, setting, ids, place.isNew);
  } finally {
    await session?.close();
    session?.reporter.close();
    await run.finish(ending('skipped'));
    rmSync(home, { recursive: true, force: true });
  }
}

/** Gives why the jobs did not pass. */
async function judge(
  session: Session,
  setting: Setting,
  ids: string[],
  isNew: boolean,
): Promise<string | undefined> {
  const { signal, launch, saved } = session;
  const setUp = isNew ? await runBlock(session, 'afterCreated', setting, signal) : undefined;
  if (setUp?.failure) return `afterCreated failed: ${describeFailure(setUp.failure)}`;
  const setback = await new JobLoop(session, setting, {
    jobs: launch.jobs,
    hasTriage: false,
    maxCycles: 0,
  }).run();
  if (signal.aborted) return String(signal.reason);
  if (setback) return `"${setback.job}" failed. ${setback.message}`;
  const unjudged = ids.find((id) => own(saved.position.results, id) !== 'success');
  return unjudged && `"${unjudged}" did not run`;
}

/** Every other job keeps the result that it had. */
function positionBefore(jobs: Job[], ids: string[], ended: Position): Position {
  const others = jobs.filter(({ id }) => !ids.includes(id));
  const results = Object.fromEntries(others.map(({ id }) => [id, standingOf(ended, id) ?? 'success']));
  return { ...structuredClone(START), results };
}
