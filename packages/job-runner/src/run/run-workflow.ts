import { describeError, keepWhole, maskError } from '@terminator-kit/core';
import { type ActiveRun, OWNER_ENV, type RunEnding, type RunRecord } from '@terminator-kit/run-registry';
import { inspectCheckout, whileReopening } from '@terminator-kit/workspace';
import { caveatsOf } from '../hosted/caveats.ts';
import { checkAgents } from '../kinds/agent/preflight.ts';
import { delegateLaunch } from '../launch/delegate.ts';
import { currentLauncher } from '../launch/launchers.ts';
import { inputsAsText, own } from '@terminator-kit/job-model';
import { type Plan, standingOf } from '../repair/machine.ts';
import type { Launch, Setting } from './setting.ts';
import { jobsAhead } from './jobs-ahead.ts';
import { prepareLaunch } from './launch.ts';
import { awaitsUserPrompt, ending, Lifecycle, missingPrompt } from './lifecycle.ts';
import type { RegisteredRun, RunOptions, RunResult } from './options.ts';
import { recordReview } from './review.ts';
import type { SavedRun } from './saved-run.ts';
import { Session } from './session.ts';
import { checkTree, planOf, startingState } from './start-position.ts';

/**
 * Runs a workflow file to its end. It throws only when the launch is refused, before anything is registered.
 * It never prints, handles signals or exits, so a host can embed it.
 */
export async function runWorkflow(options: RunOptions): Promise<RunResult> {
  const launch = await prepareLaunch(options);
  const release = keepWhole(launch.masker);
  try {
    return await start(launch);
  } catch (error) {
    throw maskError(error, launch.masker);
  } finally {
    release();
  }
}

async function start(launch: Launch): Promise<RunResult> {
  const { options, workflow, masker, registry } = launch;
  registry.resolveWorkspace(options.workspace ?? workflow.file.workspace);
  // Until the run is registered, these stand for what it will be given.
  const setting: Setting = {
    launch,
    runId: '<run id>',
    runKey: '<run key>',
    runNumber: launch.saved?.runNumber ?? String(Date.now()),
    attempt: 1,
    directory: '<run directory>',
    scratch: '<temporary directory>',
    checkout: await inspectCheckout(launch.cwd),
    variables: {},
    repairNotes: '',
    restartTargets: [],
  };
  const plan = planOf(setting);
  const saved = { ...startingState(launch, plan), runNumber: setting.runNumber };
  await checkTree(launch, saved.position);
  await checkAgents(launch, await jobsAhead(setting, saved.position));
  const say = (level: 'info' | 'warning', message: string): void =>
    void options.onEvent?.({ type: 'notice', level, message: masker.maskText(message) });

  const launchCommand = options.skipLaunch || options.recover ? undefined : workflow.file['launch-command'];
  if (options.dryRun || launchCommand) for (const warning of launch.warnings) say('warning', warning);
  if (options.dryRun) {
    const { text, needsDocker } = await (await import('./dry-run.ts')).describePlan(setting, saved);
    say('info', text);
    return { exitCode: needsDocker ? 1 : 0, outcome: 'dry-run', jobs: [] };
  }
  if (launchCommand) {
    const { name = workflow.name, signal, cwd = process.cwd() } = options;
    const repeated = { ...options, workflowPath: workflow.path, cwd: undefined };
    const { exitCode, output, record } = await delegateLaunch({
      registry,
      launchCommand,
      name: masker.maskText(name),
      cwd,
      options: repeated,
      signal,
    });
    const run = record && addressOf(launch, record);
    if (run) options.onRegistered?.(run);
    say('info', output);
    return { exitCode, outcome: 'delegated', run, jobs: [] };
  }
  if (awaitsUserPrompt(launch) && !options.askPrompt) throw missingPrompt(launch);
  return runRegistered(await register(launch, saved), setting, plan, saved);
}

async function register(launch: Launch, saved: SavedRun): Promise<ActiveRun> {
  const { options, workflow, registry, selection, prompt, env } = launch;
  const shared = {
    runId: options.runId,
    maxWorkflows: workflow.file['max-workflows'],
    launcher: await currentLauncher(),
  };
  if (options.recover) {
    const { record, claimId } = options.recover;
    const run = await whileReopening(registry, record, () =>
      registry.promoteRecovery(record, claimId, { ...shared, runner: selection.runner }),
    );
    // The replay belongs to whoever claimed it.
    const { [OWNER_ENV]: _earlierOwner, ...unowned } = env;
    const owner = run.record.env?.[OWNER_ENV];
    launch.env = owner === undefined ? unowned : { ...unowned, [OWNER_ENV]: owner };
    return run;
  }
  return registry.register({
    ...shared,
    ...selection,
    ...launch.storedSecrets.concealRequest({ prompt, env, inputs: inputsAsText(launch.inputs) }),
    name: options.name && launch.masker.maskText(options.name),
    workflowPath: workflow.path,
    workflowName: workflow.name,
    workspace: options.workspace ?? workflow.file.workspace,
    job: options.job,
    originalRepoPath: launch.cwd,
    runDirectory: workflow.file['run-directory'],
    state: launch.storedSecrets.concealRun(saved),
  });
}

async function runRegistered(
  run: ActiveRun,
  provisional: Setting,
  plan: Plan,
  saved: SavedRun,
): Promise<RunResult> {
  const { launch } = provisional;
  const startedAt = performance.now();
  let session: Session | undefined;
  let lifecycle: Lifecycle | undefined;
  let result: RunEnding;
  try {
    session = new Session(launch, run, saved);
    if (launch.options.recover) {
      session.save();
      await session.processes.endAll(true);
    }
    const { runKey, runId = '' } = run.record;
    const { directory } = run;
    const setting = {
      ...provisional,
      runId,
      runKey,
      directory,
      scratch: session.scratch,
      attempt: saved.attempt ?? 1,
    };
    launch.options.onRegistered?.(addressOf(launch, run.record));
    announce(session);
    lifecycle = new Lifecycle(session, plan, setting);
    result = await lifecycle.run();
  } catch (error) {
    result = ending('failed', { message: describeError(error) });
  }
  await session?.close();
  const reports = session?.reporter.close() ?? { jobs: [] };
  const { failedJob, ...rest } = { ...result, ...caveatsOf(saved) };
  const masked = { ...launch.masker.maskFields(rest), failedJob };
  const record = await run.finish(masked);
  return {
    ...masked,
    // A verdict that could not be recorded does not stand.
    outcome: record.outcome ?? masked.outcome,
    exitCode: record.exitCode ?? masked.exitCode,
    errorMessage: record.errorMessage,
    ...reports,
    record,
    run: addressOf(launch, record),
    durationMs: performance.now() - startedAt,
    worktreeKept: lifecycle?.worktreeKept,
  };
}

function announce(session: Session): void {
  const { launch, reporter, run, saved } = session;
  const jobs = launch.jobs.map(({ id }) => id);
  reporter.emit({ type: 'start', workflow: launch.workflow.name, runKey: run.record.runKey, jobs });
  for (const warning of launch.warnings) reporter.notice('warning', warning);
  if (launch.options.review) recordReview(session, launch.options.review);
  for (const id of jobs.filter((job) => own(saved.position.results, job))) {
    const standing = standingOf(saved.position, id);
    reporter.kept(id, standing === 'success' ? 'completed' : standing === 'failure' ? 'failed' : 'skipped');
  }
}

export function addressOf({ registry }: Pick<Launch, 'registry'>, record: RunRecord): RegisteredRun {
  const { workspace, runKey, runId = '' } = record;
  return { workspace, runKey, runId, runDir: registry.runDirectoryFor(record) };
}
