import type { RunRecord } from '@terminator-kit/run-registry';
import { checkoutOf, worktreeOf } from './locate.ts';
import { nestedRepositories, nestedWork } from './nested.ts';

interface Removal {
  removed: boolean;
  reason?: string;
}

/** What would be lost with the worktree's folder, if anything. */
export async function workOnlyInWorktree(record: RunRecord): Promise<string | undefined> {
  const worktree = worktreeOf(record);
  if (!worktree) return undefined;
  if ((await worktree.changes()).length > 0) return 'it has uncommitted changes';
  const [nested] = await nestedWork(worktree, record.worktreeBase);
  if (nested) return nested;
  const head = await worktree.attempt('symbolic-ref', '--quiet', 'HEAD');
  return head.stdout.trim() === `refs/heads/${record.worktreeBranch}`
    ? undefined
    : `it is no longer on ${record.worktreeBranch}`;
}

/** The branch stays. */
export async function removeWorktreeIfClean(record: RunRecord): Promise<Removal> {
  const worktree = worktreeOf(record);
  if (!worktree) return { removed: false, reason: 'it does not exist' };
  const reason = await workOnlyInWorktree(record);
  if (reason) return { removed: false, reason };
  const git = checkoutOf(record);
  // Git removes no worktree with submodules otherwise, however clean.
  const force = (await nestedRepositories(worktree)).length > 0 ? ['--force'] : [];
  const { exitCode, stderr } = await git.exclusively(() =>
    git.attempt('worktree', 'remove', ...force, worktree.directory),
  );
  return exitCode === 0 ? { removed: true } : { removed: false, reason: stderr.trim() };
}
