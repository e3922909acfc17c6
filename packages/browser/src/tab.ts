import { AutomationError, hasCode, type Progress } from '@terminator-kit/core';
import type { RunningBrowser } from './browsers.ts';
import { withLink } from './protocols/connect.ts';
import { type Link, type Tab, unreachable } from './protocols/link.ts';

/** A page that is silent for this long is stuck, or behind a dialog. */
const ANSWER_MS = 5000;
/** The same while choosing among tabs, where one stuck in the background must not hold up the rest. */
const PROBE_MS = 1500;

/** How a browser window looks from the desktop, to tell it from the browser's other windows. */
export interface WindowHint {
  title: string;
  active: boolean;
  bounds: { x: number; y: number };
}

/** Undefined when the page does not answer in time, or is between two documents. */
export async function tryEvaluate<T>(
  tab: Tab,
  expression: string,
  timeoutMs: number,
  progress: Progress,
): Promise<T | undefined> {
  try {
    return await progress.within({ timeoutMs }, (part) => part.race(tab.evaluate<T>(expression)));
  } catch {
    progress.throwIfEnded();
    return undefined;
  }
}

/** Fails unless the page runs scripts, and has it report its dialogs from now on. */
export async function wake(tab: Tab, progress: Progress): Promise<void> {
  try {
    await progress.within({ timeoutMs: ANSWER_MS }, (part) => part.race(tab.wake()));
  } catch (error) {
    progress.throwIfEnded();
    if (!hasCode(error, 'Timeout')) throw error;
    throw new AutomationError(
      'ApplicationNotResponding',
      `The page "${tab.info.title || tab.info.url}" does not answer`,
      {
        hint: 'If it shows a dialog, click one of its buttons first.',
      },
    );
  }
}

/** Neither protocol says which tab is in front, so the window's title and the pages themselves do. */
export async function activeTab(
  link: Link,
  window: WindowHint | undefined,
  progress: Progress,
): Promise<Tab | undefined> {
  const pages = await link.pages(progress);
  const titled = pages.filter(
    ({ title }) =>
      window?.title === title || ['-', '—'].some((dash) => window?.title.startsWith(`${title} ${dash} `)),
  );
  const tabs = await progress.race(
    Promise.all((titled.length > 0 ? titled : pages).map((page) => link.attach(page))),
  );
  if (tabs.length <= 1) return tabs[0];
  const ranks = await Promise.all(tabs.map((tab) => rank(tab, window, progress)));
  return tabs[ranks.indexOf(Math.max(...ranks))];
}

async function rank(tab: Tab, window: WindowHint | undefined, progress: Progress): Promise<number> {
  const state = await tryEvaluate<{ shown: boolean; focused: boolean; x: number; y: number }>(
    tab,
    '({ shown: !document.hidden, focused: document.hasFocus(), x: screenX, y: screenY })',
    PROBE_MS,
    progress,
  );
  // A silent page may be the one in front, behind its own dialog; a hidden one is surely not.
  if (!state) return 1;
  if (!state.shown) return 0;
  const apart = window ? Math.hypot(state.x - window.bounds.x, state.y - window.bounds.y) : 0;
  return 2 + (state.focused === (window?.active ?? true) ? 2 : 0) + 1 / (1 + apart);
}

export function withActiveTab<T>(
  { endpoint }: RunningBrowser,
  window: WindowHint | undefined,
  progress: Progress,
  work: (tab: Tab) => Promise<T>,
): Promise<T> {
  return withLink(endpoint, progress, async (link) => {
    const tab = await activeTab(link, window, progress);
    if (!tab) throw unreachable('The browser has no tab open');
    await wake(tab, progress);
    return work(tab);
  });
}
