import { hasCode, messageOf, PRIVATE_FILE, Progress } from '@terminator-kit/core';
import type { Family } from '@terminator-kit/process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { appendProgress, endProgressLine, type ProgressEvent } from './progress-log.ts';
import type { RunEnding, RunRecord } from './record.ts';
import { holdReserves, releaseReserves } from './reserve.ts';
import type { RunFolder } from './run-folder.ts';
import { requestedState, type RunStore } from './run-store.ts';

const REQUEST_POLL_MS = 100;

/** A run as its own process holds it, from registration to its ending. */
export class ActiveRun {
  readonly #store: RunStore;
  readonly #stop = new AbortController();
  readonly #unwritable = new AbortController();
  readonly #watcher: NodeJS.Timeout;
  #folder: RunFolder;
  #record: RunRecord;
  #stopReason: string | undefined;

  constructor(store: RunStore, record: RunRecord) {
    this.#store = store;
    this.#record = record;
    this.#folder = store.folder(record);
    this.#watcher = setInterval(() => {
      try {
        this.#noticeRequests();
      } catch {
        // Throwing from a timer would end the host. The run's next write meets the same fault and reports it.
      }
    }, REQUEST_POLL_MS).unref();
  }

  get record(): RunRecord {
    return this.#record;
  }

  get home(): string {
    return this.#store.home;
  }

  get directory(): string {
    return this.#folder.path;
  }

  /** Aborted by a stop request. */
  get stopSignal(): AbortSignal {
    return this.#stop.signal;
  }

  get stopReason(): string | undefined {
    return this.#stopReason;
  }

  /** Aborted, with a sentence as its reason, by the first write of `keep` that fails. */
  get faultSignal(): AbortSignal {
    return this.#unwritable.signal;
  }

  /** For writes that only tell of the run. One that fails must not keep its clean-up from running. */
  keep<T>(write: () => T): T | undefined {
    try {
      return write();
    } catch (error) {
      this.#unwritable.abort(describeFault(error));
      return undefined;
    }
  }

  /** Call before the first step. It throws if the disk is too full for the run to be sure of ending in order. */
  holdReserves(): void {
    holdReserves(this.#folder.privatePath, Buffer.byteLength(JSON.stringify(this.#record)));
  }

  makeRoomToCleanUp(): void {
    releaseReserves(this.#folder.privatePath, ['clean-up']);
    if (this.faultSignal.aborted) this.keep(() => endProgressLine(this.directory));
  }

  update(patch: Partial<RunRecord>): void {
    this.#record = { ...this.#record, ...patch };
    this.#folder.writeRecord(this.#record);
  }

  progress(event: Omit<ProgressEvent, 'at'>): void {
    this.keep(() => appendProgress(this.directory, event));
  }

  changelog(line: string): void {
    const entry = `- ${new Date().toISOString()} ${line}\n`;
    this.keep(() => appendFileSync(join(this.directory, 'changelog.md'), entry, PRIVATE_FILE));
  }

  /** Keeps the engine's position for a recovery. */
  saveState(state: unknown): void {
    this.#folder.writeState(state);
  }

  readState<T>(): T | undefined {
    return this.#folder.readState<T>();
  }

  /** Notes a command for a recovery to end, should this process and its watchdog both die. Gives the undo. */
  track(family: Family): () => void {
    return this.keep(() => this.#folder.track(family)) ?? (() => undefined);
  }

  /** Holds here while a pause is requested. A stop request, or `signal`, ends the wait without an error. */
  async pauseIfRequested(signal?: AbortSignal): Promise<void> {
    this.#noticeRequests();
    if (this.#record.executionState !== 'pause_requested' || this.stopSignal.aborted || signal?.aborted)
      return;
    this.update({ executionState: 'paused' });
    this.#logControl('paused');
    try {
      await Progress.run({ signal }, (progress) =>
        progress.poll(
          REQUEST_POLL_MS,
          () => this.stopSignal.aborted || this.#record.executionState !== 'paused',
        ),
      );
    } catch (error) {
      if (!hasCode(error, 'Cancelled', 'Timeout')) throw error;
    }
    this.update({ executionState: 'running' });
    this.#logControl('resumed');
  }

  /** Records the ending and moves the directory to its stage. */
  async finish(ending: RunEnding): Promise<RunRecord> {
    clearInterval(this.#watcher);
    try {
      releaseReserves(this.#folder.privatePath);
      this.#record = await this.#store.locked(() => this.#store.finalize(this.#record, ending));
    } catch (error) {
      this.#record = this.#abandon(ending, error);
    }
    this.#folder = this.#store.folder(this.#record);
    return this.#record;
  }

  /** A move takes no room. Left where it is, the run would count as live for as long as this process is. */
  #abandon(ending: RunEnding, error: unknown): RunRecord {
    const errorMessage = [ending.errorMessage, describeFault(error)].filter(Boolean).join('\n');
    const record: RunRecord = {
      ...this.#record,
      ...ending,
      stage: 'error',
      outcome: 'failed',
      exitCode: 1,
      errorMessage,
    };
    this.#store.move(this.#folder, record);
    return record;
  }

  #noticeRequests(): void {
    if (this.stopSignal.aborted) return;
    const stop = this.#folder.readRequest('stop', this.#record.runId);
    if (stop) {
      this.#stopReason = stop.reason;
      this.#stop.abort();
      return;
    }
    const before = this.#record.executionState;
    const executionState = requestedState(this.#record, this.#folder);
    if (executionState === before || before === 'resume_requested') return;
    this.update({ executionState });
    if (executionState === 'pause_requested') this.#logControl('pause_requested');
    if (executionState === 'running') this.#logControl('resumed');
  }

  #logControl(status: 'pause_requested' | 'paused' | 'resumed'): void {
    const job = this.#record.executionCursor?.job;
    const reason = this.#folder.readRequest('pause', this.#record.runId)?.reason;
    if (job) this.progress({ type: 'job', status, job, reason });
  }
}

function describeFault(error: unknown): string {
  return `The run's own files cannot be written: ${messageOf(error)}`;
}
