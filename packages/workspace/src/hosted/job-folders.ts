import {
  movePath,
  namesIn,
  PRIVATE_FOLDER,
  readJson,
  systemCode,
  writeAtomically,
} from '@terminator-kit/core';
import { outputOf, type ProgramResult, removeOnDeath, runProgram } from '@terminator-kit/process';
import type { RunAddress } from '@terminator-kit/run-registry';
import { randomUUID } from 'node:crypto';
import { mkdirSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';

export interface JobFolder {
  path: string;
  /** Tells it from a later folder at the same path. */
  id: string;
}

type Owner = RunAddress & { id: string };

const OWNER_FILE = 'owner.json';
const REMOVAL_MS = 10 * 60_000;

/**
 * The folders that hosted jobs work in. Each takes the lowest free number, so that paths repeat from run to run
 * as they do on GitHub: what tools leave in a cache is full of them.
 */
export class JobFolders {
  readonly #root: string;

  constructor(registryHome: string) {
    this.#root = join(registryHome, 'jobs');
  }

  claim({ workspace, runKey }: RunAddress): JobFolder {
    mkdirSync(this.#root, PRIVATE_FOLDER);
    const root = realpathSync.native(this.#root);
    for (let number = 1; ; number++) {
      const path = join(root, String(number));
      try {
        mkdirSync(path);
      } catch (error) {
        if (systemCode(error) === 'EEXIST') continue;
        throw error;
      }
      const owner: Owner = { workspace, runKey, id: randomUUID() };
      writeAtomically(join(path, OWNER_FILE), JSON.stringify(owner));
      return { path, id: owner.id };
    }
  }

  holds({ path, id }: JobFolder): boolean {
    return ownerOf(path)?.id === id;
  }

  /** The path is free for the next job as soon as this has been called. */
  async release(folder: JobFolder): Promise<void> {
    if (!this.holds(folder)) return;
    // Moved aside first, so that no job is given a folder that is half removed.
    const bin = join(this.#root, `removed-${folder.id}`);
    const spare = removeOnDeath(bin);
    try {
      movePath(folder.path, bin);
      await removeTree(bin);
    } finally {
      spare();
    }
  }

  /** Removes all that a run holds, also what it had no chance to note. */
  async releaseAll({ workspace, runKey }: RunAddress): Promise<void> {
    for (const path of namesIn(this.#root).map((name) => join(this.#root, name))) {
      const owner = ownerOf(path);
      if (owner?.workspace === workspace && owner.runKey === runKey)
        await this.release({ path, id: owner.id });
    }
  }
}

function ownerOf(path: string): Owner | undefined {
  try {
    return readJson<Owner>(join(path, OWNER_FILE));
  } catch {
    // Another run's damaged folder, or a stray file, is not ours to judge.
    return undefined;
  }
}

/** A job's dependencies are many files, which `rm` removes in a quarter of the time that Node takes. */
export async function removeTree(path: string): Promise<void> {
  if (process.platform === 'win32') return rm(path, { recursive: true, force: true, maxRetries: 2 });
  const run = (program: string, ...args: string[]): Promise<ProgramResult> =>
    runProgram(program, [...args, resolve(path)], { timeoutMs: REMOVAL_MS });
  if ((await run('rm', '-rf')).exitCode === 0) return;
  // Some tools, Go among them, leave folders that may not be written.
  await run('chmod', '-R', 'u+rwX');
  outputOf('rm', await run('rm', '-rf'));
}
