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
export async function fetchCheckout(folder: string, request: FetchRequest): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const git = new Git(folder, { signal: request.signal });
  try {
    await git.run('init', '--quiet', '--template=');
    await git.run('config', 'core.autocrlf', 'false');
    await fetchInto(folder, request);
  } catch (error) {
    rmSync(join(folder, '.git'), { recursive: true, force: true });
    throw error;
  }
}

/** Brings a checkout that was made so to another revision, unless it has been moved since. Gives whether it did. */
export async function fetchAgain(folder: string, request: FetchRequest): Promise<boolean> {
  const git = new Git(folder);
  const lastMove = await git.ask('reflog', '-1', '--format=%gs');
  if (!lastMove?.endsWith(' to FETCH_HEAD') || (await git.run('remote')) !== '') return false;
  await fetchInto(folder, request);
  return true;
}

/** Git refuses to write over a file that has been edited. */
async function fetchInto(folder: string, { from, revision, history, signal }: FetchRequest): Promise<void> {
  const url = 'url' in from ? from.url : await new Git(from.checkout).run('rev-parse', '--show-toplevel');
  const git = new Git(folder, { signal, timeoutMs: FETCH_MS });
  // A plain file server cannot give a shallow copy.
  if (history || !(await git.succeeds('fetch', '--quiet', '--depth=1', '--', url, revision)))
    await git.run('fetch', '--quiet', '--', url, revision);
  await git.run('checkout', '--quiet', '--detach', 'FETCH_HEAD');
}
