import type { RunFiles } from './run-files.ts';

const LEAVING = /^checkout: moving from (\S+) to /;
const COMMITTING = /^(commit|cherry-pick|revert|am|merge|rebase)\b/;

/** The user's own branches, as arguments of `rev-list`. */
export const USERS_BRANCHES = ['--exclude=worktree/*', '--exclude=worktree-*', '--branches'];

/** The branches, or bare commits, on which the run left work that its tip lacks and no other branch has taken. */
export async function strandedCommits(
  { worktree, checkout, branch }: RunFiles,
  tip: string,
): Promise<string[]> {
  if (!worktree) return [];
  const log =
    (await worktree.ask('log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', 'HEAD', '--')) ??
    '';
  const moves = log
    .split('\n')
    .map((line) => ({ commit: line.split(' ', 1)[0], what: line.slice(line.indexOf(' ') + 1) }));
  const made = new Set(moves.filter(({ what }) => COMMITTING.test(what)).map(({ commit }) => commit));
  const places = new Map([[branch, await checkout.commitOf(`refs/heads/${branch}`)]]);
  for (const [index, { what }] of moves.entries()) {
    const [, name] = LEAVING.exec(what) ?? [];
    // The newest move is first.
    const left = moves[index + 1]?.commit;
    if (!name || !left || !made.has(left) || name === branch) continue;
    if (name === left) places.set(left.slice(0, 12), left);
    else if (!places.has(name)) places.set(name, await checkout.commitOf(`refs/heads/${name}`));
  }
  const stranded: string[] = [];
  for (const [name, commit] of places) {
    if (!commit || commit === tip) continue;
    const holders = [tip, 'HEAD', `--exclude=${name}`, ...USERS_BRANCHES];
    if (await checkout.run('rev-list', '-1', commit, '--not', ...holders, '--')) stranded.push(name);
  }
  return stranded;
}
