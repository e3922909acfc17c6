import { AutomationError, describeError, hasCode } from '@terminator-kit/core';
import type { RemoteReference } from '@terminator-kit/job-model';
import { cachedFiles } from '@terminator-kit/workspace';
import { join } from 'node:path';
import { serverUrl } from '../github/contexts.ts';
import type { Session } from '../run/session.ts';
import type { Setting } from '../run/setting.ts';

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
  const fetched = cachedFiles(source, (message) => session.reporter.notice('warning', message)).catch(
    (error: unknown) => {
      signal.throwIfAborted();
      throw new AutomationError(
        // Only a server that answered shows the workflow to be wrong, rather than this host.
        hasCode(error, 'InvalidFile') ? 'InvalidFile' : 'NotFound',
        `Cannot fetch ${key} from ${url.host || server}: ${describeError(error)}`,
      );
    },
  );
  return fetched.finally(() => signal.aborted || session.repositories.set(key, fetched));
}
