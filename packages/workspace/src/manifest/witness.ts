import { PRIVATE_FILE, PRIVATE_FOLDER, unlessMissing } from '@terminator-kit/core';
import { removeAfterDeath } from '@terminator-kit/process';
import type { ActiveRun } from '@terminator-kit/run-registry';
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { dirname, join } from 'node:path';
import type { Checkout } from '../checkout/inspect.ts';
import { Git } from '../git.ts';
import { readTestChanges } from '../guards/read-test-changes.ts';
import { type Manifest, readManifest, updateManifest } from './manifest.ts';
import { changedSince, readTreeState, type TreeState } from './tree-state.ts';

const LOOK_TIMEOUT_MS = 60_000;

/** The watchdog removes this once it has ended a killed run's steps, which dates the folder around it. */
const lifeSignIn = (runDirectory: string): string => join(runDirectory, '.run', 'life', 'sign');

/** A time after which a killed run changed nothing, if one is known. */
export function timeOfDeath(runDirectory: string): number | undefined {
  const sign = lifeSignIn(runDirectory);
  const dated = unlessMissing(() => statSync(dirname(sign)).mtimeMs);
  if (dated === undefined || !existsSync(sign)) return dated;
  const bootedAt = Date.now() - uptime() * 1000;
  return bootedAt > dated ? bootedAt : undefined;
}

/** Keeps the manifest of a live run. A look that fails notes nothing, and leaves the run's verdict alone. */
export class Witness {
  /** When the attempt before this one stopped changing files, if it was killed. */
  earlierDeath: number | undefined;
  readonly #run: ActiveRun;
  readonly #warn: (error: unknown) => void;
  #git: Git | undefined;
  #standDown: (() => void) | undefined;

  constructor(run: ActiveRun, warn: (error: unknown) => void) {
    this.#run = run;
    this.#warn = warn;
  }

  /** Call before the first job, with the checkout that the jobs run in. */
  async begin({ location }: Checkout, judges: string[]): Promise<void> {
    if (!location) return;
    this.#git = new Git(location.root, { timeoutMs: LOOK_TIMEOUT_MS });
    const { startedAt, worktreeBase } = this.#run.record;
    const sign = lifeSignIn(this.#run.directory);
    this.earlierDeath = timeOfDeath(this.#run.directory);
    mkdirSync(dirname(sign), PRIVATE_FOLDER);
    writeFileSync(sign, '', PRIVATE_FILE);
    this.#standDown = removeAfterDeath(sign);
    await this.#look((seen, { launchedAt = startedAt, base = worktreeBase ?? seen.head, start = seen }) => ({
      start: worktreeBase ? undefined : start,
      launchedAt,
      repository: location.repository,
      base,
      judges,
      ended: false,
    }));
  }

  passed(job: string): Promise<void> {
    return this.#look((seen, { judged }) => ({ judged: { ...judged, [job]: seen } }));
  }

  /** The way from the top of the repository to a folder, with a final slash. */
  prefixOf(directory: string): Promise<string> {
    return new Git(directory).run('rev-parse', '--show-prefix');
  }

  /** What the run has done to the tests, a sentence each. */
  async testChanges(): Promise<string[]> {
    if (!this.#git) return [];
    try {
      const {
        base = '',
        start = { head: base, branch: '', files: {} },
        seen,
      } = readManifest(this.#run.directory);
      return seen ? await readTestChanges(this.#git, start, seen) : [];
    } catch (error) {
      this.#warn(error);
      return [];
    }
  }

  /** Call once nothing of the run is at work. */
  async end(hasPassed: boolean, summarize: () => string | undefined): Promise<void> {
    const git = this.#git;
    if (!git) return;
    const hasWorktree = this.#run.record.worktreeBranch !== undefined;
    // Nothing can be recovered or merged from a run that passed in the user's own checkout.
    if (!hasPassed || hasWorktree) {
      await this.#look(() => ({ ended: true, summary: hasWorktree ? summarize() : undefined }));
      if (hasPassed) await carryVerdicts(git, this.#run.directory).catch(this.#warn);
    }
    this.#standDown?.();
    rmSync(lifeSignIn(this.#run.directory), { force: true });
  }

  async #look(note: (seen: TreeState, manifest: Manifest) => Manifest): Promise<void> {
    if (!this.#git) return;
    try {
      const seen = await readTreeState(this.#git);
      updateManifest(this.#run.directory, (manifest) => ({ ...note(seen, manifest), seen }));
    } catch (error) {
      this.#warn(error);
    }
  }
}

/** A verdict holds for the last tree if that has only been committed since. Afterwards the two are equal. */
async function carryVerdicts(git: Git, runDirectory: string): Promise<void> {
  const { judged = {}, judges = [], seen } = readManifest(runDirectory);
  if (!seen || judges.length === 0) return;
  for (const [job, then] of Object.entries(judged))
    if (judges.includes(job) && (await changedSince(git, then, seen)).length === 0) judged[job] = seen;
  updateManifest(runDirectory, () => ({ judged }));
}
