import { AutomationError, type Progress } from '@terminator-kit/core';
import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { RunningBrowser } from './browsers.ts';
import { withLink } from './protocols/connect.ts';
import type { Page, Tab } from './protocols/link.ts';
import { activeTab, tryEvaluate, wake, type WindowHint } from './tab.ts';

const POLL_MS = 25;
const ANSWER_MS = 1000;
/** How long a parsed page is given to fetch its images and frames. */
const SUBRESOURCES_MS = 5000;

const PAGE_STATE = `({
  ready: document.readyState, url: location.href, title: document.title,
  status: performance.getEntriesByType('navigation')[0]?.responseStatus,
})`;

interface PageState {
  ready: string;
  url: string;
  title: string;
  status?: number;
}

export interface Visit {
  tabId: string;
  /** After any redirects. */
  url: string;
  title: string;
  httpStatus?: number;
  warnings: string[];
}

/** What a person means by typing `text` into an address bar, searches aside. */
export function toUrl(text: string): string {
  const typed = text.trim();
  if (isAbsolute(typed)) return pathToFileURL(typed).href;
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i.test(typed);
  const local = /^(?:localhost|[\d.]+|\[[\da-f:]+\])(?:[:/?#]|$)/i.test(typed);
  const url = URL.parse(hasScheme ? typed : `${local ? 'http' : 'https'}://${typed}`);
  if (!url) throw new AutomationError('InvalidArgument', `"${text}" is not a URL`);
  if (url.protocol !== 'javascript:') return url.href;
  throw new AutomationError('InvalidArgument', 'A javascript: URL is a script: use execute_browser_script');
}

/** Loads `url` in the tab in front if that is blank or among `reusable`, and else in a new one. */
export function navigate(
  { endpoint }: RunningBrowser,
  url: string,
  { reusable, window }: { reusable: ReadonlySet<string>; window?: WindowHint },
  progress: Progress,
): Promise<Visit> {
  return withLink(endpoint, progress, async (link) => {
    const front = await activeTab(link, window, progress);
    const ours =
      front &&
      (reusable.has(await progress.race(link.keyOf(front))) || /^(about:blank)?$/.test(front.info.url));
    const usable = ours && (await tryEvaluate<boolean>(front, 'true', ANSWER_MS, progress));
    const loadIn = async (tab: Tab): Promise<Visit | undefined> => {
      const loaded = await load(tab, url, progress);
      return loaded && { ...loaded, tabId: await progress.race(link.keyOf(tab)) };
    };
    const visit = (usable && (await loadIn(front))) || (await loadIn(await progress.race(link.newTab())));
    if (visit) return visit;
    throw new AutomationError('NoEffect', `The browser did not leave its page for ${url}`);
  });
}

/** Closes the tab with that id, or whose URL or title holds that text, else the one in front. */
export function closeTab(
  { endpoint }: RunningBrowser,
  { tabId, url, title }: { tabId?: string; url?: string; title?: string },
  progress: Progress,
): Promise<Page | undefined> {
  return withLink(endpoint, progress, async (link) => {
    const page =
      (tabId ?? url ?? title) === undefined
        ? (await activeTab(link, undefined, progress))?.info
        : (await link.pages(progress)).find(
            (each) =>
              each.id === (tabId ?? each.id) &&
              each.url.includes(url ?? '') &&
              each.title.includes(title ?? ''),
          );
    if (!page) return undefined;
    await progress.race(link.closeTab(page.id));
    await progress.poll(POLL_MS, async () => {
      // The browser quits with its last tab.
      const left = await link.pages(progress).catch(() => []);
      progress.throwIfEnded();
      return left.every(({ id }) => id !== page.id);
    });
    return page;
  });
}

/** Undefined when the page that is there has unsaved work and asks to stay. */
async function load(tab: Tab, url: string, progress: Progress): Promise<Omit<Visit, 'tabId'> | undefined> {
  let stayed = false;
  let dialog: string | undefined;
  tab.onDialog(({ type, message }) => {
    stayed = type === 'beforeunload';
    if (stayed) void tab.dismissDialog().catch(() => undefined);
    else dialog = `The page opened a dialog (${type}): ${message}`;
  });
  await wake(tab, progress);
  const { error: refusal, download } = await progress.race(tab.navigate(url)).catch((error: unknown) => {
    // Left alone, the page would still arrive after the call had failed.
    void tab.stopLoading().catch(() => undefined);
    throw error;
  });
  if (stayed) return undefined;
  const unread = { url, title: '' };
  if (download) return { ...unread, warnings: [`${url} is a download, so no page opened.`] };
  if (refusal) throw new AutomationError('NotFound', `The browser could not load ${url}: ${refusal}`);
  let parsedAt = Infinity;
  return progress.poll(POLL_MS, async () => {
    if (dialog) return { ...unread, warnings: [dialog] };
    const state = await tryEvaluate<PageState>(tab, PAGE_STATE, ANSWER_MS, progress);
    if (!state || state.ready === 'loading') return undefined;
    parsedAt = Math.min(parsedAt, performance.now());
    if (state.ready !== 'complete' && performance.now() - parsedAt < SUBRESOURCES_MS) return undefined;
    const warnings = [
      ...(state.ready === 'complete' ? [] : ['The page is still loading images, frames or scripts.']),
      ...((state.status ?? 0) >= 400 ? [`The server answered with HTTP status ${state.status}.`] : []),
    ];
    const arrived = state.url.startsWith('chrome-error:') ? url : state.url;
    return {
      url: arrived,
      title: state.title,
      httpStatus: state.status || undefined,
      warnings,
    };
  });
}
