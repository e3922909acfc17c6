import {
  AutomationError,
  movePath,
  PRIVATE_FOLDER,
  unlessMissing,
  writeAtomically,
} from '@terminator-kit/core';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Git } from '../git.ts';
import { fetchCheckout } from './fetch.ts';

const LOOK_UP_MS = 30_000;

interface Source {
  url: string;
  ref: string;
  cache: string;
  signal: AbortSignal;
}

/** The folder in `cache` that holds the repository's files at the ref. Runs share it, so it is never written again. */
export async function cachedFiles(source: Source, warn: (message: string) => void): Promise<string> {
  return download(source, await identify(source, warn));
}

/** The object that the ref names now or, when the server cannot be asked, named last time. */
async function identify(
  { url, ref, cache, signal }: Source,
  warn: (message: string) => void,
): Promise<string> {
  mkdirSync(cache, PRIVATE_FOLDER);
  if (/^[\da-f]{40}$/i.test(ref)) return ref.toLowerCase();
  const memo = join(cache, `ref-${encodeURIComponent(ref)}`);
  const names = [`refs/tags/${ref}`, `refs/heads/${ref}`, ref];
  let listing: string;
  try {
    listing = await new Git(cache, { signal, timeoutMs: LOOK_UP_MS }).run('ls-remote', '--', url, ...names);
  } catch (error) {
    const earlier = unlessMissing(() => readFileSync(memo, 'utf8'));
    if (signal.aborted || !earlier || !existsSync(join(cache, earlier))) throw error;
    warn(`${url} did not answer, so the cached copy of ${ref} is used`);
    return earlier;
  }
  const ids = new Map(listing.split('\n').map((line) => line.split('\t').reverse() as [string, string]));
  const id = names.map((name) => ids.get(name)).find(Boolean);
  if (!id) throw new AutomationError('InvalidFile', `it has no tag or branch "${ref}"`);
  writeAtomically(memo, id);
  return id;
}

async function download({ url, cache, signal }: Source, id: string): Promise<string> {
  const folder = join(cache, id);
  if (existsSync(folder)) return folder;
  const draft = mkdtempSync(join(cache, 'draft-'));
  try {
    await fetchCheckout(draft, { from: { url }, revision: id, signal });
    rmSync(join(draft, '.git'), { recursive: true });
    movePath(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    // Another run may have got there first.
    if (!existsSync(folder)) throw error;
  }
  return folder;
}
