import { AutomationError, describeError, MAX_TEXT_FILE_BYTES, PRIVATE_FILE } from '@terminator-kit/core';
import type { RunEnding } from '@terminator-kit/run-registry';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BlockName, expand, toList } from '@terminator-kit/job-model';
import { closeWorktree, inspectCheckout, openWorktree } from '@terminator-kit/workspace';
import { writeEvent } from '../github/contexts.ts';
import { openWait, type Plan, standingOf } from '../repair/machine.ts';
import type { Launch, Setting } from './setting.ts';
import { jobScope, placeOf } from './frames.ts';
import { JobLoop, type Setback } from '../jobs/job-loop.ts';
import { judgingJobs } from './judges.ts';
import { summaryOf } from './own-summary.ts';
import { revisionVariables } from './review.ts';
import { checkPrompt } from './launch.ts';
import { describeFailure } from '../jobs/outcome.ts';
import { runBlock } from '../jobs/run-block.ts';
import { NamelessOutput } from '../steps/nameless-output.ts';
import type { Session } from './session.ts';

const EXIT_CODES = { success: 0, failed: 1, skipped: 2, waiting: 3, interrupted: 130 };

export function ending(outcome: RunEnding['outcome'], setback?: Partial<Setback>): RunEnding {
  const { job: failedJob, step: failedStep, message: errorMessage, terminalStop } = setback ?? {};
  return {
    outcome,
    exitCode: EXIT_CODES[outcome],
    errorMessage,
    failedJob,
    failedStep,
    terminalStop: terminalStop || undefined,
  };
}

/** Whether the run has yet to ask a person for its prompt. */
export function awaitsUserPrompt({ workflow, prompt, options }: Launch): boolean {
  const byOtherEvent = options.event !== undefined && options.event !== 'user_prompt';
  return (
    prompt === undefined &&
    workflow.triggers.has('user_prompt') &&
    !workflow.blocks.agent_decision &&
    !byOtherEvent
  );
}

export function missingPrompt({ workflow }: Launch): AutomationError {
  return new AutomationError('InvalidArgument', `${workflow.name} needs a prompt`, {
    hint: 'Pass one with --prompt.',
  });
}

/** Takes a registered run through its trigger, `pre`, worktree, jobs, `post` and hooks. */
export class Lifecycle {
  /** Why the worktree's folder is still there. */
  worktreeKept: string | undefined;
  readonly #session: Session;
  readonly #plan: Plan;
  /** In the launch's checkout. */
  readonly #original: Setting;
  #inWorktree: Setting | undefined;

  constructor(session: Session, plan: Plan, setting: Setting) {
    this.#session = session;
    this.#plan = plan;
    this.#original = setting;
  }

  async run(): Promise<RunEnding> {
    const session = this.#session;
    writeEvent(this.#original);
    const untriggered = await this.#guard(() => this.#trigger());
    if (untriggered) return untriggered;

    let result =
      (await this.#guard(() => this.#block('pre', this.#original))) ??
      (await this.#guard(() => this.#openWorktree())) ??
      (await this.#guard(() => this.#jobs())) ??
      ending('success');

    const cleanUp = async (name: BlockName, setting: Setting): Promise<void> => {
      const variables = {
        ...setting.variables,
        ...this.#inWorktree?.variables,
        WORKFLOW_OUTCOME: result.outcome,
      };
      const signal = session.orCleanUp(session.signal);
      const failed = await this.#block(name, { ...setting, variables }, signal).catch((error: unknown) =>
        ending('failed', { job: name, message: describeError(error) }),
      );
      // The first thing that went wrong stays the verdict.
      if (failed && result.outcome !== 'failed' && result.outcome !== 'interrupted') result = failed;
    };
    await session.beginCleanUp();
    await cleanUp('post', this.#original);
    if (this.#inWorktree && result.outcome !== 'skipped' && result.outcome !== 'waiting') {
      await cleanUp(result.outcome === 'success' ? 'afterCompleted' : 'afterFailed', this.#inWorktree);
    }
    await session.endProcesses();
    const { faultSignal } = session.run;
    if (faultSignal.aborted && (result.outcome === 'success' || result.outcome === 'waiting'))
      result = ending('failed', { message: String(faultSignal.reason) });
    await session.witness.end(result.outcome === 'success', () => summaryOf(session));
    const testChanges = await session.witness.testChanges();
    if (testChanges.length > 0) result = { ...result, testChanges };
    if (this.#inWorktree) this.worktreeKept = await this.#closeWorktree(result);
    return result;
  }

  /** Turns a stop or a thrown error in one phase into the run's ending. */
  async #guard(phase: () => Promise<RunEnding | undefined>): Promise<RunEnding | undefined> {
    const { signal } = this.#session;
    try {
      return signal.aborted ? this.#interrupted() : await phase();
    } catch (error) {
      const message = describeError(error);
      return signal.aborted && signal.reason !== message
        ? this.#interrupted()
        : ending('failed', { message });
    }
  }

  #interrupted(setback?: Partial<Setback>): RunEnding {
    const { signal, run } = this.#session;
    const job = setback?.job ?? run.record.executionCursor?.job;
    const outcome = signal.reason === run.faultSignal.reason ? 'failed' : 'interrupted';
    return ending(outcome, { job, step: setback?.step, message: String(signal.reason) });
  }

  async #block(
    name: BlockName,
    setting: Setting,
    signal = this.#session.signal,
    stdout?: number,
  ): Promise<RunEnding | undefined> {
    const { status, failure = { message: status } } = await runBlock(
      this.#session,
      name,
      setting,
      signal,
      stdout,
    );
    if (status === 'success') return undefined;
    const setback = { job: name, step: failure.step };
    if (status === 'cancelled' && this.#session.signal.aborted) return this.#interrupted(setback);
    const prefix = name.startsWith('after') ? `worktree ${name} hook failed: ` : '';
    return ending('failed', { ...setback, message: prefix + describeFailure(failure) });
  }

  async #trigger(): Promise<RunEnding | undefined> {
    const { launch, run, signal, scratch } = this.#session;
    let prompt: string;
    if (awaitsUserPrompt(launch)) {
      prompt = (await launch.options.askPrompt?.(signal)) ?? '';
      if (prompt.trim() === '') throw missingPrompt(launch);
    } else if (launch.prompt === undefined && launch.workflow.blocks.agent_decision) {
      const printed = new NamelessOutput(join(scratch, 'prompt'));
      try {
        const failed = await this.#block('agent_decision', this.#original, signal, printed.descriptor);
        if (failed) return failed;
        prompt = printed.read('What agent_decision printed', MAX_TEXT_FILE_BYTES).trim();
      } finally {
        printed.close();
      }
      if (prompt === '') return ending('skipped', { message: 'agent_decision printed no prompt' });
    } else return undefined;
    checkPrompt(prompt);
    launch.prompt = prompt;
    const stored = launch.storedSecrets.concealRequest({ prompt }).prompt;
    run.update({ prompt: stored });
    writeFileSync(join(run.directory, 'context.md'), launch.masker.maskText(prompt), PRIVATE_FILE);
    return undefined;
  }

  async #openWorktree(): Promise<RunEnding | undefined> {
    const { launch, run, signal, saved, reporter } = this.#session;
    const { worktree } = launch.workflow.file;
    if (!worktree) return undefined;
    const { base, path, copy } = worktree === true ? {} : worktree;
    const scope = jobScope(placeOf(this.#original));
    const request = {
      base: expand(base, scope) || undefined,
      path: expand(path, scope) || undefined,
      copy: toList(copy),
      unneeded: [...launch.workflow.sources, ...(launch.options.supplied ?? [])],
    };
    this.#session.cursor.moveTo('worktree');
    const opened = await openWorktree(run, request, signal);
    for (const warning of opened.warnings) reporter.notice('warning', warning);
    reporter.notice('info', `Working in ${opened.path} on ${opened.branch}`);
    const checkout = {
      ...(await inspectCheckout(opened.workingDirectory)),
      repository: this.#original.checkout.repository,
    };
    const variables = { WORKFLOW_WORKTREE_PATH: opened.path };
    this.#inWorktree = { ...this.#original, checkout, base: run.record.worktreeBase, variables };
    if (saved.worktreeReady && !opened.created) return undefined;
    const setting = this.#inWorktree;
    const failed =
      launch.workflow.blocks.afterCreated && (await opened.setUp(() => this.#block('afterCreated', setting)));
    saved.worktreeReady = !failed;
    this.#session.save();
    return failed;
  }

  async #jobs(): Promise<RunEnding | undefined> {
    const { signal, saved, run, launch, witness } = this.#session;
    const base = this.#inWorktree ?? this.#original;
    const setting = { ...base, variables: { ...base.variables, ...revisionVariables(launch, saved) } };
    const judges = judgingJobs(launch.workflow.jobs).map(({ id }) => id);
    await witness.begin(setting.checkout, judges);
    const setback = await new JobLoop(this.#session, setting, this.#plan).run();
    if (signal.aborted) return this.#interrupted(setback);
    if (setback) return ending('failed', setback);
    const [asker = '', wait] = openWait(saved.position) ?? [];
    if (wait) return { ...ending('waiting'), waitingFor: { job: asker, step: wait.step, ...wait.question } };
    const { job } = run.record;
    if (job !== undefined && standingOf(saved.position, job) !== 'success')
      return ending('skipped', { message: `"${job}" did not run` });
    const anyRan = Object.values(saved.position.results).includes('success');
    return anyRan ? undefined : ending('skipped', { message: 'No job ran' });
  }

  async #closeWorktree({ outcome }: RunEnding): Promise<string | undefined> {
    const { launch, run } = this.#session;
    const { worktree } = launch.workflow.file;
    if (outcome === 'waiting') return 'the run is waiting';
    if (outcome !== 'success') return 'the run did not pass';
    if (typeof worktree === 'object' && worktree.keep) return 'the workflow says to keep it';
    // Killed from here on, the run has passed: a recovery could not go on without the worktree.
    run.keep(() => run.update({ outcome, exitCode: EXIT_CODES[outcome] }));
    return closeWorktree(run).catch(describeError);
  }
}
