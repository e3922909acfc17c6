import { AutomationError, describeError, hasCode } from '@terminator-kit/core';
import type { RemoteReference } from '@terminator-kit/job-model';
import { cachedFiles } from '@terminator-kit/workspace';
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serverUrl } from '../github/contexts.ts';
import type { Session } from '../run/session.ts';
import type { Launch, Setting } from '../run/setting.ts';

/** For each run, the folders of the repositories that it has asked for, by `owner/name@ref`. */
const asked = new WeakMap<Launch, Map<string, Promise<string>>>();

function askedBy(launch: Launch): Map<string, Promise<string>> {
  const folders = asked.get(launch) ?? new Map<string, Promise<string>>();
  asked.set(launch, folders);
  return folders;
}

const storeOf = ({ launch }: Setting): string => join(launch.registry.home, 'actions');

/** The folder that holds a repository's files at a ref. A run asks the server once for each. */
export async function fetchRepository(
  session: Session,
  setting: Setting,
  reference: RemoteReference,
  signal: AbortSignal,
): Promise<string> {
  const [folders, key] = [askedBy(setting.launch), keyOf(reference)];
  const known = folders.get(key);
  if (known) return known;
  const warn = (message: string): void => session.reporter.notice('warning', message);
  const fetched = fetchInto(storeOf(setting), setting, reference, signal, warn);
  return fetched.finally(() => signal.aborted || folders.set(key, fetched));
}

/** The same before the run has begun. After a failure it asks again, since `pre` may open the way. */
export function fetchAhead(setting: Setting, reference: RemoteReference): Promise<string> {
  const { options, warnings } = setting.launch;
  const { signal = new AbortController().signal } = options;
  const [folders, key] = [askedBy(setting.launch), keyOf(reference)];
  const fetched =
    folders.get(key) ??
    fetchInto(storeOf(setting), setting, reference, signal, (text) => warnings.push(text));
  folders.set(key, fetched);
  fetched.catch(() => folders.delete(key));
  return fetched;
}

/** The repositories that a dry run looks into. It leaves nothing behind, so they are not cached. */
export class PassingCopies {
  readonly #setting: Setting;
  readonly #copies = new Map<string, Promise<string>>();
  #folder: string | undefined;

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  fetch(reference: RemoteReference): Promise<string> {
    this.#folder ??= mkdtempSync(join(tmpdir(), 'workflow-mcp-dry-run-'));
    const { signal = new AbortController().signal } = this.#setting.launch.options;
    const copy =
      this.#copies.get(keyOf(reference)) ?? fetchInto(this.#folder, this.#setting, reference, signal);
    this.#copies.set(keyOf(reference), copy);
    return copy;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#copies.values());
    if (this.#folder) await rm(this.#folder, { recursive: true, force: true });
  }
}

const keyOf = ({ repository, ref }: RemoteReference): string => `${repository}@${ref}`;

async function fetchInto(
  store: string,
  setting: Setting,
  reference: RemoteReference,
  signal: AbortSignal,
  warn: (message: string) => void = () => undefined,
): Promise<string> {
  const { repository, ref } = reference;
  const server = serverUrl(setting);
  const url = new URL(server);
  const cache = join(store, encodeURIComponent(url.host + url.pathname), repository);
  try {
    return await cachedFiles({ url: `${server}/${repository}`, ref, cache, signal }, warn);
  } catch (error) {
    signal.throwIfAborted();
    throw new AutomationError(
      // Only a server that answered shows the workflow to be wrong, rather than this host.
      hasCode(error, 'InvalidFile') ? 'InvalidFile' : 'NotFound',
      `Cannot fetch ${keyOf(reference)} from ${url.host || server}: ${describeError(error)}`,
    );
  }
}
