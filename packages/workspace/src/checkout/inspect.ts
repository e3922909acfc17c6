import { basename } from 'node:path';
import { Git } from '../git.ts';
import { locate, LOCATING_FLAGS, type Location, locationFrom } from './repository.ts';

/** A folder that steps run in, and what git says about it. Outside a repository the rest is empty. */
export interface Checkout {
  path: string;
  location?: Location;
  sha: string;
  ref: string;
  /** `owner/name`. */
  repository: string;
  /** What `origin` calls its default, else `main` or `master`, else the branch that is checked out. */
  defaultBranch: string;
  /** The commit that the default branch is at. */
  defaultSha: string;
  commit: { parent: string; tree: string; name: string; email: string; timestamp: string; message: string };
}

const DEFAULTS = ['HEAD', 'main', 'master'].map((name) => `refs/remotes/origin/${name}`);
DEFAULTS.push('refs/heads/main', 'refs/heads/master');

export async function inspectCheckout(path: string): Promise<Checkout> {
  const git = new Git(path);
  // A host without git can still run workflows.
  const ask = (...args: string[]): Promise<string> =>
    git.attempt(...args).then(
      // Where there is no working tree, rev-parse fails only after it has named the commit.
      ({ exitCode, stdout }) => (exitCode === 0 || args[0] === 'rev-parse' ? stdout.trim() : ''),
      () => '',
    );
  const [head, remote, known, described] = await Promise.all([
    ask('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD', ...LOCATING_FLAGS, '--'),
    ask('config', '--get', 'remote.origin.url'),
    ask('for-each-ref', '--format=%(refname) %(objectname) %(symref)', ...DEFAULTS),
    ask('log', '-1', '--no-show-signature', '--format=%T%n%P%n%an%n%ae%n%cI%n%B'),
  ]);
  const [sha = '', name = '', ...place] = head.split('\n');
  // A branch with no commit yet has a name all the same.
  const branch = sha ? name.replace(/^HEAD$/, '') : await ask('symbolic-ref', '--quiet', 'HEAD');
  let ref = branch;
  if (sha && !branch) {
    const tags = (await ask('tag', '--points-at', 'HEAD')).split('\n').filter(Boolean);
    const lastMove = await ask('reflog', '-1', '--format=%gs');
    const tag =
      tags.find((name) => lastMove.endsWith(` ${name}`) || lastMove.endsWith(`tags/${name}`)) ?? tags[0];
    ref = tag === undefined ? '' : `refs/tags/${tag}`;
  }
  const named = /([^/:]+\/[^/]+?)(?:\.git)?\/?$/.exec(remote)?.[1];
  const refs = known.split('\n').map((line) => line.split(' '));
  const [found = branch, defaultSha = sha, target = ''] =
    DEFAULTS.map((wanted) => refs.find(([one]) => one === wanted)).find(Boolean) ?? [];
  return {
    path,
    location: sha || !branch ? locationFrom(path, place) : await locate(path),
    sha,
    ref,
    repository: named ?? (sha || branch ? `local/${basename(path)}` : ''),
    defaultBranch: (target || found).replace(/^refs\/(heads|remotes\/origin)\//, ''),
    defaultSha,
    commit: commitFrom(described),
  };
}

function commitFrom(described: string): Checkout['commit'] {
  const [tree = '', parents = '', name = '', email = '', timestamp = '', ...lines] = described.split('\n');
  return { tree, parent: parents.split(' ')[0] ?? '', name, email, timestamp, message: lines.join('\n') };
}

/** The commit that a revision names in the checkout at `path`, if it names one. */
export function commitAt(path: string, revision: string): Promise<string | undefined> {
  return new Git(path).commitOf(revision);
}
