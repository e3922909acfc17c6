import { resolve } from 'node:path';
import { Git } from '../git.ts';

/** Where `git add` writes from a linked worktree. Neither folder holds the repository's hooks, settings or branches. */
export async function stagingFolders(path: string): Promise<string[]> {
  const answer = await new Git(path)
    .ask('rev-parse', '--git-dir', '--git-common-dir', '--git-path', 'objects')
    // A host without git can still run workflows.
    .catch(() => undefined);
  const [own, shared, objects] = answer?.split('\n').map((folder) => resolve(path, folder)) ?? [];
  return own && objects && own !== shared ? [own, objects] : [];
}
