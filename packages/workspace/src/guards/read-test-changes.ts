import { unlessMissing } from '@terminator-kit/core';
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import type { Git } from '../git.ts';
import { changedSince, type TreeState } from '../manifest/tree-state.ts';
import { bearsOnTests, describeTestChanges, type FileChange } from './test-changes.ts';

const MAX_FILES = 300;
const MAX_FILE_LENGTH = 1024 * 1024;
const MAX_NOTICES = 30;

/** What has become of the tests between two looks at a tree, the later of which is how it now stands. */
export async function readTestChanges(git: Git, start: TreeState, now: TreeState): Promise<string[]> {
  const paths = start.head ? (await changedSince(git, start, now)).filter(bearsOnTests) : [];
  const read = async (path: string): Promise<FileChange | undefined> => {
    const stats = unlessMissing(() => lstatSync(join(git.directory, path)));
    if (stats && (!stats.isFile() || stats.size > MAX_FILE_LENGTH)) return undefined;
    const after = stats && readFileSync(join(git.directory, path), 'utf8');
    const old = await git.attempt('cat-file', '--filters', `${start.head}:${path}`);
    // A file that was there at the start, though in no commit, has no earlier text to compare with.
    const unknown = Object.hasOwn(start.files, path) && after === undefined ? '?' : undefined;
    const before = old.exitCode === 0 ? old.stdout : unknown;
    const [one, other] = [before, after].map((text) => text?.replaceAll('\r\n', '\n'));
    return (one?.length ?? 0) > MAX_FILE_LENGTH ? undefined : { path, before: one, after: other };
  };
  const changes = await pMap(paths.slice(0, MAX_FILES), read, { concurrency: 4 });
  const notices = describeTestChanges(changes.filter((change) => change !== undefined));
  return [
    ...notices.slice(0, MAX_NOTICES),
    ...(notices.length > MAX_NOTICES ? [`and ${notices.length - MAX_NOTICES} more`] : []),
    ...(paths.length > MAX_FILES ? [`${paths.length - MAX_FILES} more changed files were not read`] : []),
  ];
}
