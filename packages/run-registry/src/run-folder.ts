import {
  AutomationError,
  namesIn,
  PRIVATE_FOLDER,
  readJson,
  unlessMissing,
  writeAtomically,
} from '@terminator-kit/core';
import { endFamilies, type Family, isFamilyRunning } from '@terminator-kit/process';
import { existsSync, mkdirSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { FORMAT_VERSION, type RunRecord } from './record.ts';

export interface ControlRequest {
  runId?: string;
  reason?: string;
}

type RequestKind = 'stop' | 'pause';

/** Where a run notes what it has masked, for its recovery. */
export function masksPathOf(runDirectory: string): string {
  return join(runDirectory, '.run', 'masks');
}

/** For files that may hold secrets, and last no longer than the runner. */
export function scratchPathOf(runDirectory: string): string {
  return join(runDirectory, '.run', 'scratch');
}

/** The registry's own files in one run's directory. All but `run.json` stay out of the way of artifacts. */
export class RunFolder {
  readonly path: string;
  readonly privatePath: string;

  constructor(path: string) {
    this.path = path;
    this.privatePath = join(path, '.run');
  }

  create(): void {
    mkdirSync(this.#groups, PRIVATE_FOLDER);
  }

  get needsSweep(): boolean {
    return existsSync(scratchPathOf(this.path));
  }

  /** Removes the secrets that a runner left, if its watchdog died with it. */
  sweep(): void {
    try {
      for (const path of [join(this.path, 'fix.md'), scratchPathOf(this.path)])
        rmSync(path, { recursive: true, force: true, maxRetries: 2 });
    } catch {
      // A step may have made its files undeletable, which must not keep the run from being read or closed.
    }
  }

  get hasMasks(): boolean {
    return existsSync(masksPathOf(this.path));
  }

  forgetMasks(): void {
    rmSync(masksPathOf(this.path), { force: true });
  }

  readRecord(): RunRecord | undefined {
    return this.#readVersioned<RunRecord>(join(this.path, 'run.json'));
  }

  writeRecord(record: RunRecord): void {
    writeAtomically(join(this.path, 'run.json'), `${JSON.stringify(record, null, 2)}\n`);
  }

  readState<T>(): T | undefined {
    return this.#readVersioned<{ formatVersion: number; state: T }>(join(this.privatePath, 'state.json'))
      ?.state;
  }

  writeState(state: unknown): void {
    writeAtomically(
      join(this.privatePath, 'state.json'),
      JSON.stringify({ formatVersion: FORMAT_VERSION, state }),
    );
  }

  /** A request left for an earlier attempt does not count. */
  readRequest(kind: RequestKind, runId: string | undefined): ControlRequest | undefined {
    const path = join(this.privatePath, `${kind}.json`);
    const request = existsSync(path) ? readJson<ControlRequest>(path) : undefined;
    return request?.runId === runId ? request : undefined;
  }

  writeRequest(kind: RequestKind, request: ControlRequest): void {
    writeAtomically(join(this.privatePath, `${kind}.json`), JSON.stringify(request));
  }

  withdrawRequest(kind: RequestKind): void {
    rmSync(join(this.privatePath, `${kind}.json`), { force: true });
  }

  track(family: Family): () => void {
    const path = join(this.#groups, `${family.pid}.json`);
    writeAtomically(path, JSON.stringify(family));
    return () => unlessMissing(() => unlinkSync(path));
  }

  hasOrphans(): boolean {
    return [...this.#tracked().values()].some((family) => isFamilyRunning(family));
  }

  /** Gives how many commands there were to end. */
  async endOrphans(): Promise<number> {
    const tracked = this.#tracked();
    const families = [...tracked.values()];
    const running = families.filter((family) => !family.patienceMs && isFamilyRunning(family));
    if (families.length > 0) await endFamilies(families);
    for (const path of tracked.keys()) rmSync(path, { force: true });
    return running.length;
  }

  get #groups(): string {
    return join(this.privatePath, 'groups');
  }

  #tracked(): Map<string, Family> {
    const paths = namesIn(this.#groups)
      .filter((name) => name.endsWith('.json'))
      .map((name) => join(this.#groups, name));
    return new Map(paths.map((path) => [path, readJson<Family>(path) ?? {}]));
  }

  #readVersioned<T extends { formatVersion?: number }>(path: string): T | undefined {
    let stored: T | undefined;
    try {
      stored = readJson<T>(path);
    } catch (cause) {
      throw new AutomationError('InvalidFile', `${path} is damaged or cannot be read`, { cause });
    }
    if ((stored?.formatVersion ?? 0) <= FORMAT_VERSION) return stored;
    throw new AutomationError(
      'InvalidFile',
      `${path} has format ${stored?.formatVersion}, from a newer release`,
      {
        hint: 'Upgrade terminator-kit to read it.',
      },
    );
  }
}
