import { lstatSync, readFileSync, rmSync, writeFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Git } from '../git.ts';

const LARGEST_BYTES = 16 * 1024 * 1024;

/**
 * Git will not merge over an untracked file, even one that the merge brings unchanged, such as the recording that
 * a fix began with. Takes those out of the way, and gives what puts back any that is then still missing.
 */
export async function liftTwins(git: Git, commit: string): Promise<() => void> {
  const added = new Set(await git.differences('--diff-filter=A', `HEAD...${commit}`));
  const untracked = added.size > 0 ? await git.list('ls-files', '-z', '--others', '--exclude-standard') : [];
  const twins: { file: string; bytes: Buffer; mode: number }[] = [];
  for (const path of untracked.filter((one) => added.has(one))) {
    const file = join(git.directory, path);
    const stats = lstatSync(file);
    if (!stats.isFile() || stats.size > LARGEST_BYTES) continue;
    if ((await git.run('hash-object', '--', path)) === (await git.ask('rev-parse', `${commit}:${path}`)))
      twins.push({ file, bytes: readFileSync(file), mode: stats.mode });
  }
  for (const { file } of twins) rmSync(file);
  return () => {
    for (const { file, bytes, mode } of twins.filter((twin) => !existsSync(twin.file))) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, bytes, { mode });
    }
  };
}
