import { setTimeout as sleep } from 'node:timers/promises';
import { WIN } from './abi/constants.ts';
import { win } from './native.ts';
import {
  descendantsOf,
  isRunning,
  openProcess,
  runningSince,
  startTimeOf,
  withProcess,
} from './processes.ts';
import { Struct } from './struct.ts';

const KILLED_EXIT_CODE = 1;
const TO_CONFINE = WIN.PROCESS_TERMINATE | WIN.PROCESS_SET_QUOTA;
const POLL_MS = 10;

function kill(pid: number): void {
  withProcess(pid, (handle) => win.TerminateProcess(handle, KILLED_EXIT_CODE), WIN.PROCESS_TERMINATE);
}

/** For a process that started at `since`, and runs or has only just ended: kills it and what descends from it. */
export function killTree(pid: number, since: bigint): void {
  const holderSince = runningSince(pid);
  if (holderSince !== undefined && holderSince !== since) return;
  const descendants = descendantsOf(pid, since);
  if (holderSince !== undefined) kill(pid);
  descendants.forEach(kill);
}

/** A process and all that it starts: what a process group is elsewhere. */
export class ProcessTree {
  readonly #pid: number;
  readonly #handle: number;
  #job = 0;

  private constructor(pid: number, handle: number) {
    this.#pid = pid;
    this.#handle = handle;
  }

  /** Undefined if the process has gone, or is not ours to end. */
  static open(pid: number): ProcessTree | undefined {
    const handle = openProcess(pid, TO_CONFINE);
    return handle ? new ProcessTree(pid, handle) : undefined;
  }

  /**
   * Ends its descendants with this process, and finds them even when a parent has ended, as in Git's bash.
   * It cannot be undone: the job nests in the one that Node ends its own children with.
   */
  confine(): void {
    this.#job ||= win.CreateJobObjectW(null, null);
    const { bytes } = new Struct('JOBOBJECT_EXTENDED_LIMIT_INFORMATION', {
      'BasicLimitInformation.LimitFlags': WIN.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    });
    win.SetInformationJobObject(this.#job, WIN.JobObjectExtendedLimitInformation, bytes, bytes.length);
    win.AssignProcessToJobObject(this.#job, this.#handle);
    // Node cannot start a process suspended, so it may have children already.
    for (const pid of this.#descendants())
      withProcess(pid, (handle) => win.AssignProcessToJobObject(this.#job, handle), TO_CONFINE);
  }

  /** How many of its processes are running. */
  get size(): number {
    return Math.max(this.#confinedCount(), Number(isRunning(this.#handle)) + this.#descendants().length);
  }

  kill(): void {
    const descendants = this.#descendants();
    if (this.#job) win.TerminateJobObject(this.#job, KILLED_EXIT_CODE);
    win.TerminateProcess(this.#handle, KILLED_EXIT_CODE);
    descendants.forEach(kill);
  }

  /** Killing only begins a process's end, and until that is over it holds its files. */
  async ended(timeoutMs: number): Promise<void> {
    const deadline = performance.now() + timeoutMs;
    while (this.size > 0 && performance.now() < deadline) await sleep(POLL_MS);
  }

  close(): void {
    if (this.#job) win.CloseHandle(this.#job);
    win.CloseHandle(this.#handle);
  }

  #descendants(): number[] {
    return descendantsOf(this.#pid, startTimeOf(this.#handle));
  }

  #confinedCount(): number {
    if (!this.#job) return 0;
    const account = new Struct('JOBOBJECT_BASIC_ACCOUNTING_INFORMATION');
    const { bytes } = account;
    win.QueryInformationJobObject(
      this.#job,
      WIN.JobObjectBasicAccountingInformation,
      bytes,
      bytes.length,
      null,
    );
    return account.get('ActiveProcesses');
  }
}
