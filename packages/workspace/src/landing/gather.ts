import { AutomationError } from '@terminator-kit/core';
import { shellWord } from '@terminator-kit/run-registry';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Git } from '../git.ts';
import { changedSince, readTreeState, type TreeState } from '../manifest/tree-state.ts';
import { coveredBy, listSome, within } from '../paths.ts';
import { nestedWork } from '../worktree/nested.ts';
import type { RunFiles } from '../worktree/run-files.ts';
import { stage, type Survey } from '../worktree/survey.ts';
import { mergeCommand, type MergeRequest } from './request.ts';

/** The files that someone has changed since the run ended. */
export async function changedSinceEnd(
  { manifest, worktree, checkout }: RunFiles,
  found: Survey,
): Promise<string[]> {
  const { seen, ended } = manifest;
  if (!seen || !ended) return [];
  const changed = worktree
    ? await changedSince(worktree, seen, await readTreeState(worktree))
    : [...Object.keys(seen.files), ...(await checkout.differences(seen.head, found.tip))];
  return changed.filter((path) => !found.isBrought(path));
}

export async function assertNoNestedWork({ worktree }: RunFiles, { base }: Survey): Promise<void> {
  const found = worktree ? await nestedWork(worktree, base) : [];
  if (found.length === 0) return;
  throw new AutomationError(
    'Conflict',
    `A merge would leave work behind in ${worktree?.directory}: ${found.join('; ')}`,
    {
      hint: 'Commit and push in a submodule first. For a repository of its own, delete its .git folder, and `git rm --cached` it if it was added.',
    },
  );
}

/** Gives the ignored files to commit, once the user has said of each whether it goes in. */
export async function settleIgnored(
  files: RunFiles,
  found: Survey,
  request: MergeRequest,
): Promise<string[]> {
  const { record, manifest } = files;
  const include: string[] = [];
  for (const given of request.include ?? []) {
    const { path, ignored } = await ignoredAt(files, '--include', given);
    if (found.isBrought(path))
      throw new AutomationError(
        'InvalidArgument',
        `${path} was brought into the worktree, and is never merged`,
      );
    include.push(...ignored);
  }
  const leave: string[] = [];
  for (const given of request.leave ?? []) {
    const { path, ignored } = await ignoredAt(files, '--leave', given);
    if (ignored.length === 0 && !found.isBrought(path) && !found.ignored.some(coveredBy([path])))
      throw new AutomationError(
        'InvalidArgument',
        `--leave takes only what git ignores, and ${given} is not ignored`,
      );
    leave.push(path);
  }
  const included = include.filter(
    (path) => !coveredBy(leave)(path) && !found.isBrought(path) && !path.endsWith('/'),
  );
  const leftOut = [...new Set([...(manifest.leftOut ?? []), ...leave])];
  const isSettled = coveredBy([...included, ...leftOut]);
  const open = found.ignored.filter((path) => !isSettled(path));
  if (open.length > 0) {
    const named =
      open.length > 10 ? [...new Set(open.map((path) => path.replace(/(?<=.\/)[^/]*$/, '')))] : open;
    const command = (flag: string): string =>
      mergeCommand(record, request, ...named.slice(0, 10).map((path) => `${flag} ${shellWord(path)}`));
    throw new AutomationError(
      'Conflict',
      `Run ${record.runKey} made files that git ignores: ${listSome(open)}`,
      {
        hint: `They are in ${record.worktreePath}. Say of each file or folder whether it belongs to the work.\nTo merge them: ${command('--include')}\nTo leave them there: ${command('--leave')}`,
      },
    );
  }
  if (leave.length > 0) files.note({ leftOut });
  return included;
}

async function ignoredAt(
  { worktree }: RunFiles,
  flag: string,
  given: string,
): Promise<{ path: string; ignored: string[] }> {
  const path = worktree && within(worktree.directory, resolve(worktree.directory, given));
  if (worktree && path !== undefined && given !== '') {
    const list = (...flags: string[]): Promise<string[]> =>
      worktree.list('ls-files', '-z', ...flags, '--', `:(literal)${path || '.'}`);
    const ignored = await list('--others', '--ignored', '--exclude-standard');
    if (ignored.length > 0 || existsSync(resolve(worktree.directory, path))) return { path, ignored };
  }
  throw new AutomationError('InvalidArgument', `${flag} ${given} names nothing in the run's worktree`, {
    hint: 'Paths start at the top of the repository.',
  });
}

/** Commits what the run left uncommitted, through the user's hooks. Gives whether there was anything. */
export async function commitLeftovers(
  files: RunFiles,
  found: Survey,
  included: string[],
  message: string,
): Promise<boolean> {
  const { worktree, checkout } = files;
  if (!worktree || found.work.length + included.length === 0) return false;
  await stage(worktree, found, included);
  if (await worktree.succeeds('diff', '--cached', '--quiet', '--no-ext-diff')) return false;
  const before = await readTreeState(worktree);
  // A relative folder of hooks may be missing from the worktree, or have been changed by the run.
  const hooks = `core.hooksPath=${await checkout.pathOf('hooks')}`;
  const git = (await worktree.withIdentity()).given(message);
  const { exitCode, stdout, stderr } = await git.attempt(
    '-c',
    hooks,
    'commit',
    '--quiet',
    '--cleanup=whitespace',
    '--file=-',
  );
  await followCommit(files, worktree, before, included);
  if (exitCode === 0) return true;
  throw new AutomationError(
    'Conflict',
    `Git or a hook refused to commit the run's work:\n${(stdout + stderr).trim()}`,
    {
      hint: `Nothing was merged. The work is in ${worktree.directory}; -m gives the commit another message.`,
    },
  );
}

/** A commit of ours is no change since the run. If a hook rewrote a file, though, no job has judged that. */
async function followCommit(
  files: RunFiles,
  worktree: Git,
  before: TreeState,
  included: string[],
): Promise<void> {
  const { seen, judged = {} } = files.manifest;
  if (!seen) return;
  const isIncluded = coveredBy(included);
  const asRunLeft = {
    ...before,
    files: Object.fromEntries(Object.entries(before.files).filter(([path]) => !isIncluded(path))),
  };
  if ((await changedSince(worktree, seen, asRunLeft)).length > 0) return;
  const after = await readTreeState(worktree);
  const isRewritten = (await changedSince(worktree, before, after)).length > 0;
  const carried = Object.entries(judged).map(([job, tree]) => [
    job,
    !isRewritten && isDeepStrictEqual(tree, seen) ? after : tree,
  ]);
  files.note({ seen: after, judged: Object.fromEntries(carried) as typeof judged });
}
