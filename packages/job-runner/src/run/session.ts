import { removeOnDeath } from '@terminator-kit/process';
import { type ActiveRun, scratchPathOf } from '@terminator-kit/run-registry';
import { describeError, PRIVATE_FOLDER } from '@terminator-kit/core';
import { Witness } from '@terminator-kit/workspace';
import { setMaxListeners } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { WriteLog } from '../decisions/write-log.ts';
import { binDirectory } from '../launch/bin-directory.ts';
import { inputsAsText, matchesAny } from '@terminator-kit/job-model';
import { FixInbox, removeRequest } from '../repair/request-files.ts';
import { Reporter } from '../report/reporter.ts';
import { Processes } from '../steps/processes.ts';
import { StepFolders } from '../steps/step-folders.ts';
import { Cursor } from './cursor.ts';
import type { Launch } from './setting.ts';
import type { SavedRun } from './saved-run.ts';
import { Slots } from './slots.ts';

/** What GitHub allows the `always()` steps of a cancelled job. */
const CLEAN_UP_MS = 5 * 60_000;

/** What the parts of one live run share. */
export class Session {
  readonly launch: Launch;
  readonly run: ActiveRun;
  readonly saved: SavedRun;
  readonly scratch: string;
  readonly binDirectory: string;
  readonly reporter: Reporter;
  readonly processes: Processes;
  readonly writes: WriteLog;
  readonly fixes: FixInbox;
  readonly cursor: Cursor;
  readonly witness: Witness;
  readonly stepFolders: StepFolders;
  readonly jobSlots: Slots;
  readonly terminal = new Slots(1);
  readonly #stop = new AbortController();
  readonly #closed = new AbortController();
  readonly #removals: (() => void)[];
  readonly #alongside: Promise<void>[] = [];
  #processesEnded: Promise<void> | undefined;
  #folderCount = 0;
  #isCleaningUp = false;
  #pause: Promise<void> | undefined;

  constructor(launch: Launch, run: ActiveRun, saved: SavedRun) {
    this.launch = launch;
    this.run = run;
    this.saved = saved;
    this.cursor = new Cursor(run);
    this.scratch = scratchPathOf(run.directory);
    this.fixes = new FixInbox(run.directory);
    // Whatever a killed attempt left half done is asked for again by the job that reruns.
    rmSync(this.scratch, { recursive: true, force: true });
    removeRequest(run.directory, 'proceed.md');
    this.fixes.clear();
    run.holdReserves();
    // Steps' scripts, their files and a request for a repair may all hold secrets.
    this.#removals = [this.scratch, join(run.directory, 'fix.md')].map(removeOnDeath);
    mkdirSync(this.scratch, PRIVATE_FOLDER);
    this.binDirectory = binDirectory(launch.registry);
    this.processes = new Processes(run, this.scratch);
    this.stepFolders = new StepFolders(this.scratch);
    this.writes = new WriteLog(run.directory, launch.workflow, saved.writers);
    this.jobSlots = new Slots(launch.settings.parallel);
    this.reporter = new Reporter(run, launch.masker, launch.options.onEvent);
    this.witness = new Witness(run, (error) =>
      this.reporter.notice('warning', `The state of the files could not be noted: ${describeError(error)}`),
    );
    launch.storedSecrets.follow(run, () => this.#restate());
    // The record is read by the rules of the state's version.
    if (launch.saved?.version === 1) this.#restate();

    setMaxListeners(0, this.#stop.signal);
    const { signal, forceSignal } = launch.options;
    this.#when(run.stopSignal, () =>
      this.stop(`Stopped on request${run.stopReason ? `: ${run.stopReason}` : ''}`),
    );
    this.#when(run.faultSignal, () => {
      if (!this.#isCleaningUp) this.stop(String(run.faultSignal.reason));
    });
    this.#when(signal, () => this.stop(typeof signal?.reason === 'string' ? signal.reason : 'Interrupted'));
    this.#when(forceSignal, () => {
      this.stop('Interrupted');
      this.processes.killAll();
    });
  }

  /** Aborted, with a sentence as its reason, once the run is to stop. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  stop(reason: string): void {
    this.#stop.abort(reason);
  }

  /** From here on, a record that cannot be written stops nothing. */
  async beginCleanUp(): Promise<void> {
    this.#isCleaningUp = true;
    const { run } = this;
    run.keep(() => this.save());
    // Whatever filled the disk may still be writing.
    if (run.faultSignal.aborted) await this.processes.endAll();
    run.makeRoomToCleanUp();
    if (run.faultSignal.aborted) run.keep(() => this.save());
  }

  /** The signal for work that starts now: `signal`, or once that has ended, a fresh allowance to clean up. */
  orCleanUp(signal: AbortSignal): AbortSignal {
    if (!signal.aborted) return signal;
    const allowance = new AbortController();
    const timer = setTimeout(() => allowance.abort('The time to clean up ran out'), CLEAN_UP_MS).unref();
    this.#when(this.#closed.signal, () => clearTimeout(timer), false);
    this.#when(this.launch.options.forceSignal, () => allowance.abort('Interrupted'));
    if (!this.signal.aborted) this.#when(this.signal, () => allowance.abort(this.signal.reason));
    return allowance.signal;
  }

  /** Jobs that run side by side share one pause. */
  pauseIfRequested(): Promise<void> {
    return (this.#pause ??= this.run.pauseIfRequested(this.signal).finally(() => (this.#pause = undefined)));
  }

  /** Whether `--skip-uses` leaves this out, which the summary will then say. */
  omits(uses: string): boolean {
    const isOmitted = matchesAny(uses, this.launch.settings.skipUses);
    if (isOmitted) this.reporter.skipAction(uses);
    return isOmitted;
  }

  newScratchPath(kind: string): string {
    return join(this.scratch, `${kind}-${++this.#folderCount}`);
  }

  save(): void {
    this.run.saveState(this.launch.storedSecrets.concealRun(this.saved));
  }

  /** For work that no job need wait for, such as removing a workspace. The run's end does. */
  alongside(work: Promise<void>): void {
    this.#alongside.push(work);
  }

  /** Ends all that the steps have left running. No step may start after this. */
  endProcesses(): Promise<void> {
    return (this.#processesEnded ??= this.processes.endAll());
  }

  async close(): Promise<void> {
    this.cursor.close();
    this.stepFolders.close();
    await this.endProcesses();
    await Promise.allSettled(this.#alongside);
    this.#closed.abort();
    try {
      rmSync(this.scratch, { recursive: true, force: true });
    } catch {
      // A step may have left files that it made undeletable, which is no reason to lose the verdict.
    }
    for (const withdraw of this.#removals) withdraw();
  }

  /** A step has masked a value, which the launch or an earlier job may have stored as an ordinary one. */
  #restate(): void {
    const { prompt, env, inputs, storedSecrets } = this.launch;
    storedSecrets.restateRequest(this.run, { prompt, env, inputs: inputsAsText(inputs) });
    this.save();
  }

  #when(signal: AbortSignal | undefined, act: () => void, untilClosed = true): void {
    if (signal?.aborted) act();
    else if (signal) {
      setMaxListeners(0, signal, this.#closed.signal);
      signal.addEventListener('abort', act, untilClosed ? { signal: this.#closed.signal } : {});
    }
  }
}
