import type { RunRecord, WorkflowRegistryService } from '@terminator-kit/run-registry';
import { join } from 'node:path';
import { locate } from '../checkout/repository.ts';
import { Git } from '../git.ts';
import { coveredBy, listSome, pathsWithin } from '../paths.ts';
import { checkoutOf, worktreeOf } from '../worktree/locate.ts';
import { readManifest } from './manifest.ts';
import { changedAt, changedSince, readTreeState, type TreeState } from './tree-state.ts';
import { timeOfDeath } from './witness.ts';

/** A sentence on how the tree differs from the one that the run left, if it does. `exempt` files may differ. */
export async function changesSinceRun(
  registry: WorkflowRegistryService,
  record: RunRecord,
  exempt: readonly string[],
): Promise<string | undefined> {
  const directory = registry.runDirectoryFor(record);
  const { seen, ended } = readManifest(directory);
  const place = record.worktreeBranch ? worktreeOf(record) : checkoutOf(record);
  const location = seen && place && (await locate(place.directory));
  if (!seen || !location) return undefined;
  const git = new Git(location.root);
  const now = await readTreeState(git);
  // What a killed run did after its last look is told from what others did by the time.
  const diedAt = ended ? -Infinity : timeOfDeath(directory);
  const isLater = (path: string): boolean => diedAt !== undefined && changedAt(path) > diedAt;

  const found: string[] = [];
  if (now.head !== seen.head || now.branch !== seen.branch) {
    const isOthers = diedAt === undefined ? !record.worktreeBranch : isLater(await git.pathOf('logs/HEAD'));
    if (isOthers) found.push(`HEAD has moved from ${describeHead(seen)} to ${describeHead(now)}`);
  }
  const isExempt = coveredBy(pathsWithin(git.directory, [...exempt, registry.home]));
  // The old commit may have been collected since.
  const isComparable = !seen.head || seen.head === now.head || (await git.commitOf(seen.head));
  const files = (isComparable ? await changedSince(git, seen, now) : []).filter(
    (path) => !isExempt(path) && isLater(join(git.directory, path)),
  );
  if (files.length > 0) found.push(`${listSome(files)} ${files.length === 1 ? 'has' : 'have'} changed`);
  return found.length > 0 ? `In ${git.directory}, ${found.join(', and ')}` : undefined;
}

function describeHead({ head, branch }: TreeState): string {
  return [branch, head && `(${head.slice(0, 8)})`].filter(Boolean).join(' ');
}
