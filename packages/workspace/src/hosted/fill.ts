import { AutomationError, namesIn, readJson, writeAtomically } from '@terminator-kit/core';
import { cpSync, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { Git, settingsOf } from '../git.ts';
import {
  borrowHistory,
  branchOf,
  type Extent,
  fetchHistory,
  findLocally,
  isInBaseBranch,
  type Target,
  trackingName,
} from './history.ts';
import { removeTree } from './job-folders.ts';
import { addRefusingHook, addSettings, refusingAddress } from './private-config.ts';
import type { Edits, Source } from './source.ts';

export interface CheckoutOptions extends Extent {
  /** `present` takes those that the source has checked out, at any depth. */
  submodules: 'none' | 'direct' | 'recursive' | 'present';
  sparse?: { patterns: string[]; cone: boolean };
  lfs: boolean;
  /** Removes what git does not track from an earlier checkout in the folder. */
  clean: boolean;
}

export interface FillRequest extends CheckoutOptions {
  from: { source: Source } | { url: string; token?: string };
  /** A name to look up, or the source's own commit under the ref that the event gives it. */
  revision: string | Target;
  /** Takes the source's uncommitted files too. */
  withEdits?: boolean;
  /** The branch that a pull request is for. */
  base?: string;
  /** Changes only the files that the source has changed since the folder was filled. */
  isUpdate?: boolean;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

export interface Filled extends Target {
  /** Identifies the uncommitted files, if it was given any. */
  edits?: string;
}

/** What a checkout was last filled with. */
interface Note {
  origin: string;
  head: string;
  tree: string;
}

const notePath = (folder: string): string => join(folder, '.git', 'workflow-mcp.json');
const EDITS_MESSAGE = 'chore: add the uncommitted files';

const originOf = ({ lender, root }: Source): string => lender?.origin ?? root;

/** Whether filling the folder again would go on from what is there, rather than empty it. */
export function isFilledFrom(folder: string, source: Source): boolean {
  return readJson<Note>(notePath(folder))?.origin === originOf(source);
}

/** Makes `folder` a repository of its own, as actions/checkout would. */
export async function fillCheckout(folder: string, request: FillRequest): Promise<Filled> {
  const { from, isUpdate } = request;
  const source = 'source' in from ? from.source : undefined;
  const origin = 'url' in from ? from.url : originOf(from.source);
  const git = gitIn(folder, request);
  const found =
    statSync(folder, { throwIfNoEntry: false })?.isDirectory() && readJson<Note>(notePath(folder));
  const earlier = found && found.origin === origin ? found : undefined;
  if (!earlier) await create(git, origin, source);
  else if (request.clean && !isUpdate) await git.run('clean', '-ffdxq');
  // What a step has committed or switched to stays.
  const keepsHead = isUpdate && earlier && earlier.head !== (await git.commitOf('HEAD'));
  if (earlier) await git.attempt('replace', '--delete', earlier.head);

  const target = await obtain(git, request, source);
  const edits = request.withEdits ? await source?.editsOver(target.commit) : undefined;
  const head = edits ? await commitEdits(git, target, edits, request, source) : target.commit;
  if (head === '') throw new AutomationError('NotFound', `${source?.root} has no commit to check out`);
  if (!keepsHead) await pointAt(git, { ...target, commit: head });
  const tree = edits?.tree ?? (await git.run('rev-parse', `${head}^{tree}`));
  if (!isUpdate) await narrow(git, request, earlier !== undefined);
  await git.run('read-tree', '--reset', '-u', ...(isUpdate && earlier ? [earlier.tree] : []), tree);
  // Git leaves a file alone that an earlier checkout wrote as a pointer.
  if (request.lfs && earlier && !isUpdate) await git.run('lfs', 'pull');
  writeAtomically(notePath(folder), JSON.stringify({ origin, head, tree } satisfies Note));

  const nested = request.submodules === 'none' ? [] : await fillSubmodules(git, request, source);
  const ids = [edits?.tree, ...nested].filter(Boolean);
  if (ids.length > 0) {
    addRefusingHook(folder);
    await git.run('config', 'remote.origin.pushurl', refusingAddress('uncommitted'));
  }
  return { ref: target.ref, commit: head, edits: ids.join('+') || undefined };
}

function gitIn(folder: string, { from, env, lfs, signal }: FillRequest): Git {
  const settings = [
    // The user's hooks are for their own checkouts.
    ['core.hooksPath', devNull],
    ['checkout.workers', '0'],
  ];
  if ('url' in from && from.token) {
    const credentials = Buffer.from(`x-access-token:${from.token}`).toString('base64');
    settings.push([`http.${from.url}.extraHeader`, `Authorization: basic ${credentials}`]);
  }
  const taken = Number(env.GIT_CONFIG_COUNT ?? 0);
  const variables = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${taken + index}`, key],
    [`GIT_CONFIG_VALUE_${taken + index}`, value],
  ]);
  return new Git(folder, { signal, env: settingsOf(env) }).with({
    ...(Object.fromEntries(variables) as NodeJS.ProcessEnv),
    GIT_CONFIG_COUNT: String(taken + settings.length),
    GIT_LFS_SKIP_SMUDGE: lfs ? '0' : '1',
  });
}

/** Empties the folder, and makes a repository in it that reads the source's objects. */
async function create(git: Git, origin: string, source: Source | undefined): Promise<void> {
  const folder = git.directory;
  const lender = source?.lender;
  if (statSync(folder, { throwIfNoEntry: false })?.isFile()) await removeTree(folder);
  for (const name of namesIn(folder)) await removeTree(join(folder, name));
  mkdirSync(folder, { recursive: true });
  await git.run('init', '--quiet', '--template=', `--object-format=${lender?.objectFormat ?? 'sha1'}`);
  // Steps install hooks and add to `info/exclude` without making the folders.
  for (const name of ['hooks', 'info']) mkdirSync(join(folder, '.git', name), { recursive: true });
  if (lender) writeFileSync(join(folder, '.git', 'objects', 'info', 'alternates'), `${lender.objects}\n`);
  addSettings(folder, {
    'gc.auto': '0',
    'core.autocrlf': process.platform === 'win32' ? undefined : 'false',
    'remote.origin.url': origin,
    'remote.origin.fetch': '+refs/heads/*:refs/remotes/origin/*',
    'remote.origin.pushurl': source && !lender?.origin ? refusingAddress('no-origin') : undefined,
    'remote.origin.promisor': lender?.isPartial ? 'true' : undefined,
  });
}

async function obtain(git: Git, request: FillRequest, source: Source | undefined): Promise<Target> {
  const { revision } = request;
  const lender = source?.lender;
  if (typeof revision !== 'string' && !(lender && revision.commit)) return { ...revision, commit: '' };
  const target = typeof revision === 'string' ? lender && (await findLocally(lender, revision)) : revision;
  if (!lender || !target) return fetchHistory(git, revision as string, request);
  await borrowHistory(git, lender, target, request);
  return target;
}

/**
 * GitHub's tree is clean, and steps check that it still is. So the edits stand in for the commit's own files, and
 * it keeps its id. That would hide them from a comparison with a base that has it too: there they go on top.
 */
async function commitEdits(
  git: Git,
  target: Target,
  { tree, objects }: Edits,
  { base }: FillRequest,
  source: Source | undefined,
): Promise<string> {
  cpSync(objects, join(git.directory, '.git', 'objects'), { recursive: true, force: false });
  const { commit } = target;
  if (!source?.lender || commit === '' || (await isInBaseBranch(source.lender, target, base))) {
    const parents = commit === '' ? [] : ['-p', commit];
    return (await git.withIdentity()).run(
      'commit-tree',
      '--no-gpg-sign',
      '-m',
      EDITS_MESSAGE,
      ...parents,
      tree,
    );
  }
  const text = (await git.attempt('cat-file', 'commit', commit)).stdout.replace(/^tree \w+/, `tree ${tree}`);
  const standIn = await git.given(text).run('hash-object', '-t', 'commit', '-w', '--literally', '--stdin');
  await git.run('update-ref', `refs/replace/${commit}`, standIn);
  return commit;
}

async function pointAt(git: Git, { commit, ref }: Target): Promise<void> {
  const branch = branchOf(ref);
  // An annotated tag stays one.
  const isThere = branch === undefined && (ref === '' || (await git.commitOf(trackingName(ref))) === commit);
  const names =
    branch === undefined ? ['HEAD', ...(isThere ? [] : [trackingName(ref)])] : [ref, trackingName(ref)];
  await git
    .given(names.map((name) => `update ${name} ${commit}\n`).join(''))
    .run('update-ref', '--no-deref', '--stdin');
  if (branch === undefined) return;
  await git.run('symbolic-ref', 'HEAD', ref);
  await git.run('branch', '--quiet', `--set-upstream-to=${trackingName(ref)}`);
}

/** Settles which files are written, and whether large ones are whole. */
async function narrow(git: Git, { sparse, lfs, from }: FillRequest, isReused: boolean): Promise<void> {
  if (lfs) {
    await git.run('lfs', 'install', '--local', '--skip-repo');
    const objects = 'source' in from ? from.source.lender?.objects : undefined;
    const store = objects && join(dirname(objects), 'lfs');
    if (store && existsSync(store)) await git.run('config', 'lfs.storage', store);
  }
  if (sparse) {
    await git
      .given(sparse.patterns.join('\n'))
      .run('sparse-checkout', 'set', sparse.cone ? '--cone' : '--no-cone', '--stdin');
  } else if (isReused) await git.run('sparse-checkout', 'disable');
}

/** Those that the user has checked out are borrowed too, and the others fetched. Gives the ids of their edits. */
async function fillSubmodules(git: Git, request: FillRequest, source: Source | undefined): Promise<string[]> {
  const { submodules, depth } = request;
  const ids: string[] = [];
  for (const entry of await git.list('ls-files', '--stage', '-t', '-z')) {
    const [, commit, path] = /^H 160000 (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    if (!commit || !path) continue;
    const nested = await source?.submodule(path);
    if (!nested && submodules === 'present') continue;
    if (!nested || !(await nested.lender?.git.commitOf(commit))) {
      const flags = [
        ...(depth > 0 ? [`--depth=${depth}`] : []),
        ...(submodules === 'recursive' ? ['--recursive'] : []),
      ];
      await git.run(
        'submodule',
        '--quiet',
        'update',
        '--init',
        '--force',
        ...flags,
        '--',
        `:(literal)${path}`,
      );
      continue;
    }
    await git.run('submodule', '--quiet', 'init', '--', `:(literal)${path}`);
    const { edits } = await fillCheckout(join(git.directory, path), {
      ...request,
      from: { source: nested },
      revision: { commit, ref: '' },
      sparse: undefined,
      submodules: submodules === 'direct' ? 'none' : submodules,
    });
    if (edits) ids.push(edits);
  }
  return ids;
}
