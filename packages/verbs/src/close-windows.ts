import { AutomationError, Progress } from '@terminator-kit/core';
import type { Desktop } from '@terminator-kit/desktop';
import { isAlive } from '@terminator-kit/process';

const PATIENCE_MS = 10_000;
/** Longer, since a slow save would otherwise fail the command. */
export const ASKING_MS = 20_000;
const ASK_AGAIN_MS = 1000;
const EXIT_MS = 2000;
const POLL_MS = 20;

/**
 * Asks a hidden display's windows to close before their programs are ended. A document that is being saved is
 * then finished, and leaves no lock behind. An application that shows a dialog is waited for no longer.
 */
export async function closeWindows(
  { driver: { windows } }: Desktop,
  patienceMs = PATIENCE_MS,
): Promise<void> {
  const asked = new Set<number>();
  let askedAt = -Infinity;
  const attempt = (
    timeoutMs: number,
    probe: (progress: Progress) => Promise<boolean> | boolean,
  ): Promise<unknown> =>
    // What counts is which windows are left.
    Progress.run({ timeoutMs }, (progress) => progress.poll(POLL_MS, () => probe(progress))).catch(
      () => undefined,
    );
  await attempt(patienceMs, async (progress) => {
    const open = windows.list().filter(({ popup }) => !popup);
    const asking = open.filter(({ modal }) => modal).map(({ pid }) => pid);
    for (const pid of asking) asked.delete(pid);
    const left = open.filter(({ pid }) => !asking.includes(pid));
    // A busy application drops the request.
    if (performance.now() - askedAt < ASK_AGAIN_MS) return left.length === 0;
    askedAt = performance.now();
    for (const { handle, pid } of left) {
      asked.add(pid);
      await windows.command(handle, 'close', progress).catch(() => progress.throwIfEnded());
    }
    return left.length === 0;
  });
  await attempt(EXIT_MS, () => ![...asked].some((pid) => isAlive({ pid })));
}

/** The titles of those that stay when asked. Whatever one is asking, ending its program could lose a document. */
export async function windowsThatStay(desktop: Desktop): Promise<string[]> {
  await closeWindows(desktop, ASKING_MS);
  return desktop.driver.windows.list().flatMap(({ popup, title }) => (popup ? [] : [title]));
}

export async function closeWindowsOrRefuse(desktop: Desktop, sessionFlag: string): Promise<void> {
  const windows = await windowsThatStay(desktop);
  if (windows.length === 0) return;
  const titles = windows.map((title) => JSON.stringify(title)).join(', ');
  throw new AutomationError(
    'Conflict',
    `The session goes on, since these stayed open and may hold unsaved work: ${titles}`,
    {
      hint: `Answer what \`terminator tree${sessionFlag}\` shows, and close again. \`terminator close --force${sessionFlag}\` discards the work.`,
      data: { windows },
    },
  );
}
