import { AutomationError, headOf } from '@terminator-kit/core';
import {
  isLive,
  type RunRecord,
  shellWord,
  suggestCommand,
  type WorkflowRegistryService,
} from '@terminator-kit/run-registry';
import { tipOf } from './changes.ts';
import type { Git } from '../git.ts';
import { checkoutOf, worktreeOf } from './locate.ts';
import { nestedWork } from './nested.ts';

interface Merge {
  /** The branch that took the work, or `HEAD`. */
  into: string;
  /** False when it held all of the work already. */
  changed: boolean;
  committedLeftovers: boolean;
  /** Commits that the run started from and that branch lacked, which came along. */
  earlierCommits: number;
}

/** Merges the run's work into the checkout that launched it. On a conflict that checkout is left as it was. */
export async function mergeRun(registry: WorkflowRegistryService, record: RunRecord): Promise<Merge> {
  if (isLive(record) || registry.hasOrphans(record)) {
    throw new AutomationError('Conflict', `Run ${record.runKey} is still at work`, {
      hint: `Wait for it, or stop it: ${suggestCommand('stop-workflow', record)}`,
    });
  }
  await tipOf(record);
  await assertNoNestedWork(record);
  const git = await withIdentity(checkoutOf(record));
  return git.exclusively(async () => {
    await assertNoMergeUnderWay(git);
    const committedLeftovers = await commitLeftovers(record);
    const tip = await tipOf(record);
    const into = await git.run('rev-parse', '--abbrev-ref', 'HEAD');
    if (await git.succeeds('merge-base', '--is-ancestor', tip, 'HEAD'))
      return { into, changed: false, committedLeftovers, earlierCommits: 0 };
    const earlierCommits = Number(
      await git.run('rev-list', '--count', `HEAD..${record.worktreeBase ?? 'HEAD'}`),
    );
    // The flags overrule settings under which git would report success without a merge, or stash the user's work.
    const flags = ['--commit', '--no-squash', '--no-edit', '--no-autostash', '--no-overwrite-ignore'];
    const { exitCode, stdout, stderr } = await git.attempt(
      'merge',
      ...flags,
      '-m',
      `Merge ${record.worktreeBranch}`,
      tip,
    );
    if (exitCode === 0) return { into, changed: true, committedLeftovers, earlierCommits };
    const conflicts = await conflictsIn(git);
    if (await git.commitOf('MERGE_HEAD')) await git.run('merge', '--abort');
    const kept = `${into} is unchanged, and all of the run's work is committed at ${tip.slice(0, 12)}.`;
    if (conflicts.length === 0)
      throw new AutomationError('Conflict', `Git refused the merge:\n${(stderr || stdout).trim()}`, {
        hint: kept,
      });
    const name =
      (await git.commitOf(`refs/heads/${record.worktreeBranch}`)) === tip ? record.worktreeBranch : undefined;
    throw new AutomationError(
      'Conflict',
      `Run ${record.runKey} conflicts with ${into} in ${conflicts.join(', ')}`,
      {
        hint: `${kept} To resolve it yourself: git -C ${shellWord(git.directory)} merge ${shellWord(name ?? tip)}`,
      },
    );
  });
}

async function commitLeftovers(record: RunRecord): Promise<boolean> {
  const worktree = worktreeOf(record);
  if (!worktree || (await worktree.changes()).length === 0) return false;
  const conflicts = await conflictsIn(worktree);
  if (conflicts.length > 0)
    throw new AutomationError(
      'Conflict',
      `${worktree.directory} has unresolved conflicts in ${conflicts.join(', ')}`,
    );
  await worktree.run('add', '--all');
  const body = record.prompt?.trim() ? ['-m', headOf(record.prompt.trim(), 2000)] : [];
  await (
    await withIdentity(worktree)
  ).run('commit', '--quiet', '-m', `Add the work of run ${record.runKey}`, ...body);
  return true;
}

async function assertNoNestedWork(record: RunRecord): Promise<void> {
  const worktree = worktreeOf(record);
  const found = worktree ? await nestedWork(worktree, record.worktreeBase) : [];
  if (found.length === 0) return;
  throw new AutomationError(
    'Conflict',
    `A merge would leave work behind in ${record.worktreePath}: ${found.join('; ')}`,
    {
      hint: 'Commit and push in a submodule first. For a repository of its own, delete its .git folder, and `git rm --cached` it if it was added.',
    },
  );
}

async function assertNoMergeUnderWay(git: Git): Promise<void> {
  if (!(await git.commitOf('MERGE_HEAD')) && (await conflictsIn(git)).length === 0) return;
  throw new AutomationError('Conflict', `${git.directory} is in the middle of a merge`, {
    hint: 'Finish or abort it first.',
  });
}

function conflictsIn(git: Git): Promise<string[]> {
  return git.list('diff', '--name-only', '--no-relative', '--diff-filter=U', '-z');
}

/** Containers and CI machines often have no name set, and git then refuses to commit. */
async function withIdentity(git: Git): Promise<Git> {
  if (await git.succeeds('var', 'GIT_COMMITTER_IDENT')) return git;
  const [name, email] = ['workflow-mcp', 'workflow-mcp@localhost'];
  return git.with({
    GIT_AUTHOR_NAME: name,
    GIT_COMMITTER_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_EMAIL: email,
  });
}
