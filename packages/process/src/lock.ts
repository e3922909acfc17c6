import {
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
import { isAlive, ownIdentity } from './process-identity.ts';

const RETRY_MS = 10;
const TAKEN = ['ENOTEMPTY', 'EEXIST', ...(process.platform === 'win32' ? ['EPERM', 'EBUSY'] : [])];

/**
 * Runs `work` while no other process holds `path`. The lock is a folder holding one file, named for its
 * holder. A rename onto it succeeds only while it is empty, and a dead holder's file is removed by its
 * exact name, so a killed process frees the lock at once and a slow one never loses it.
 */
export async function withLock<T>(path: string, work: () => Promise<T> | T, limit: Limit = {}): Promise<T> {
  const { pid, pidStart } = ownIdentity();
  const holder = `${pid}+${pidStart}+${randomUUID()}`;
  await Progress.run({ timeoutMs: 60_000, what: `Waiting for the lock ${path}`, ...limit }, (progress) =>
    progress.poll(RETRY_MS, () => isFree(path) && take(path, holder)),
  );
  try {
    return await work();
  } finally {
    rmSync(join(path, holder), { force: true });
  }
}

function isFree(path: string): boolean {
  return namesIn(path).every((holder) => {
    const [pid, pidStart] = holder.split('+');
    if (isAlive({ pid: Number(pid), pidStart })) return false;
    rmSync(join(path, holder), { force: true });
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
