import { existsSync, realpathSync, symlinkSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Git } from '../git.ts';
import { within } from '../paths.ts';
import { type Brought, stampBrought } from './brought.ts';
import { submodulesOf } from './nested.ts';

/** `git worktree add`, for a repository that git-crypt has unlocked too. */
export async function checkOutWorktree(checkout: Git, path: string, what: string[]): Promise<void> {
  const folders = await checkout.run('rev-parse', '--git-dir', '--git-common-dir');
  const keys = folders
    .split('\n')
    .map((folder) => resolve(checkout.directory, folder, 'git-crypt'))
    .find((folder) => existsSync(join(folder, 'keys')));
  await checkout.run('worktree', 'add', '--quiet', ...(keys ? ['--no-checkout'] : []), path, ...what);
  if (!keys) return;
  // git-crypt looks in each worktree's own folder. A link leaves no copy of the key when the user locks it.
  const worktree = checkout.at(path);
  symlinkSync(realpathSync(keys), await worktree.pathOf('git-crypt'), 'junction');
  await worktree.run('checkout', '--quiet', '--force');
}

/** Gives a new worktree what the checkout has beyond its commit: submodules, hooks, and the files asked for. */
export async function furnish(checkout: Git, worktree: Git, globs: readonly string[]): Promise<Brought> {
  await fillSubmodules(checkout, worktree);
  const hooks = within(checkout.directory, await checkout.pathOf('hooks'));
  const areInTree = hooks && !hooks.startsWith('.git/');
  return stampBrought(worktree.directory, [
    ...(await copyIgnored(checkout, worktree, pathspecsOf(globs))),
    ...(await copyIgnored(checkout, worktree, areInTree ? [`:(literal)${hooks}`] : [])),
  ]);
}

/** Those that the checkout has, cloned from there: that needs no network, and finds commits that are not pushed. */
export async function fillSubmodules(checkout: Git, worktree: Git): Promise<void> {
  for (const [path, name] of await submodulesOf(worktree)) {
    const [source, inner] = [checkout.at(path), worktree.at(path)];
    if (!existsSync(join(source.directory, '.git')) || !existsSync(inner.directory)) continue;
    const pinned = await worktree.run('rev-parse', `HEAD:${path}`);
    if (!existsSync(join(inner.directory, '.git'))) {
      const url = await source.ask('config', '--get', 'remote.origin.url');
      const local = ['-c', 'protocol.file.allow=always', '-c', `submodule.${name}.url=${source.directory}`];
      // It fails after the clone if the checkout lacks the commit, which is then fetched below.
      await worktree.attempt(...local, 'submodule', 'update', '--checkout', '--', `:(literal)${path}`);
      if (url && existsSync(join(inner.directory, '.git')))
        await inner.run('remote', 'set-url', 'origin', url);
    } else if (!(await inner.commitOf(pinned)))
      await inner.attempt('fetch', '--quiet', '--no-recurse-submodules', source.directory, pinned);
    const fetching = (await inner.commitOf(pinned)) ? ['--no-fetch'] : [];
    await worktree.run('submodule', 'update', '--checkout', ...fetching, '--', `:(literal)${path}`);
    await fillSubmodules(source, inner);
  }
}

export function pathspecsOf(globs: readonly string[]): string[] {
  return globs.map((glob) => (glob.startsWith('!') ? `:(glob,exclude)${glob.slice(1)}` : `:(glob)${glob}`));
}

export async function copyIgnored(checkout: Git, worktree: Git, pathspecs: string[]): Promise<string[]> {
  if (pathspecs.length === 0) return [];
  const found = await checkout.list(
    'ls-files',
    '--others',
    '--ignored',
    '--exclude-standard',
    '-z',
    '--',
    ...pathspecs,
  );
  // A final slash marks a repository within this one, such as another run's worktree.
  const files = found.filter((file) => !file.endsWith('/') && !existsSync(join(worktree.directory, file)));
  for (const file of files)
    await cp(join(checkout.directory, file), join(worktree.directory, file), { verbatimSymlinks: true });
  return files;
}
