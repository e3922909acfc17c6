import { AutomationError } from '@terminator-kit/core';
import { existsSync, mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { readStatus, uncommitted } from '../checkout/status.ts';
import type { Git } from '../git.ts';
import { coveredBy, listSome } from '../paths.ts';
import { allBrought } from '../worktree/brought.ts';
import { checkOutWorktree, fillSubmodules, furnish } from '../worktree/furnish.ts';
import { sortIgnored } from '../worktree/ignored.ts';
import { checkoutOf, worktreeOf } from '../worktree/locate.ts';
import { dependencyFolderOf } from '../worktree/rebuildable.ts';
import type { RunFiles } from '../worktree/run-files.ts';
import { stage, type Survey } from '../worktree/survey.ts';
import { conflictsIn } from './admission.ts';
import { assertNoIgnoredInTheWay, PLAIN_MERGE } from './into-checkout.ts';
import type { Judges, MergeRequest } from './request.ts';
import { SetAside } from './set-aside.ts';

/** The user's hooks are for what lands, and a trial never does. */
export const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];
/** In the reflog, this tells our own moves from those by which a run leaves commits behind. */
const OUR_MOVE = { GIT_REFLOG_ACTION: 'workflow-mcp' };

export interface Verdict {
  conflicts?: string[];
  failure?: string;
}

/** Has the judges run on the run's committed work, merged with `target` if that is given. */
export async function tryOut(
  files: RunFiles,
  found: Survey,
  judges: Judges,
  { target, onNotice }: { target?: string; onNotice: OnNotice },
): Promise<Verdict> {
  const prefix = await checkoutOf(files.record).run('rev-parse', '--show-prefix');
  const judge = async (git: Git, isNew: boolean): Promise<Verdict> => {
    const conflicts = target === undefined ? [] : await mergeInto(git, target);
    if (conflicts.length > 0) return { conflicts };
    if (isNew) await furnish(files.checkout, git, judges.copy);
    else await fillSubmodules(files.checkout, git);
    const workingDirectory = resolve(git.directory, prefix);
    mkdirSync(workingDirectory, { recursive: true });
    const tried = await git.run('rev-parse', 'HEAD');
    const failure = await judges.run({ root: git.directory, workingDirectory, isNew, target });
    return { failure: failure ?? (await changedSince(git, tried)) };
  };
  const { worktree } = files;
  if (!worktree) return inNewWorktree(files, found, judge);
  const { verdict, appeared } = await inOwnWorktree(files, worktree, found, judge, onNotice);
  if (verdict.failure !== undefined || verdict.conflicts || appeared.length === 0) return verdict;
  // The jobs' own files will come again. Anyone else's, which would not land, may be why they passed.
  onNotice('info', `The jobs may have seen ${listSome(appeared)}. Testing once more without that.`);
  return (await inOwnWorktree(files, worktree, found, judge, onNotice)).verdict;
}

/** A pass says nothing of the tree that would land, if the jobs saw another. */
async function changedSince(git: Git, tried: string): Promise<string | undefined> {
  const changed = await git.list('diff', '--name-only', '-z', '--ignore-submodules=untracked', tried, '--');
  if (changed.length === 0) return undefined;
  return `The jobs passed, but not on what would land: ${listSome(changed)} changed while they ran`;
}

type OnNotice = MergeRequest['onNotice'];
type Judge = (git: Git, isNew: boolean) => Promise<Verdict>;

/** On a detached head, so that the run's branch never holds the trial. */
async function inOwnWorktree(
  files: RunFiles,
  worktree: Git,
  found: Survey,
  judge: Judge,
  onNotice: OnNotice,
): Promise<{ verdict: Verdict; appeared: string[] }> {
  const before = await readStatus(worktree, { ignored: true });
  const { files: ignored, rebuildable } = await sortIgnored(worktree, before);
  const wasThere = coveredBy(
    [...before.untracked, ...ignored, ...rebuildable].map((path) => path.replace(/\/$/, '')),
  );
  files.note({ trial: { tip: found.tip, branch: before.branch } });
  await worktree.with(OUR_MOVE).run(...NO_HOOKS, 'checkout', '--quiet', '--detach');
  const undo = (): Promise<string[]> => undoTrial(files, worktree, wasThere, onNotice);
  const verdict = await judge(worktree, false).catch(async (error: unknown) => {
    await undo();
    throw error;
  });
  return { verdict, appeared: await undo() };
}

/** What was written meanwhile is no part of the work, but some of it may be the user's. Gives the new files. */
async function undoTrial(
  files: RunFiles,
  worktree: Git,
  wasThere: (path: string) => boolean,
  onNotice: OnNotice,
): Promise<string[]> {
  const aside = await SetAside.from(files, worktree.directory);
  const keepWritten = async (): Promise<string[]> => {
    const status = await readStatus(worktree, { ignored: true });
    const { files: ignored } = await sortIgnored(worktree, status);
    const added = [...status.untracked, ...ignored].filter((path) => !wasThere(path));
    const edited = [...status.staged, ...status.unstaged];
    await aside.copy([...edited, ...added.filter((path) => !dependencyFolderOf(path))]);
    return added;
  };
  const appeared = (await keepWritten()).filter((path) => !dependencyFolderOf(path));
  const lastMove = await lastMoveOf(worktree);
  const head = await worktree.run('rev-parse', '--short=12', 'HEAD');
  await worktree.run('reset', '--quiet', '--hard');
  await returnToWork(files, worktree, lastMove);
  // The run's own branch may ignore other files than the trial did.
  for (const path of await keepWritten())
    await rm(join(worktree.directory, path), { recursive: true, force: true });
  const kept = aside.describe();
  if (kept) onNotice('warning', kept);
  if (lastMove.startsWith('commit'))
    onNotice('warning', `committed in the worktree during the retest, and not merged: ${head}`);
  return appeared;
}

async function inNewWorktree(files: RunFiles, { tip }: Survey, judge: Judge): Promise<Verdict> {
  const { checkout } = files;
  const path = spareWorktreeOf(files);
  try {
    await checkout.exclusively(() => checkOutWorktree(checkout, path, ['--detach', tip]));
    return await judge(checkout.at(path), true);
  } finally {
    await removeSpareWorktree(files);
  }
}

/** Undoes a trial whose merge was killed. Whatever has been written in it since is kept, as a commit. */
export async function abandonTrial(files: RunFiles): Promise<void> {
  await removeSpareWorktree(files);
  if (!files.manifest.trial) return;
  const worktree = worktreeOf(files.record);
  const status = worktree && (await readStatus(worktree));
  if (!worktree || !status || status.branch) return files.note({ trial: undefined });
  const isBrought = coveredBy(Object.keys(await allBrought(files, status.untracked)));
  const isDirty = uncommitted(status).some((path) => !isBrought(path));
  if (isDirty) {
    await stage(worktree, { status, isBrought });
    const git = await worktree.withIdentity();
    await git.run(
      ...NO_HOOKS,
      'commit',
      '--quiet',
      '--allow-empty',
      '--no-gpg-sign',
      '-m',
      'Keep what a retest left',
    );
  }
  await returnToWork(files, worktree, await lastMoveOf(worktree));
}

const lastMoveOf = (worktree: Git): Promise<string> =>
  worktree.run('log', '--walk-reflogs', '-1', '--no-show-signature', '--format=%gs', 'HEAD', '--');

/** After someone else's move this is a plain checkout, so that their commits are seen to be left behind. */
async function returnToWork(files: RunFiles, worktree: Git, lastMove: string): Promise<void> {
  const git = lastMove.startsWith(OUR_MOVE.GIT_REFLOG_ACTION) ? worktree.with(OUR_MOVE) : worktree;
  const { tip = '', branch } = files.manifest.trial ?? {};
  await git.run(
    ...NO_HOOKS,
    'checkout',
    '--quiet',
    '--force',
    ...(branch ? [branch] : ['--detach', tip]),
    '--',
  );
  await fillSubmodules(files.checkout, worktree);
  files.note({ trial: undefined });
}

/** Gives the files in conflict. */
export async function mergeInto(worktree: Git, target: string, message = 'Try the merge'): Promise<string[]> {
  await assertNoIgnoredInTheWay(worktree, target);
  const git = (await worktree.withIdentity()).with(OUR_MOVE);
  const flags = ['--ff', '--no-gpg-sign', '--no-verify-signatures', ...PLAIN_MERGE];
  const { exitCode, stdout, stderr } = await git.attempt(
    ...NO_HOOKS,
    'merge',
    ...flags,
    '-m',
    message,
    target,
  );
  if (exitCode === 0) return [];
  const conflicts = await conflictsIn(git);
  if (conflicts.length > 0) return conflicts;
  throw new AutomationError(
    'Conflict',
    `Git refused to try the merge in ${git.directory}:\n${(stderr || stdout).trim()}`,
  );
}

const spareWorktreeOf = ({ directory }: RunFiles): string => join(directory, '.run', 'trial');

async function removeSpareWorktree(files: RunFiles): Promise<void> {
  const { checkout } = files;
  const path = spareWorktreeOf(files);
  if (!existsSync(path)) return;
  await rm(path, { recursive: true });
  await checkout.exclusively(() => checkout.attempt('worktree', 'remove', '--force', '--force', path));
}
