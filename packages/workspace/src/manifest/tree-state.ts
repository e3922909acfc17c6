import { systemCode } from '@terminator-kit/core';
import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readStatus, uncommitted } from '../checkout/status.ts';
import type { Git } from '../git.ts';
import { dependencyFolderOf } from '../worktree/rebuildable.ts';

/** Past this much in one look, files are known by their size and time. */
const HASHED_BYTES = 32 * 1024 * 1024;
const LEAST_COST_BYTES = 8 * 1024;

/** A working tree: its commit, and a stamp of each file that differs from it. Taking one writes nothing to git. */
export interface TreeState {
  head: string;
  branch: string;
  files: Record<string, string>;
}

/** Changes when the file does. Empty if there is none. */
export function stampOf(path: string, budget = { bytes: HASHED_BYTES }): string {
  try {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return `link:${readlinkSync(path)}`;
    if (!stats.isFile()) return 'folder';
    const cost = Math.max(stats.size, LEAST_COST_BYTES);
    if (cost > budget.bytes) return `time:${stats.size}:${stats.mtimeMs}`;
    budget.bytes -= cost;
    const digest = createHash('sha256').update(readFileSync(path)).digest('base64url');
    return `${stats.mode & 0o100 ? 'program' : 'file'}:${digest}`;
  } catch (error) {
    return ['ENOENT', 'ENOTDIR'].includes(systemCode(error) ?? '') ? '' : 'unreadable';
  }
}

export function hasStamp(path: string, stamp: string): boolean {
  return stampOf(path, { bytes: stamp.startsWith('time:') ? 0 : HASHED_BYTES }) === stamp;
}

export async function readTreeState(git: Git): Promise<TreeState> {
  const status = await readStatus(git);
  const budget = { bytes: HASHED_BYTES };
  const files = uncommitted(status)
    .filter((path) => !dependencyFolderOf(path))
    .map((path) => [path, stampOf(join(git.directory, path), budget)]);
  return { head: status.head, branch: status.branch, files: Object.fromEntries(files) as TreeState['files'] };
}

/** The files whose content is not what it was then, whatever has been committed meanwhile. */
export async function changedSince(git: Git, then: TreeState, now: TreeState): Promise<string[]> {
  if (JSON.stringify(then) === JSON.stringify(now)) return [];
  const committed =
    then.head && now.head && then.head !== now.head ? await git.differences(then.head, now.head) : [];
  const stamps = new Map(Object.entries(then.files));
  return [...new Set([...stamps.keys(), ...Object.keys(now.files), ...committed])]
    .filter((path) => {
      const stamp = stamps.get(path);
      return stamp === undefined ? !dependencyFolderOf(path) : !hasStamp(join(git.directory, path), stamp);
    })
    .sort();
}

/** A deletion dates the folder that is left. */
export function changedAt(path: string): number {
  return existsSync(path) ? lstatSync(path).ctimeMs : changedAt(dirname(path));
}
