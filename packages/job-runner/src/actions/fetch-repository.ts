import {
  AutomationError,
  describeError,
  hasCode,
  movePath,
  PRIVATE_FOLDER,
  unlessMissing,
  writeAtomically,
} from '@terminator-kit/core';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { serverUrl } from '../github/contexts.ts';
import type { RemoteReference } from '@terminator-kit/job-model';
import type { Setting } from '../run/setting.ts';
import type { Session } from '../run/session.ts';
import { Git } from '@terminator-kit/workspace';

const LOOK_UP_MS = 30_000;
const FETCH_MS = 10 * 60_000;

/** The folder that holds a repository's files at a ref. A run asks the server once for each. */
export async function fetchRepository(
  session: Session,
  setting: Setting,
  { repository, ref }: RemoteReference,
  signal: AbortSignal,
): Promise<string> {
  const server = serverUrl(setting);
  const url = new URL(server);
  const cache = join(
    session.launch.registry.home,
    'actions',
    encodeURIComponent(url.host + url.pathname),
    repository,
  );
  const key = `${repository}@${ref}`;
  const known = session.repositories.get(key);
  if (known) return known;
  const source = { url: `${server}/${repository}`, ref, cache, signal };
  const fetched = identify(source, (message) => session.reporter.notice('warning', message))
    .then((id) => download(source, id))
    .catch((error: unknown) => {
      signal.throwIfAborted();
      throw new AutomationError(
        // Only a server that answered shows the workflow to be wrong, rather than this host.
        hasCode(error, 'InvalidFile') ? 'InvalidFile' : 'NotFound',
        `Cannot fetch ${key} from ${url.host || server}: ${describeError(error)}`,
      );
    });
  return fetched.finally(() => signal.aborted || session.repositories.set(key, fetched));
}

interface Source {
  url: string;
  ref: string;
  cache: string;
  signal: AbortSignal;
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
    await fetchInto(draft, url, id, signal);
    rmSync(join(draft, '.git'), { recursive: true });
    movePath(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    // Another run may have got there first.
    if (!existsSync(folder)) throw error;
  }
  return folder;
}

/** Makes an empty folder a checkout of one revision. */
export async function fetchInto(
  folder: string,
  url: string,
  revision: string,
  signal: AbortSignal,
  shallow = true,
): Promise<void> {
  const git = new Git(folder, { signal, timeoutMs: FETCH_MS });
  await git.run('init', '--quiet', '--template=');
  await git.run('config', 'core.autocrlf', 'false');
  // A plain file server cannot give a shallow copy.
  if (!shallow || !(await git.succeeds('fetch', '--quiet', '--depth=1', '--', url, revision))) {
    await git.run('fetch', '--quiet', '--', url, revision);
  }
  await git.run('checkout', '--quiet', '--detach', 'FETCH_HEAD');
}
