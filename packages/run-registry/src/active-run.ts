import { hasCode, PRIVATE_FILE, Progress } from '@terminator-kit/core';
import type { Family } from '@terminator-kit/process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { appendProgress, type ProgressEvent } from './progress-log.ts';
import type { RunEnding, RunRecord } from './record.ts';
import type { RunFolder } from './run-folder.ts';
import { requestedState, type RunStore } from './run-store.ts';

const REQUEST_POLL_MS = 100;

/** A run as its own process holds it, from registration to its ending. */
export class ActiveRun {
  readonly #store: RunStore;
  readonly #stop = new AbortController();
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

  update(patch: Partial<RunRecord>): void {
    this.#record = { ...this.#record, ...patch };
    this.#folder.writeRecord(this.#record);
  }

  progress(event: Omit<ProgressEvent, 'at'>): void {
    appendProgress(this.directory, event);
  }

  changelog(line: string): void {
    appendFileSync(
      join(this.directory, 'changelog.md'),
      `- ${new Date().toISOString()} ${line}\n`,
      PRIVATE_FILE,
    );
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
    return this.#folder.track(family);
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
    this.#record = await this.#store.locked(() => this.#store.finalize(this.#record, ending));
    this.#folder = this.#store.folder(this.#record);
    return this.#record;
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
