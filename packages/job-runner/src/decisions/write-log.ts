import { PRIVATE_FILE } from '@terminator-kit/core';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  declaredEntries,
  own,
  type RunDirectoryEntry,
  toList,
  type Workflow,
} from '@terminator-kit/job-model';
import { fingerprint, type OwedFile } from './owed-files.ts';

/** File times move in ticks of up to 10 ms, and a rewrite within one tick would go unseen. */
const CLOCK_TICK_MS = 11;

/** Knows which job last changed each declared entry of the run directory. */
export class WriteLog {
  readonly #directory: string;
  readonly #entries: RunDirectoryEntry[];
  readonly #writers: Record<string, string>;
  readonly #seen = new Map<string, string>();
  readonly #busyJobs: string[] = [];

  constructor(directory: string, workflow: Workflow, writers: Record<string, string>) {
    this.#directory = directory;
    this.#entries = declaredEntries(workflow);
    this.#writers = writers;
    for (const { path } of this.#entries) this.#seen.set(path, fingerprint(join(directory, path)));
  }

  /** Call before a step, and call the result after it. */
  watch(job: string, step: string): () => Promise<void> {
    this.#busyJobs.push(job);
    return async () => {
      this.#busyJobs.splice(this.#busyJobs.indexOf(job), 1);
      let changed = false;
      for (const { path, 'produced-by': producedBy } of this.#entries) {
        const producers = toList(producedBy);
        // With jobs side by side, a change is its producer's while that is at work.
        if (!producers.includes(job) && producers.some((other) => this.#busyJobs.includes(other))) continue;
        const now = fingerprint(join(this.#directory, path));
        if (now === this.#seen.get(path)) continue;
        changed = true;
        this.#seen.set(path, now);
        this.#writers[path] = job;
        const line = { path, job, step, change: now ? 'written' : 'removed', at: new Date().toISOString() };
        appendFileSync(join(this.#directory, 'writes.ndjson'), `${JSON.stringify(line)}\n`, PRIVATE_FILE);
      }
      if (changed) await sleep(CLOCK_TICK_MS);
    };
  }

  /** For a step that is about to start: a copy that is there already does not count. */
  async artifacts(paths: readonly string[]): Promise<OwedFile[]> {
    const owed = paths.map((path) => ({
      path: join(this.#directory, path),
      description: this.#entries.find((entry) => entry.path === path)?.description,
      stale: fingerprint(join(this.#directory, path)),
    }));
    if (owed.some(({ stale }) => stale)) await sleep(CLOCK_TICK_MS);
    return owed;
  }

  products(job: string): OwedFile[] {
    return this.#producedBy(job).map(({ path, description }) => ({
      path: join(this.#directory, path),
      description,
      mayBeEmpty: true,
      stale: own(this.#writers, path) === job ? undefined : this.#seen.get(path),
    }));
  }

  /** A sentence for each entry that the job owes. */
  unproduced(job: string): string[] {
    return this.#producedBy(job).flatMap(({ path }) => {
      const writer = own(this.#writers, path);
      if (writer === job && this.#seen.get(path)) return [];
      const verb = this.#seen.get(path) ? 'last written' : 'removed';
      return `"${job}" must produce ${path}, which ${writer ? `was ${verb} by "${writer}"` : 'no job has written'}`;
    });
  }

  #producedBy(job: string): RunDirectoryEntry[] {
    return this.#entries.filter((entry) => toList(entry['produced-by']).includes(job));
  }
}
