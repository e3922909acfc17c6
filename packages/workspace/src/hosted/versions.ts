import { AutomationError } from '@terminator-kit/core';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { requireLocation } from '../checkout/repository.ts';
import { Git } from '../git.ts';
import { within } from '../paths.ts';
import { copyIgnored, pathspecsOf } from '../worktree/furnish.ts';
import { fillCheckout } from './fill.ts';
import { removeTree } from './job-folders.ts';
import { Source } from './source.ts';

interface VersionsRequest {
  directory: string;
  base: string;
  /** Globs of ignored files that both versions get. */
  copy: readonly string[];
  /** It must outlast the last checkout. */
  scratch: string;
  signal: AbortSignal;
}

/** A commit of the repository around a folder, and its working tree as it was when this was opened. */
export interface Versions {
  root: string;
  baseCommit: string;
  /** The working tree has exactly the files of the base. */
  areAlike: boolean;
  /** The way from the root to a file or folder, if that lies in the checkout. */
  pathOf(path: string): string | undefined;
  /** Makes `folder` a checkout of its own, in place of whatever is there. */
  checkOut(which: 'base' | 'work', folder: string): Promise<void>;
}

export async function openVersions(request: VersionsRequest): Promise<Versions> {
  const { directory, base, copy, scratch, signal } = request;
  const { root } = await requireLocation(directory);
  // A hosted job's edits stand in for its commit's files. Here they must show as the edits that they are.
  const env = { ...process.env, GIT_NO_REPLACE_OBJECTS: '1' };
  const git = new Git(root, { signal, env: { GIT_NO_REPLACE_OBJECTS: '1' } });
  const [baseCommit, head = ''] = await Promise.all([git.commitOf(base), git.commitOf('HEAD')]);
  if (!baseCommit) throw new AutomationError('NotFound', `"${base}" is not a commit in ${root}`);
  const source = await Source.at(root, { scratch, registryHome: scratch, env });
  const tree = (await source.editsOver(head))?.tree ?? (await git.run('rev-parse', `${head}^{tree}`));
  const lfs = existsSync(await git.sharedPath('lfs/objects'));
  const hasSubmodules = existsSync(join(root, '.gitmodules'));
  return {
    root,
    baseCommit,
    areAlike: !hasSubmodules && tree === (await git.run('rev-parse', `${baseCommit}^{tree}`)),
    pathOf: (path) => within(root, realpathSync.native(path)),
    async checkOut(which, folder) {
      await removeTree(folder);
      mkdirSync(folder);
      await fillCheckout(folder, {
        from: { source },
        revision: { commit: which === 'base' ? baseCommit : head, ref: '' },
        withEdits: which === 'work',
        depth: 0,
        tags: true,
        submodules: 'present',
        lfs,
        clean: false,
        env: process.env,
        signal,
      });
      await copyIgnored(git, git.at(folder), pathspecsOf(copy));
    },
  };
}
