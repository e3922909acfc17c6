import type { RunRecord } from '@terminator-kit/run-registry';
import { unlessMissing } from '@terminator-kit/core';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Git } from '../git.ts';

export function checkoutOf(record: RunRecord): Git {
  return new Git(record.originalRepoPath ?? process.cwd());
}

/** The run's worktree, if it is still there. A path that the workflow chose may since hold another's. */
export function worktreeOf(record: RunRecord): Git | undefined {
  const { worktreePath, worktreeIncomplete, formatVersion } = record;
  if (!worktreePath || worktreeIncomplete) return undefined;
  const mark = unlessMissing(() => markPath(worktreePath));
  if (!mark) return undefined;
  // workflow-mcp marks none of its worktrees.
  const owner = unlessMissing(() => readFileSync(mark, 'utf8')) ?? (formatVersion ? '' : nameOf(record));
  return owner === nameOf(record) ? new Git(worktreePath) : undefined;
}

export function markAsOwn(record: RunRecord, worktreePath: string): void {
  writeFileSync(markPath(worktreePath), nameOf(record));
}

const nameOf = ({ workspace, runKey }: RunRecord): string => `${workspace}/${runKey}`;

/** In git's own folder for the worktree, which goes with it and shows in no status. */
function markPath(worktreePath: string): string {
  const link = readFileSync(join(worktreePath, '.git'), 'utf8');
  return resolve(worktreePath, link.replace(/^gitdir: /, '').trim(), 'workflow-mcp-run');
}
