import { AutomationError, describeError, hasCode } from '@terminator-kit/core';
import type { RemoteReference } from '@terminator-kit/job-model';
import { cachedFiles } from '@terminator-kit/workspace';
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serverUrl } from '../github/contexts.ts';
import type { Session } from '../run/session.ts';
import type { Setting } from '../run/setting.ts';

/** The folder that holds a repository's files at a ref. A run asks the server once for each. */
export async function fetchRepository(
  session: Session,
  setting: Setting,
  reference: RemoteReference,
  signal: AbortSignal,
): Promise<string> {
  const key = keyOf(reference);
  const known = session.repositories.get(key);
  if (known) return known;
  const warn = (message: string): void => session.reporter.notice('warning', message);
  const fetched = fetchInto(join(session.launch.registry.home, 'actions'), setting, reference, signal, warn);
  return fetched.finally(() => signal.aborted || session.repositories.set(key, fetched));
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
