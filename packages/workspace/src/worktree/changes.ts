import { AutomationError, unlessMissing } from '@terminator-kit/core';
import type { RunRecord } from '@terminator-kit/run-registry';
import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Git } from '../git.ts';
import { checkoutOf, worktreeOf } from './locate.ts';
import { nestedWork } from './nested.ts';

/** `patch` is what `git apply` takes whole; `review` is for a person, through their own diff tool. */
const FORMS = { stat: ['--stat'], patch: ['--binary', '--no-ext-diff'], review: [] };

interface Shown {
  succeeded: boolean;
  /** Work that the diff cannot hold, a sentence each. */
  leftOut: string[];
}

/** Has git show everything that the run has changed, committed or not. Its worktree and index stay as they are. */
export async function showChanges(record: RunRecord, form: keyof typeof FORMS): Promise<Shown> {
  const worktree = worktreeOf(record);
  const git = worktree ?? checkoutOf(record);
  const tip = await tipOf(record);
  const from = record.worktreeBase ?? (await checkoutOf(record).run('merge-base', 'HEAD', tip));
  const leftOut = worktree ? await nestedWork(worktree, from) : [];
  const to = worktree ? await snapshot(worktree) : tip;
  return {
    succeeded: await git.show('diff', '--no-relative', ...FORMS[form], from, to, '--'),
    leftOut: leftOut.map((work) => `${work} (in ${git.directory})`),
  };
}

/** An agent may have left the run's branch, so the worktree's own head counts first. */
export async function tipOf(record: RunRecord): Promise<string> {
  const { runKey, worktreeBranch } = record;
  if (!worktreeBranch)
    throw new AutomationError(
      'InvalidArgument',
      `Run ${runKey} had no worktree; its changes, if any, are in ${record.originalRepoPath}`,
    );
  if (!existsSync(checkoutOf(record).directory)) {
    throw new AutomationError(
      'NotFound',
      `${record.originalRepoPath}, where run ${runKey} was launched, is gone`,
      {
        hint: `If the repository has moved, its commits are on ${worktreeBranch} there, and "git worktree repair" reconnects its worktree.`,
      },
    );
  }
  const tip = await (worktreeOf(record)?.commitOf('HEAD') ??
    checkoutOf(record).commitOf(`refs/heads/${worktreeBranch}`));
  if (tip) return tip;
  throw new AutomationError(
    'NotFound',
    `The branch ${worktreeBranch} no longer exists in ${record.originalRepoPath}`,
  );
}

async function snapshot(worktree: Git): Promise<string> {
  const scratch = mkdtempSync(join(tmpdir(), 'workflow-mcp-'));
  try {
    const index = resolve(worktree.directory, await worktree.run('rev-parse', '--git-path', 'index'));
    // Git judges from the index's own time whether a file may have changed unnoticed.
    unlessMissing(() => cpSync(index, join(scratch, 'index'), { preserveTimestamps: true }));
    const staging = worktree.with({ GIT_INDEX_FILE: join(scratch, 'index') });
    await staging.run('add', '--all');
    return await staging.run('write-tree');
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
