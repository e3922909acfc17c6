import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readStatus, type Status } from '../checkout/status.ts';
import type { Git } from '../git.ts';
import { nestedRepositories } from './nested.ts';
import { dependencyFolderOf, isByProduct, outputFolderOf } from './rebuildable.ts';

interface Ignored {
  /** What nothing could make again. */
  files: string[];
  /** Folders of dependencies, caches and build output. */
  rebuildable: string[];
}

/** Sorts what git ignores in a worktree and its submodules. It does not look into what can be rebuilt. */
export async function sortIgnored(git: Git, status: Status): Promise<Ignored> {
  const files: string[] = [];
  const rebuildable = new Set<string>();
  const holdsSource = new Map<string, boolean>();
  const visit = async (path: string): Promise<void> => {
    const output = outputFolderOf(git.directory, path);
    if (output && !holdsSource.has(output)) {
      const tracked = await git.list('ls-files', '-z', '--', `:(literal)${output}`);
      holdsSource.set(
        output,
        tracked.some((file) => !/\/\.(gitkeep|gitignore|keep)$/.test(file)),
      );
    }
    const folder = dependencyFolderOf(path) ?? (output && !holdsSource.get(output) ? output : undefined);
    if (folder) return void rebuildable.add(folder);
    if (!path.endsWith('/')) return void (isByProduct(path) || files.push(path));
    if (existsSync(join(git.directory, path, '.git'))) return void files.push(path);
    for (const entry of readdirSync(join(git.directory, path), { withFileTypes: true }))
      await visit(`${path}${entry.name}${entry.isDirectory() ? '/' : ''}`);
  };
  for (const path of status.ignored) await visit(path);

  if (existsSync(join(git.directory, '.gitmodules'))) {
    for (const path of await nestedRepositories(git)) {
      const inner = await sortIgnored(git.at(path), await readStatus(git.at(path), { ignored: true }));
      for (const file of inner.files) files.push(`${path}/${file}`);
    }
  }
  return { files, rebuildable: [...rebuildable] };
}
