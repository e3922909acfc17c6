import { namesIn } from '@terminator-kit/core';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readStatus, uncommitted } from '../checkout/status.ts';
import { Git } from '../git.ts';

/** The repositories that lie within a worktree, submodules among them. */
export async function nestedRepositories(worktree: Git): Promise<string[]> {
  return (await foldersApart(worktree)).filter((path) => existsSync(join(worktree.directory, path, '.git')));
}

/** The folders whose files git does not report, unless they are empty. */
async function foldersApart(worktree: Git): Promise<string[]> {
  const tracked = (await worktree.list('ls-files', '--stage', '-z')).filter((line) =>
    line.startsWith('160000 '),
  );
  // Git lists an untracked repository as one folder, and any other folder file by file.
  const untracked = await worktree.list('ls-files', '--others', '--exclude-standard', '-z');
  return [
    ...tracked.map((line) => line.slice(line.indexOf('\t') + 1)),
    ...untracked.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1)),
  ].filter(
    (path) =>
      existsSync(join(worktree.directory, path, '/')) && namesIn(join(worktree.directory, path)).length > 0,
  );
}

/** The work in those repositories that no commit of the outer one would carry, a sentence for each. */
export async function nestedWork(worktree: Git, base = 'HEAD'): Promise<string[]> {
  const paths = await foldersApart(worktree);
  if (paths.length === 0) return [];
  const submodules = await submodulesOf(worktree);
  const found: string[] = [];
  for (const path of paths) {
    const inner = new Git(join(worktree.directory, path));
    const pinned = (
      await worktree.attempt('rev-parse', '--verify', '--quiet', `${base}:${path}`)
    ).stdout.trim();
    const published = ['--remotes', '--tags', ...(pinned ? [pinned] : [])];
    if (!existsSync(join(inner.directory, '.git')))
      found.push(`the submodule ${path} is not checked out, but holds files`);
    else if (!submodules.has(path)) found.push(`${path} is a git repository of its own`);
    else if (uncommitted(await readStatus(inner)).length > 0)
      found.push(`the submodule ${path} has uncommitted changes`);
    else if (await inner.run('rev-list', '-1', '--ignore-missing', '--all', '--not', ...published))
      found.push(`the submodule ${path} has commits that are not pushed`);
  }
  return found;
}

/** The name of each declared submodule, by its path. */
export async function submodulesOf(git: Git): Promise<Map<string, string>> {
  if (!existsSync(join(git.directory, '.gitmodules'))) return new Map();
  const declared = await git.ask('config', '-z', '--file', '.gitmodules', '--get-regexp', '\\.path$');
  const entries = (declared ?? '').matchAll(/submodule\.([^\n]+)\.path\n([^\0]*)/g);
  return new Map([...entries].map(([, name = '', path = '']) => [path, name]));
}
