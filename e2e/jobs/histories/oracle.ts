import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BROUGHT_IN, type World } from './world.ts';

export const tokensIn = (text: string) => new Set(text.match(/TOKEN-[a-z0-9]*-/g));

function tokensUnder(folder: string) {
  const args = ['-rhoI', '--exclude=.git', 'TOKEN-[a-z0-9]*-', folder];
  return tokensIn(spawnSync('grep', args, { encoding: 'utf8' }).stdout);
}

/** What is wrong, judged by git, the files and the steps' own notes. It reads nothing that the product says. */
export function violations(w: World, mayNotLand: ReadonlySet<string>): string[] {
  const inCheckout = tokensUnder(w.cwd);
  const kept = new Set([
    ...inCheckout,
    ...tokensUnder(join(w.registry, 'worktrees')),
    ...tokensIn(w.git('log', '--all', '-p', '-m')),
  ]);
  const committed = tokensIn(w.git('log', '-p', '-m', '--branches=mai[n]', '--branches=user-*'));
  const landed = [...new Set([...committed, ...inCheckout])].filter((token) => token.startsWith('TOKEN-run'));
  const judged = tokensIn(w.mark('judged'));
  const has = (name: string) => existsSync(join(w.cwd, name));
  return [
    ...[...tokensIn(w.mark('written'))].filter((token) => !kept.has(token)).map((token) => `lost ${token}`),
    ...landed.filter((token) => !judged.has(token)).map((token) => `landed ${token}, which no judge passed`),
    ...landed.filter((token) => mayNotLand.has(token)).map((token) => `landed ${token} from the wrong run`),
    ...(committed.has(BROUGHT_IN) ? ['committed the .env that was brought in'] : []),
    ...(inCheckout.has(BROUGHT_IN) ? [] : ["lost the user's .env"]),
    ...(has('broken') || (has('left.flag') && has('right.flag'))
      ? ['left a checkout that fails the judge']
      : []),
    ...(has('.git/MERGE_HEAD') ? ['left the checkout in mid-merge'] : []),
  ];
}
