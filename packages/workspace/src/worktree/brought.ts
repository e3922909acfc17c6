import { lstatSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readStatus } from '../checkout/status.ts';
import type { Git } from '../git.ts';
import { hasStamp, stampOf } from '../manifest/tree-state.ts';
import { coveredBy, within } from '../paths.ts';
import { sortIgnored } from './ignored.ts';
import { dependencyFolderOf } from './rebuildable.ts';
import type { RunFiles } from './run-files.ts';

/** A stamp for each path, by which a later change to it shows. */
export type Brought = Record<string, string>;

/** The stamp of something that may have been changed since it was brought. */
const UNKNOWN = 'unknown';

/** A folder of dependencies is one entry. */
export function stampBrought(root: string, paths: readonly string[]): Brought {
  const entries = new Set(paths.map((path) => dependencyFolderOf(path) ?? path.replace(/\/$/, '')));
  return Object.fromEntries([...entries].map((path) => [path, stampOf(join(root, path))]));
}

/**
 * Call before the set-up hook, and the result after it, for what that put there for the jobs' use: ignored files, dependencies, links
 * that lead out, and copies from the checkout. Any other file that it makes is work.
 */
export async function watchArrivals(checkout: Git, worktree: Git): Promise<() => Promise<Brought>> {
  const root = worktree.directory;
  const present = async (): Promise<string[]> => {
    const status = await readStatus(worktree, { ignored: true });
    const { files, rebuildable } = await sortIgnored(worktree, status);
    const visible = status.untracked.filter(
      (path) => dependencyFolderOf(path) || leadsOut(root, path) || isCopy(checkout.directory, root, path),
    );
    return [...files, ...rebuildable.filter(dependencyFolderOf), ...visible];
  };
  const before = new Set(await present());
  return async () =>
    stampBrought(
      root,
      (await present()).filter((path) => !before.has(path)),
    );
}

/**
 * What the manifest names, and those of the new paths that a step brought in: a link into the checkout, or a copy
 * of a file that is ignored there. With no manifest, any namesake of such a file is taken for a copy.
 */
export async function allBrought(files: RunFiles, added: readonly string[]): Promise<Brought> {
  const { checkout, worktree, manifest } = files;
  const isNoted = coveredBy(Object.keys(manifest.brought ?? {}));
  const others = [...new Set(added)].filter((path) => !isNoted(path) && !path.endsWith('/'));
  const root = worktree?.directory;
  const links = others.filter((path) => {
    const target = root && leadsOut(root, path);
    return target && within(checkout.directory, target) !== undefined;
  });
  const isSame = (path: string): boolean => root !== undefined && isCopy(checkout.directory, root, path);
  const namesakes = others.filter((path) =>
    manifest.brought ? isSame(path) : stampOf(join(checkout.directory, path), { bytes: 0 }) !== '',
  );
  const copies = await checkout.ignoredAmong(namesakes);
  if (!manifest.brought && namesakes.length > 0) {
    // The checkout may have stopped ignoring a file since it was copied.
    const isUntracked = coveredBy((await readStatus(checkout)).untracked);
    copies.push(...namesakes.filter((path) => isUntracked(path) && isSame(path)));
  }
  return {
    ...Object.fromEntries(copies.map((path) => [path, UNKNOWN])),
    ...(root && stampBrought(root, [...links, ...copies.filter(isSame)])),
    ...manifest.brought,
  };
}

/** Those that hold something which the run wrote. */
export function alteredAmong(root: string, brought: Brought): string[] {
  return Object.entries(brought)
    .filter(([path, stamp]) => !dependencyFolderOf(path) && !hasStamp(join(root, path), stamp))
    .map(([path]) => path)
    .filter((path) => !hasStamp(join(root, path), ''));
}

/** The target of a link, if it lies outside the worktree. */
function leadsOut(root: string, path: string): string | undefined {
  const [, link] = /^link:(.*)/s.exec(stampOf(join(root, path), { bytes: 0 })) ?? [];
  const target = link && resolve(root, dirname(path), link);
  return target && within(root, target) === undefined ? target : undefined;
}

function isCopy(checkout: string, worktree: string, path: string): boolean {
  const [theirs, ours] = [join(checkout, path), join(worktree, path)];
  try {
    const [one, other] = [lstatSync(theirs), lstatSync(ours)];
    return (
      one.isFile() &&
      other.isFile() &&
      one.size === other.size &&
      readFileSync(theirs).equals(readFileSync(ours))
    );
  } catch {
    // What cannot be read is not known to be a copy.
    return false;
  }
}
