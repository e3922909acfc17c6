import type { RunRecord, WorkflowRegistryService } from '@terminator-kit/run-registry';
import type { Git } from '../git.ts';
import { type FailedRetest, readManifest } from '../manifest/manifest.ts';
import { RunFiles } from '../worktree/run-files.ts';
import { USERS_BRANCHES } from '../worktree/stranded.ts';
import { survey, treeOfWork } from '../worktree/survey.ts';

export type Landing = 'merged' | 'unmerged' | 'conflict' | 'empty';

/** How a run's work stands to the checkout that launched it. Nothing, if it has none to look at. */
export async function landingOf(
  registry: WorkflowRegistryService,
  record: RunRecord,
): Promise<Landing | undefined> {
  const files = await RunFiles.find(record, registry.runDirectoryFor(record));
  if (!files || !(await files.findTip())) return undefined;
  const found = await survey(files);
  const { base, tip, work, smuggled, ignored } = found;
  if (work.length === 0 && tip === base) return ignored.length > 0 ? 'unmerged' : 'empty';
  if (work.length === 0 && (await isMerged(files, tip))) return 'merged';
  const { checkout } = files;
  if (await checkout.holds(tip, 'HEAD')) return 'unmerged';
  const isCommitted = work.length === 0 && smuggled.length === 0;
  const commit = isCommitted ? tip : await checkout.draft(await treeOfWork(files, found), tip, 'Preview');
  return (await previewMerge(checkout, 'HEAD', commit)).conflicts.length > 0 ? 'conflict' : 'unmerged';
}

/** The last merge's retest, if it failed and nothing has happened since that would clear that. */
export function failedRetestOf(runDirectory: string): FailedRetest | undefined {
  return readManifest(runDirectory).retest;
}

/** Whether a branch of the user's holds the commit, or the one that it was squashed into. */
export async function isMerged({ checkout, manifest: { landed } }: RunFiles, tip: string): Promise<boolean> {
  for (const commit of [tip, ...(landed?.tip === tip ? [landed.commit] : [])])
    if ((await checkout.ask('rev-list', '-1', commit, '--not', ...USERS_BRANCHES, '--')) === '') return true;
  return false;
}

/** What a merge would give, with no checkout touched. Git before 2.38 cannot tell, and gives neither. */
export async function previewMerge(
  git: Git,
  target: string,
  commit: string,
): Promise<{ tree?: string; conflicts: string[] }> {
  const flags = ['--write-tree', '--name-only', '--no-messages', '-z'];
  const { exitCode, stdout } = await git.attempt('merge-tree', ...flags, target, commit);
  const [tree, ...conflicts] = stdout.split('\0').filter(Boolean);
  if (exitCode === 0) return { tree, conflicts: [] };
  return { conflicts: exitCode === 1 ? conflicts : [] };
}
