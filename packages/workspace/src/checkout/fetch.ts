import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Git } from '../git.ts';

const FETCH_MS = 10 * 60_000;

interface FetchRequest {
  /** A repository's address, or any folder in a checkout on this machine. */
  from: { url: string } | { checkout: string };
  revision: string;
  /** Without it, only the one commit is fetched where the source allows that. */
  history?: boolean;
  signal: AbortSignal;
}

/** Makes a missing or empty folder a checkout of one revision. A failure leaves no repository in it. */
export async function fetchCheckout(
  folder: string,
  { from, revision, history, signal }: FetchRequest,
): Promise<void> {
  const url = 'url' in from ? from.url : await new Git(from.checkout).run('rev-parse', '--show-toplevel');
  mkdirSync(folder, { recursive: true });
  const git = new Git(folder, { signal, timeoutMs: FETCH_MS });
  try {
    await git.run('init', '--quiet', '--template=');
    await git.run('config', 'core.autocrlf', 'false');
    // A plain file server cannot give a shallow copy.
    if (history || !(await git.succeeds('fetch', '--quiet', '--depth=1', '--', url, revision)))
      await git.run('fetch', '--quiet', '--', url, revision);
    await git.run('checkout', '--quiet', '--detach', 'FETCH_HEAD');
  } catch (error) {
    rmSync(join(folder, '.git'), { recursive: true, force: true });
    throw error;
  }
}
