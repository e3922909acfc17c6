import { AutomationError } from '@terminator-kit/core';
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { relative, sep } from 'node:path';
import { Git } from '../git.ts';
import { within } from '../paths.ts';
import { requireLocation } from './repository.ts';

/** What is run in a copy of the checkout, and names the original, tests the original whatever the copy holds. */
export async function refuseCheckoutPaths(directory: string, texts: Record<string, string>): Promise<void> {
  const { root, repository } = await requireLocation(directory);
  const spellings = [root, repository].flatMap((path) => {
    const fromHome = within(homedir(), path);
    return fromHome ? [path, `~/${fromHome}`, `$HOME/${fromHome}`] : [path];
  });
  for (const [what, text] of Object.entries(texts)) {
    const named = spellings.find((path) => namesPath(text, path));
    if (named === undefined) continue;
    throw new AutomationError(
      'InvalidArgument',
      `A path in ${what} leads into ${named}, so those files would be run in place of the version under test`,
      { hint: 'Write the path relative to the current folder.' },
    );
  }
}

function namesPath(text: string, path: string): boolean {
  const parts = text.split(path);
  return parts.some((after, at) => at > 0 && !/[\w.}-]$/.test(parts[at - 1] ?? '') && !/^[\w.-]/.test(after));
}

/** The way from `directory` to a file, if a commit of the checkout around that folder could hold it. */
export async function committablePath(directory: string, file: string): Promise<string | undefined> {
  const { root } = await requireLocation(directory);
  const real = realpathSync.native(file);
  if (within(root, real) === undefined) return undefined;
  return relative(realpathSync.native(directory), real).replaceAll(sep, '/');
}

export async function isIgnored(directory: string, path: string): Promise<boolean> {
  return new Git(directory).succeeds('check-ignore', '--quiet', '--', `./${path}`);
}
