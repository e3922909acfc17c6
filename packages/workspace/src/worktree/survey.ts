import { unlessMissing } from '@terminator-kit/core';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readStatus, type Status, uncommitted } from '../checkout/status.ts';
import type { Git } from '../git.ts';
import { coveredBy } from '../paths.ts';
import { allBrought, alteredAmong, type Brought } from './brought.ts';
import { sortIgnored } from './ignored.ts';
import type { RunFiles } from './run-files.ts';

/** Whose each file of a run is. Without a worktree, only its commits are left to tell of. */
export interface Survey {
  base: string;
  tip: string;
  status?: Status;
  /** The run's changes that are not committed. */
  work: string[];
  /** The run's files that git ignores and nothing could make again. */
  ignored: string[];
  /** Whether the jobs installed or built anything. */
  hasBuilt: boolean;
  brought: Brought;
  isBrought(path: string): boolean;
  /** Brought in, and then changed by the run. */
  altered: string[];
  /** Brought in, and then committed by the run. */
  smuggled: string[];
}

export async function survey(files: RunFiles): Promise<Survey> {
  const { worktree, checkout } = files;
  const [base, tip] = await Promise.all([files.base(), files.tip()]);
  const status = worktree && (await readStatus(worktree, { ignored: true }));
  const { files: ignored = [], rebuildable = [] } =
    worktree && status ? await sortIgnored(worktree, status) : {};
  const changed = status ? uncommitted(status) : [];
  const log = [
    'log',
    '--format=',
    '--name-only',
    '-z',
    '--no-renames',
    '--no-show-signature',
    '-m',
    '--diff-filter=A',
  ];
  const committed = base === tip ? [] : [...new Set(await checkout.list(...log, `${base}..${tip}`, '--'))];
  const added = [...committed, ...(status?.untracked ?? []), ...(status?.staged ?? []), ...ignored];
  const brought = await allBrought(files, added);
  const isBrought = coveredBy(Object.keys(brought));
  return {
    base,
    tip,
    status,
    work: changed.filter((path) => !isBrought(path)),
    ignored: ignored.filter((path) => !isBrought(path)),
    hasBuilt: rebuildable.some((path) => !isBrought(path)),
    brought,
    isBrought,
    altered: worktree ? alteredAmong(worktree.directory, brought) : [],
    smuggled: committed.filter(isBrought),
  };
}

/** Makes the index hold the run's work. Unlike `git add`, this reaches outside a sparse checkout. */
export async function stage(
  git: Git,
  { status, isBrought }: Pick<Survey, 'status' | 'isBrought'>,
  included: readonly string[] = [],
): Promise<void> {
  if (!status) return;
  await git.onPaths(status.staged.filter(isBrought), 'reset', '--quiet', 'HEAD');
  const changed = [...status.unstaged, ...status.conflicts, ...status.untracked];
  // A name that is not UTF-8 cannot be given back to git.
  const canBeNamed = !changed.some((path) => path.includes('\uFFFD'));
  if (!canBeNamed) {
    await git.run('add', '--all', '--sparse');
    await git.onPaths(changed.filter(isBrought), 'reset', '--quiet', 'HEAD');
  }
  const paths = [...(canBeNamed ? changed : []), ...included].filter(
    (path) => !isBrought(path) && !path.endsWith('/'),
  );
  if (paths.length > 0)
    await git
      .given(`${paths.join('\0')}\0`)
      .run('update-index', '--add', '--remove', '--replace', '-z', '--stdin');
}

/** A tree of the run's work, committed or not, without what was brought in. No index or file changes. */
export async function treeOfWork({ worktree, checkout }: RunFiles, found: Survey): Promise<string> {
  const { tip, base, work, smuggled } = found;
  if (work.length === 0 && smuggled.length === 0) return checkout.run('rev-parse', `${tip}^{tree}`);
  const scratch = mkdtempSync(join(tmpdir(), 'workflow-mcp-'));
  try {
    const copy = join(scratch, 'index');
    const staging = (worktree ?? checkout).with({ GIT_INDEX_FILE: copy });
    if (worktree) {
      const index = await worktree.pathOf('index');
      // Git judges from the index's own time whether a file may have changed unnoticed.
      unlessMissing(() => cpSync(index, copy, { preserveTimestamps: true }));
      await stage(staging, found);
    } else await staging.run('read-tree', tip);
    await staging.onPaths(smuggled, 'reset', '--quiet', base);
    return await staging.run('write-tree');
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
