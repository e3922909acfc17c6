import { AutomationError } from '@terminator-kit/core';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Git } from '../git.ts';
import type { Lender } from './source.ts';

/** What is checked out. `ref` is a full name, or empty for a bare commit. */
export interface Target {
  commit: string;
  ref: string;
}

export interface Extent {
  /** How many commits deep. 0 is every branch and tag, whole. */
  depth: number;
  tags: boolean;
  /** A later step fetches more of the history from origin, with a git that does not run `beforeDeepening`. */
  isDeepened?: boolean;
}

const HEADS = 'refs/heads/';
const TAGS = 'refs/tags/';
const ORIGIN = 'refs/remotes/origin/';

/** In a checkout's git folder: the commits that leave its `shallow` before it is deepened, and those that enter. */
const [UNPUSHED_EDGE, PUSHED_EDGE] = ['workflow-mcp-unpushed', 'workflow-mcp-pushed'];

const isCommitId = (name: string): boolean => /^([\da-f]{40}|[\da-f]{64})$/i.test(name);
const fullNames = (name: string): string[] =>
  name.startsWith('refs/') ? [name] : [HEADS + name, TAGS + name];

export function branchOf(ref: string): string | undefined {
  return ref.startsWith(HEADS) ? ref.slice(HEADS.length) : undefined;
}

/** Where a clone keeps a ref of its origin. */
export function trackingName(ref: string): string {
  return ref.replace(/^refs\/heads\//, ORIGIN).replace(/^refs\/pull\//, 'refs/remotes/pull/');
}

/** The refs that a server would have once the user had pushed: theirs, and origin's where theirs lack or lag. */
async function publishedRefs({ git }: Lender): Promise<Map<string, string>> {
  const format = '--format=%(refname) %(objectname) %(upstream:trackshort)';
  const rows = (await git.run('for-each-ref', format, HEADS, ORIGIN, TAGS))
    .split('\n')
    .map((row) => row.split(' '));
  const refs = new Map<string, string>();
  for (const [name = '', id = ''] of rows)
    if (name.startsWith(ORIGIN) && name !== `${ORIGIN}HEAD`) refs.set(HEADS + name.slice(ORIGIN.length), id);
  for (const [name = '', id = '', standing] of rows)
    if (id && !name.startsWith(ORIGIN) && !(standing === '<' && refs.has(name))) refs.set(name, id);
  return refs;
}

export async function findLocally(lender: Lender, name: string): Promise<Target | undefined> {
  const refs = isCommitId(name) ? undefined : await publishedRefs(lender);
  const ref = refs ? fullNames(name).find((full) => refs.has(full)) : '';
  const commit = ref === undefined ? undefined : await lender.git.commitOf(refs?.get(ref) ?? name);
  return commit === undefined ? undefined : { commit, ref: ref ?? '' };
}

/** Whether a branch that changes are measured against, other than the target's own, has the commit too. */
export async function isInBaseBranch({ git }: Lender, { commit, ref }: Target, base = ''): Promise<boolean> {
  if (ref === '' || ref.startsWith(TAGS)) return false;
  const named = base || (await git.ask('symbolic-ref', '--quiet', `${ORIGIN}HEAD`))?.slice(ORIGIN.length);
  const names = named ? [named] : ['main', 'master'];
  if (names.includes(branchOf(ref) ?? '')) return false;
  const patterns = names.flatMap((name) => [HEADS + name, ORIGIN + name]);
  return (await git.run('for-each-ref', '--contains', commit, ...patterns)) !== '';
}

/** Gives the checkout the refs and the depth that a fetch would, over objects that stay where they are. */
export async function borrowHistory(git: Git, lender: Lender, target: Target, extent: Extent): Promise<void> {
  const { depth, tags } = extent;
  const { commit } = target;
  const { edge, inside } = await walk(lender, commit, depth);
  const onOrigin = await edgeOnOrigin(lender, edge, inside);
  const ends = extent.isDeepened ? onOrigin : edge;
  const list = (name: string, commits: string[]): void => {
    const file = join(git.directory, '.git', name);
    if (commits.length > 0) writeFileSync(file, `${[...new Set(commits)].join('\n')}\n`);
    else rmSync(file, { force: true });
  };
  list('shallow', [...lender.shallow, ...ends]);
  list(
    UNPUSHED_EDGE,
    ends.filter((id) => !onOrigin.includes(id) && !lender.shallow.includes(id)),
  );
  list(
    PUSHED_EDGE,
    onOrigin.filter((id) => !ends.includes(id)),
  );

  const refs = depth === 0 ? await publishedRefs(lender) : new Map<string, string>();
  if (depth > 0 && (tags || target.ref.startsWith(TAGS))) {
    const listing = await lender.git.run(
      'for-each-ref',
      '--format=%(refname) %(objectname) %(*objectname)',
      TAGS,
    );
    for (const [name = '', id = '', peeled] of listing.split('\n').map((row) => row.split(' ')))
      if ((tags || name === target.ref) && inside.has(peeled || id)) refs.set(name, id);
  }
  const updates = [...refs].map(([name, id]) => `update ${trackingName(name)} ${id}\n`);
  if (updates.length > 0) await git.given(updates.join('')).run('update-ref', '--stdin');
}

/** Origin cannot deepen from a commit that it lacks, and says nothing of it. So the edge moves past unpushed ones. */
async function edgeOnOrigin({ git, origin }: Lender, edge: string[], inside: Set<string>): Promise<string[]> {
  if (!origin || edge.length === 0) return edge;
  const rows = (await git.run('rev-list', '--boundary', ...edge, '--not', '--remotes=origin')).split('\n');
  const beyond = rows.flatMap((row) => (row.startsWith('-') ? row.slice(1) : []));
  if (beyond.length === 0) return edge;
  return [...edge.filter((id) => !rows.includes(id)), ...beyond.filter((id) => !inside.has(id))];
}

/** Lines of sh for a stand-in to run before the real `git`, which move the edge once a command asks for more history. */
export function beforeDeepening(git: string): string {
  return `case " $* " in *" --depth=1 "* | *" --depth 1 "*) ;;
*" --unshallow "* | *" --deepen"* | *" --shallow-since"* | *" fetch "*--depth* | *" pull "*--depth*) (
  last=; for word; do [ "$last" = -C ] && cd "$word"; last=$word; done
  cd "$(${git} rev-parse --absolute-git-dir)" && [ -f ${UNPUSHED_EDGE} ] && [ -f shallow ] || exit
  { grep -vxFf ${UNPUSHED_EDGE} shallow; cat ${PUSHED_EDGE}; } | sort -u > shallow.moved
  mv shallow.moved shallow && rm -f ${UNPUSHED_EDGE} ${PUSHED_EDGE}
) 2>/dev/null;; esac`;
}

/** The commits within `depth` of one, and the last of them. */
async function walk(
  { git }: Lender,
  commit: string,
  depth: number,
): Promise<{ edge: string[]; inside: Set<string> }> {
  const inside = new Set([commit]);
  let edge = depth === 0 ? [] : [commit];
  if (depth <= 1) return { edge, inside };
  const rows = (await git.run('rev-list', '--parents', commit)).split('\n').map((row) => row.split(' '));
  const parents = new Map(rows.map(([id = '', ...rest]) => [id, rest]));
  for (let level = 1; level < depth && edge.length > 0; level++) {
    edge = [...new Set(edge.flatMap((id) => parents.get(id) ?? []))].filter((id) => !inside.has(id));
    for (const id of edge) inside.add(id);
  }
  return { edge, inside };
}

/** Fetches a branch, a tag or a commit from origin. An empty name is its default branch. */
export async function fetchHistory(git: Git, name: string, { depth, tags }: Extent): Promise<Target> {
  const ref = isCommitId(name) ? '' : await findOnServer(git, name);
  const wanted = ref ? `+${ref}:${trackingName(ref)}` : name;
  const fetch = ['fetch', '--quiet', '--no-recurse-submodules', ...(tags ? [] : ['--no-tags'])];
  if (depth === 0) await git.run(...fetch, 'origin', `+${HEADS}*:${ORIGIN}*`, `+${TAGS}*:${TAGS}*`, wanted);
  // A plain file server cannot give a shallow copy.
  else if (!(await git.succeeds(...fetch, `--depth=${depth}`, 'origin', wanted)))
    await git.run(...fetch, 'origin', wanted);
  return {
    ref,
    commit: await git.run('rev-parse', '--verify', `${ref ? trackingName(ref) : name}^{commit}`),
  };
}

async function findOnServer(git: Git, name: string): Promise<string> {
  const names = name === '' ? ['HEAD'] : fullNames(name);
  const listing = await git.run('ls-remote', '--symref', '--', 'origin', ...names);
  const listed = listing.split('\n').map((row) => row.split('\t')[1]);
  const ref =
    name === '' ? /^ref: (\S+)\tHEAD$/m.exec(listing)?.[1] : names.find((full) => listed.includes(full));
  if (ref !== undefined) return ref;
  throw new AutomationError(
    'NotFound',
    name ? `There is no branch or tag "${name}"` : 'The repository is empty',
  );
}
