import { AutomationError, type Progress } from '@terminator-kit/core';
import { selectsWindow } from '@terminator-kit/selector';
import type { Desktop } from '../desktop.ts';
import { readInPart } from '../find/misses.ts';
import { Query, Search, type SearchScope } from '../find/search.ts';

const POLL_MS = 100;

interface Verification {
  exists?: string;
  notExists?: string;
  timeoutMs: number;
}

export function requireProvableAbsence(selector: string): void {
  if (!new Query(selector).readsPixels) return;
  throw new AutomationError(
    'InvalidSelector',
    'ocr: cannot show that text is absent, since OCR misses some',
    {
      hint: 'Check for text that shows in its place, or that its window has closed.',
    },
  );
}

/** Waits until one selector matches something showing and the other nothing. An unread application proves neither. */
export async function verify(
  desktop: Desktop,
  scope: SearchScope,
  { exists, notExists, timeoutMs }: Verification,
  progress: Progress,
): Promise<{ details: string; elapsedMs: number }> {
  const [wanted, unwanted] = [exists, notExists].map((text) => (text ? new Query(text) : undefined));
  if (notExists) requireProvableAbsence(notExists);
  const started = performance.now();
  for (;;) {
    const lookedAt = performance.now();
    const search = new Search(desktop, scope, started + timeoutMs, progress);
    const shows = async (query: Query): Promise<boolean> =>
      (await search.match(query, { everywhere: true })).all.some(({ node }) => node.visible);
    const problems = [
      wanted && !(await shows(wanted)) && `${wanted.text} did not appear`,
      unwanted && (await shows(unwanted)) && `${unwanted.text} is still there`,
      ...search.views.map(
        ({ owner, windows }) =>
          unwanted &&
          owner.treeless &&
          windows.length > 0 &&
          !selectsWindow(unwanted.selector) &&
          `${owner.processName} shows no tree, so ${unwanted.text} may be there`,
      ),
      ...(unwanted ? readInPart(search.views) : []),
      ...search.failures.map(
        ({ code, message }) => unwanted && code === 'ApplicationNotResponding' && message,
      ),
    ].filter((problem) => typeof problem === 'string');
    const elapsedMs = Math.round(performance.now() - started);
    if (problems.length === 0) {
      const details = [wanted && `${wanted.text} exists`, unwanted && `${unwanted.text} does not exist`];
      return { details: details.filter(Boolean).join('; '), elapsedMs };
    }
    // Recognising a picture takes so long that the text may have come meanwhile.
    if ((wanted?.readsPixels ? lookedAt - started : elapsedMs) >= timeoutMs) {
      throw new AutomationError(
        'VerificationFailed',
        `Verification failed after ${timeoutMs} ms: ${problems.join('; ')}`,
      );
    }
    await desktop.nextChange(Math.max(0, Math.min(POLL_MS, timeoutMs - elapsedMs)), progress);
  }
}
