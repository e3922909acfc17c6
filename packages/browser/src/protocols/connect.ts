import { messageOf, type Progress } from '@terminator-kit/core';
import { connectBidi } from './bidi.ts';
import { connectDevTools } from './devtools.ts';
import { type Link, unreachable } from './link.ts';

const CONNECT_MS = 15_000;

/** Firefox speaks WebDriver BiDi, at `/session`. The others speak the DevTools protocol. */
export function isBidi(endpoint: string): boolean {
  return /^wss?:\/\/[^/]+\/session\/?$/.test(endpoint);
}

/** Connects for one operation only, so that no socket keeps a finished script alive or goes stale. */
export async function withLink<T>(
  endpoint: string,
  progress: Progress,
  work: (link: Link) => Promise<T>,
  timeoutMs = CONNECT_MS,
): Promise<T> {
  const connecting = (isBidi(endpoint) ? connectBidi : connectDevTools)(endpoint);
  const link = await progress
    .within({ timeoutMs, what: 'Connecting' }, (part) => part.race(connecting))
    .catch((error: unknown) => {
      void connecting.then((late) => late.disconnect()).catch(() => undefined);
      progress.throwIfEnded();
      const place = URL.parse(endpoint)?.host ?? endpoint;
      throw unreachable(
        `Cannot reach the browser at ${place}: ${messageOf(error)}`,
        'extension_connection_failure',
      );
    });
  try {
    return await work(link);
  } finally {
    await link.disconnect();
  }
}
