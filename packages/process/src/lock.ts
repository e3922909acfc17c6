import {
  AutomationError,
  type Limit,
  namesIn,
  PRIVATE_FOLDER,
  Progress,
  systemCode,
  unlessMissing,
} from '@terminator-kit/core';
import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isAlive, ownIdentity } from './identity.ts';

const RETRY_MS = 10;
const TAKEN = ['ENOTEMPTY', 'EEXIST', ...(process.platform === 'win32' ? ['EPERM', 'EBUSY'] : [])];
const HOLDER = /^(\d+)\+(.+)\+[\da-f-]+$/;
/** What file managers leave in any folder that they show. */
const LITTER = /^(\.DS_Store|Thumbs\.db|desktop\.ini)$/;

export interface Lock {
  /** Calling it again does nothing. */
  release(): void;
}

/**
 * Takes the lock `path`, unless a living process holds it. The lock is a folder holding one file, named for its
 * holder. A rename onto it succeeds only while it is empty, and a dead holder's file is removed by its
 * exact name, so a killed process frees the lock at once and a slow or suspended one never loses it.
 */
export function tryLock(path: string): Lock | undefined {
  const { pid, pidStart } = ownIdentity();
  const holder = `${pid}+${pidStart}+${randomUUID()}`;
  if (!isFree(path) || !take(path, holder)) return undefined;
  return {
    release() {
      rmSync(join(path, holder), { force: true });
      try {
        rmdirSync(path);
      } catch {
        // The next holder has it already.
      }
    },
  };
}

/** Runs `work` under the lock `path`, which it waits for: a minute, unless `limit` says otherwise. */
export async function withLock<T>(path: string, work: () => Promise<T> | T, limit: Limit = {}): Promise<T> {
  const lock = await waitForLock(path, limit);
  try {
    return await work();
  } finally {
    lock.release();
  }
}

export function waitForLock(path: string, limit: Limit = {}): Promise<Lock> {
  return Progress.run({ timeoutMs: 60_000, what: `Waiting for the lock ${path}`, ...limit }, (progress) =>
    progress.poll(RETRY_MS, () => tryLock(path)),
  );
}

function isFree(path: string): boolean {
  return namesIn(path).every((name) => {
    const [, pid, pidStart] = HOLDER.exec(name) ?? [];
    if (!pid && !LITTER.test(name))
      throw new AutomationError('Conflict', `${path} is needed as a lock, but it holds ${name}`, {
        hint: 'Move that folder out of the way.',
      });
    if (isAlive({ pid: Number(pid), pidStart })) return false;
    rmSync(join(path, name), { force: true });
    return true;
  });
}

function take(path: string, holder: string): boolean {
  const draft = `${path}.${randomUUID()}`;
  mkdirSync(draft, PRIVATE_FOLDER);
  writeFileSync(join(draft, holder), '');
  try {
    // Windows renames onto no folder, however empty. Removing one fails unless it is empty.
    if (process.platform === 'win32') unlessMissing(() => rmdirSync(path));
    renameSync(draft, path);
    return true;
  } catch (error) {
    rmSync(draft, { recursive: true });
    if (TAKEN.includes(systemCode(error) ?? '')) return false;
    throw error;
  }
}
