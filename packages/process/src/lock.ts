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

export const RETRY_MS = 10;
const TAKEN = ['ENOTEMPTY', 'EEXIST', ...(process.platform === 'win32' ? ['EPERM', 'EBUSY'] : [])];
const HOLDER = /^(\d+)\+(.+)\+([\da-f-]+)$/;
/** What file managers leave in any folder that they show. */
const LITTER = /^(\.DS_Store|Thumbs\.db|desktop\.ini)$/;

export interface Lock {
  /** Calling it again does nothing. */
  release(): void;
}

/** Lets a holder share a lock with the processes that it starts, one of them at a time. */
export interface Kinship {
  /** A UUID that names this holder to its descendants. */
  token: string;
  ancestors: readonly string[];
}

/**
 * Takes the lock `path`, unless a living process holds it. The lock is a folder holding one file, named for its
 * holder. A rename onto it succeeds only while it is empty, and a dead holder's file is removed by its
 * exact name, so a killed process frees the lock at once and a slow or suspended one never loses it.
 */
export function tryLock(path: string, kinship?: Kinship): Lock | undefined {
  const { pid, pidStart } = ownIdentity();
  const { token, ancestors } = kinship ?? { token: randomUUID(), ancestors: [] };
  const holder = `${pid}+${pidStart}+${token}`;
  const others = holdersOf(path);
  if (!others.every((other) => ancestors.includes(other.token))) return undefined;
  if (!(others.length === 0 ? take(path, holder) : joinIn(path, holder, [token, ...ancestors])))
    return undefined;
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

/** The living holders. The files of dead ones are removed. */
export function holdersOf(path: string): { pid: number; token: string }[] {
  return namesIn(path).flatMap((name) => {
    const [, pid, pidStart, token = ''] = HOLDER.exec(name) ?? [];
    if (!pid && !LITTER.test(name))
      throw new AutomationError('Conflict', `${path} is needed as a lock, but it holds ${name}`, {
        hint: 'Move that folder out of the way.',
      });
    if (isAlive({ pid: Number(pid), pidStart })) return [{ pid: Number(pid), token }];
    rmSync(join(path, name), { force: true });
    return [];
  });
}

/** Adds a holder beside its ancestors, so that the lock lasts until the last of them has let go. */
function joinIn(path: string, holder: string, kin: readonly string[]): boolean {
  if (!unlessMissing(() => (writeFileSync(join(path, holder), ''), true))) return false;
  // A sibling may have joined at the same moment, or a stranger taken the lock over.
  if (holdersOf(path).every(({ token }) => kin.includes(token))) return true;
  rmSync(join(path, holder), { force: true });
  return false;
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
