import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { Query, Search, type SearchScope } from '../find/search.ts';

const POLL_MS = 100;

interface Verification {
  exists?: string;
  notExists?: string;
  timeoutMs: number;
}

/** Waits until one selector matches something showing and the other nothing. An unread application proves neither. */
export async function verify(
  desktop: Desktop,
  scope: SearchScope,
  { exists, notExists, timeoutMs }: Verification,
  progress: Progress,
): Promise<{ details: string; elapsedMs: number }> {
  const [wanted, unwanted] = [exists, notExists].map((text) => (text ? new Query(text) : undefined));
  const started = performance.now();
  for (;;) {
    const search = new Search(desktop, scope, started + timeoutMs, progress);
    const shows = async (query: Query): Promise<boolean> =>
      (await search.match(query, { everywhere: true })).all.some(({ node }) => node.visible);
    const problems = [
      wanted && !(await shows(wanted)) && `${wanted.text} did not appear`,
      unwanted && (await shows(unwanted)) && `${unwanted.text} is still there`,
      ...search.failures.map(
        ({ code, message }) => unwanted && code === 'ApplicationNotResponding' && message,
      ),
    ].filter((problem) => typeof problem === 'string');
    const elapsedMs = Math.round(performance.now() - started);
    if (problems.length === 0) {
      const details = [wanted && `${wanted.text} exists`, unwanted && `${unwanted.text} does not exist`];
      return { details: details.filter(Boolean).join('; '), elapsedMs };
    }
    if (elapsedMs >= timeoutMs) {
      throw new AutomationError(
        'VerificationFailed',
        `Verification failed after ${timeoutMs} ms: ${problems.join('; ')}`,
      );
    }
    await desktop.nextChange(Math.min(POLL_MS, timeoutMs - elapsedMs), progress);
  }
}
