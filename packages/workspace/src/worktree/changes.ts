import type { RunRecord, WorkflowRegistryService } from '@terminator-kit/run-registry';
import { listSome } from '../paths.ts';
import { nestedWork } from './nested.ts';
import { RunFiles } from './run-files.ts';
import { strandedCommits } from './stranded.ts';
import { type Survey, survey, treeOfWork } from './survey.ts';

/** `patch` is what `git apply` takes whole; `review` is for a person, through their own diff tool. */
const FORMS = { stat: ['--stat'], patch: ['--binary', '--no-ext-diff'], review: [] };

interface Shown {
  succeeded: boolean;
  /** Work that the diff cannot hold, a phrase each. */
  leftOut: string[];
}

export interface ChangedFile {
  path: string;
  status: 'added' | 'modified' | 'deleted' | 'ignored';
}

/** Has git show everything that the run has changed, committed or not. Its worktree and index stay as they are. */
export async function showChanges(
  registry: WorkflowRegistryService,
  record: RunRecord,
  form: keyof typeof FORMS,
): Promise<Shown> {
  const files = await RunFiles.require(record, registry.runDirectoryFor(record));
  const git = files.worktree ?? files.checkout;
  const found = await survey(files);
  const leftOut = await workBesideTree(files, found);
  const tree = await treeOfWork(files, found);
  return {
    succeeded: await git.show('diff', '--no-relative', ...FORMS[form], found.base, tree, '--'),
    leftOut: leftOut.map((work) => `${work} (in ${git.directory})`),
  };
}

export async function changedFiles(
  registry: WorkflowRegistryService,
  record: RunRecord,
): Promise<ChangedFile[]> {
  const files = await RunFiles.find(record, registry.runDirectoryFor(record));
  if (!files || !(await files.findTip())) return [];
  const found = await survey(files);
  const tree = await treeOfWork(files, found);
  const fields = await files.checkout.list('diff-tree', '-r', '--name-status', '-z', found.base, tree);
  const changed = fields.flatMap((letter, index): ChangedFile[] => {
    const status = letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'modified';
    return index % 2 === 0 ? [{ path: fields[index + 1] as string, status }] : [];
  });
  return [...changed, ...found.ignored.map((path) => ({ path, status: 'ignored' as const }))];
}

/** What the run made that a commit of its worktree would not carry, a phrase each. */
export async function workBesideTree(
  files: RunFiles,
  { base, tip, ignored, altered }: Survey,
): Promise<string[]> {
  const { worktree } = files;
  if (!worktree) return [];
  return [
    ...(await nestedWork(worktree, base)),
    ...(ignored.length > 0 ? [`the run made files that git ignores: ${listSome(ignored)}`] : []),
    ...(altered.length > 0 ? [`the run changed what was brought in: ${listSome(altered)}`] : []),
    ...(await strandedCommits(files, tip)).map((place) => `the run left commits on ${place}`),
  ];
}
