import { AutomationError, namesIn } from '@terminator-kit/core';
import { type ActiveRun, firstFreeName, type RunRecord } from '@terminator-kit/run-registry';
import { existsSync, mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readStatus, uncommitted } from '../checkout/status.ts';
import { Git } from '../git.ts';
import { updateManifest } from '../manifest/manifest.ts';
import { coveredBy, listSome, pathsWithin, stepsTo } from '../paths.ts';
import { type Brought, watchArrivals } from './brought.ts';
import { checkOutWorktree, furnish } from './furnish.ts';
import { markAsOwn, worktreeOf } from './locate.ts';

interface WorktreeRequest {
  base?: string;
  path?: string;
  /** Globs, from the repository's root, of files that git ignores. */
  copy?: readonly string[];
  /** Files of the checkout that the worktree will not miss. */
  unneeded?: readonly string[];
}

interface OpenWorktree {
  path: string;
  branch: string;
  /** The launch directory's counterpart in the worktree. */
  workingDirectory: string;
  created: boolean;
  warnings: string[];
  /** Runs the hook that sets the worktree up, and notes what it brings in. */
  setUp<T>(hook: () => Promise<T>): Promise<T>;
}

/** Gives the run its worktree: a new one, or in a recovery the one that it had. */
export async function openWorktree(
  run: ActiveRun,
  request: WorktreeRequest,
  signal?: AbortSignal,
): Promise<OpenWorktree> {
  const launchDirectory = run.record.originalRepoPath ?? process.cwd();
  const options = { signal, track: run.track.bind(run) };
  const located = await new Git(launchDirectory, options).attempt(
    'rev-parse',
    '--show-toplevel',
    '--show-prefix',
  );
  const [root, prefix = ''] = located.stdout.split('\n');
  if (located.exitCode !== 0 || !root) {
    throw new AutomationError(
      'InvalidArgument',
      `A worktree needs a git repository, and ${launchDirectory} is not in one: ${located.stderr.trim()}`,
    );
  }
  const git = new Git(root, options);
  const created = !worktreeOf(run.record);
  const warnings = hasLostWorktree(run.record) ? [`${describeLoss(run.record)} It is made again.`] : [];
  if (created) {
    await addWorktree(git, run, request);
    const isUnneeded = coveredBy(pathsWithin(root, request.unneeded ?? []));
    const left = uncommitted(await readStatus(git)).filter((path) => !isUnneeded(path));
    if (left.length > 0) {
      warnings.push(`The worktree lacks the uncommitted changes in ${root}: ${listSome(left)}`);
    }
  }
  const { worktreePath: path = '', worktreeBranch: branch = '' } = run.record;
  const workingDirectory = resolve(path, prefix);
  const note = (more: Brought): void =>
    void updateManifest(run.directory, ({ brought }) => ({ brought: { ...brought, ...more } }));
  if (created) {
    markAsOwn(run.record, path);
    note(await furnish(git, git.at(path), request.copy ?? []));
    mkdirSync(workingDirectory, { recursive: true });
    run.update({ worktreeIncomplete: undefined, worktreeClosed: undefined });
  }
  const setUp: OpenWorktree['setUp'] = async (hook) => {
    // A stop ends the hook, but what it had brought in by then must still be noted.
    const broughtSince = await watchArrivals(git, new Git(path));
    const result = await hook();
    note(await broughtSince());
    return result;
  };
  return { path, branch, workingDirectory, created, warnings, setUp };
}

export function hasLostWorktree(record: RunRecord): boolean {
  const { worktreePath, worktreeIncomplete, worktreeClosed } = record;
  return worktreePath !== undefined && !worktreeIncomplete && !worktreeClosed && !worktreeOf(record);
}

export function describeLoss({ worktreePath, worktreeBranch }: RunRecord): string {
  return `The worktree ${worktreePath} is gone, and with it whatever was not committed to ${worktreeBranch}.`;
}

async function addWorktree(git: Git, run: ActiveRun, request: WorktreeRequest): Promise<void> {
  const { runKey, workspace, worktreeBase, worktreeBranch, worktreePath, worktreeIncomplete } = run.record;
  const base = worktreeBase ?? (await git.commitOf(request.base ?? 'HEAD'));
  if (!base) {
    throw new AutomationError(
      'InvalidArgument',
      `The worktree's base "${request.base ?? 'HEAD'}" is not a commit in ${git.directory}`,
      {
        hint: request.base ? undefined : 'Make a first commit.',
      },
    );
  }
  await git.exclusively(async () => {
    const usual = join(run.home, 'worktrees', workspace, runKey);
    const chosen = request.path && resolve(git.directory, request.path.replace(/^~(?=\/)/, homedir()));
    const path = worktreePath ?? (chosen || firstFreeName(usual, existsSync));
    if (worktreePath) await clearRemains(git, worktreePath, worktreeBranch, worktreeIncomplete === true);
    if (namesIn(path).length > 0)
      throw new AutomationError('Conflict', `The worktree's path ${path} is already in use`);
    const branches = new Set(
      (await git.run('for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads/'))
        .split('\n')
        .flatMap(stepsTo),
    );
    // Git cannot have a branch and a folder of branches by one name.
    const stem = (await git.commitOf('refs/heads/worktree')) ? 'worktree-' : 'worktree/';
    const branch = worktreeBranch ?? firstFreeName(stem + runKey, (name) => branches.has(name));
    // Recorded first, so that a kill leaves nothing that the record does not name.
    run.update({ worktreePath: path, worktreeBranch: branch, worktreeBase: base, worktreeIncomplete: true });
    try {
      await checkOutWorktree(git, path, branches.has(branch) ? [branch] : ['-b', branch, base]);
    } catch (error) {
      if (branches.has(branch)) throw error;
      // The run's own signal may be what ended the attempt.
      const tidy = new Git(git.directory);
      await clearRemains(tidy, path, branch, true);
      await tidy.attempt('update-ref', '-d', `refs/heads/${branch}`, base);
      run.update({
        worktreePath: undefined,
        worktreeBranch: undefined,
        worktreeBase: undefined,
        worktreeIncomplete: undefined,
      });
      throw error;
    }
  });
}

/** Clears away a worktree that was never finished, or git's memory of one whose folder was deleted. */
export async function clearRemains(
  git: Git,
  path: string,
  branch: string | undefined,
  incomplete: boolean,
): Promise<void> {
  if (existsSync(path)) {
    if (!incomplete || !existsSync(join(path, '.git'))) return;
    // A path that the workflow chose may since have become another run's.
    const head = await new Git(path).attempt('symbolic-ref', '--quiet', 'HEAD');
    if (head.exitCode === 0 && head.stdout.trim() !== `refs/heads/${branch}`) return;
    await rm(path, { recursive: true });
  }
  await git.attempt('worktree', 'remove', '--force', '--force', path);
}
