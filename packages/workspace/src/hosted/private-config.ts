import { PRIVATE_FILE } from '@terminator-kit/core';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Git, settingsOf } from '../git.ts';

type Entry = [key: string, value: string | undefined];

/** An address that starts with `NAME::` makes git run `git remote-NAME`, for which an alias will do. */
const REFUSALS = {
  uncommitted:
    'This workspace holds uncommitted files, so it cannot push. Commit them, or run with --committed.',
  'no-origin': 'This workspace cannot push: the repository that it was made from has no origin.',
};
const NETWORK_ADDRESSES = ['https://', 'ssh://', 'git@'];

export const refusingAddress = (cause: keyof typeof REFUSALS): string => `${cause}::`;
const refuse = (message: string): string => `echo 'error: ${message}' >&2; exit 1`;

/** The user's global git settings as they apply in `checkout`, with what they include, as the text of one file. */
export async function readGlobalConfig(checkout: string, env: NodeJS.ProcessEnv): Promise<string> {
  const git = new Git(checkout, { env: settingsOf(env) });
  // A host without git can still run workflows.
  const listing = await git.ask('config', '--list', '--show-scope', '-z').catch(() => undefined);
  const entries = [...(listing ?? '').matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g)]
    .filter(([, scope, key = '']) => scope === 'global' && !/^include(if)?\./.test(key))
    .map(([, , key = '', value]): Entry => [key, value]);
  const aliases = Object.entries(REFUSALS).map(([name, text]): Entry => [
    `alias.remote-${name}`,
    `!${refuse(text)} #`,
  ]);
  return format([...entries, ...aliases]);
}

/** Makes every push fail that goes to a server, and any from a repository in the folder of `configFile`. */
export function refusePushes(configFile: string): void {
  const key = `url.${refusingAddress('uncommitted')}.pushInsteadOf`;
  writeFileSync(join(dirname(configFile), 'no-pushes'), format([[key, '']]));
  // The longest match wins, which would be one of the user's own.
  const others = readFileSync(configFile, 'utf8').replace(/^\s*pushinsteadof\s*=.*$/gim, '');
  writeFileSync(configFile, others, PRIVATE_FILE);
  const entries = NETWORK_ADDRESSES.map((prefix): Entry => [key, prefix]);
  appendFileSync(configFile, `\n${format([...entries, ['includeIf.gitdir:./.path', 'no-pushes']])}`);
}

/** For a remote that a step gives a push address, which git does not rewrite. */
export function addRefusingHook(checkout: string): void {
  const hooks = join(checkout, '.git', 'hooks');
  mkdirSync(hooks, { recursive: true });
  writeFileSync(join(hooks, 'pre-push'), `#!/bin/sh\n${refuse(REFUSALS.uncommitted)}\n`, { mode: 0o755 });
}

export function addSettings(checkout: string, settings: Record<string, string | undefined>): void {
  const entries = Object.entries(settings).filter(([, value]) => value !== undefined);
  appendFileSync(join(checkout, '.git', 'config'), format(entries));
}

function format(entries: Entry[]): string {
  const quote = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  return entries
    .map(([key, value]) => {
      const [, section, subsection, name] = /^([^.]*)(?:\.(.*))?\.([^.]*)$/.exec(key) ?? [];
      const heading = subsection === undefined ? section : `${section} ${quote(subsection)}`;
      return `[${heading}]\n\t${name}${value === undefined ? '' : ` = ${quote(value)}`}\n`;
    })
    .join('');
}
