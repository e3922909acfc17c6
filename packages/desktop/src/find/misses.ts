import { AutomationError, describeError, type Progress } from '@terminator-kit/core';
import { nearestElements, processScope, selectsWindow } from '@terminator-kit/selector';
import type { Desktop } from '../desktop.ts';
import { absentProcess, activePid, notAccessible } from './applications.ts';
import type { Query, Search } from './search.ts';
import { treelessOwners } from './treeless.ts';
import { type AppView, type Element, label } from './views.ts';

const MAX_SUGGESTIONS = 5;
const OCR_MISSES =
  'OCR misses some text, and reads only what is in view, so more may be there. In quotes, ocr: takes a whole phrase.';

/** Says why nothing matched: the application is frozen, absent or closed to us, or these were there instead. */
export function explainMiss(
  desktop: Desktop,
  { pid, timeoutMs }: { pid?: number; timeoutMs: number },
  queries: readonly Query[],
  searches: readonly Search[],
  progress: Progress,
): AutomationError {
  const [query] = queries;
  const [search] = searches;
  const { views = [], failures = [] } = search ?? {};
  const apps = views.filter(({ windows }) => windows.length > 0);
  const process = pid ?? (query && processScope(query.selector));
  if (apps.length === 0 && failures[0]) return failures[0];
  if (apps.length === 0 && process !== undefined) return absentProcess(desktop, process);
  const needsTree = !queries.some(
    ({ readsPixels, selector }) => readsPixels || (apps[0]?.owner.treeless && selectsWindow(selector)),
  );
  if (needsTree && process !== undefined && apps[0] && apps.every(showsNothing))
    return notAccessible(desktop, apps[0].owner);

  const byPid = new Map(apps.map((app) => [app.owner.pid, app]));
  const nearest = query
    ? nearestElements(
        query.selector,
        apps.flatMap(({ roots }) => roots),
        MAX_SUGGESTIONS,
      ).filter(({ drawn }) => drawn !== 'box' && drawn !== 'words')
    : [];
  const suggestions = nearest.map((node) => ({
    role: node.role,
    name: node.name,
    selector: byPid.get(node.owner.pid)?.selectorFor(node),
  }));
  const mayBeThere = queries.some(({ readsPixels }) => readsPixels) || readInPart(views).length > 0;
  const tried = queries.map(({ text }) => text);
  const hints = [
    ...(search ? unsearched(search, queries) : []),
    ...(needsTree ? closedToUs(desktop, apps, search, process !== undefined) : []),
    nearest.length > 0 ? 'The nearest on screen:' : 'No window with anything like it is open.',
    ...nearest.map((node, at) => `  ${label(node)}: ${suggestions[at]?.selector}`),
  ];
  return new AutomationError(
    'ElementNotFound',
    `Element not found: ${tried.join(' or ')} (waited ${timeoutMs} ms)`,
    {
      hint: hints.join('\n'),
      callLog: progress.log,
      data: {
        selectors_tried: tried,
        suggestions,
        ...(mayBeThere && { conclusive: false }),
      },
    },
  );
}

/** The applications that have a window and no tree, and so may well hold what was not found. */
function closedToUs(
  desktop: Desktop,
  apps: readonly AppView[],
  search: Search | undefined,
  named: boolean,
): string[] {
  const inFront = named
    ? []
    : treelessOwners(desktop, search?.asked ?? []).filter(({ pid }) => pid === activePid(desktop));
  return [...inFront, ...apps.filter(showsNothing).map(({ owner }) => owner)].map((owner) =>
    describeError(notAccessible(desktop, owner)),
  );
}

/** Chromium with its accessibility off offers a window with nothing in it. */
export function showsNothing(app: AppView): boolean {
  return app.roots.every(({ children }) => children.length === 0);
}

export function ambiguous(query: Query, matches: readonly Element[]): AutomationError {
  const firsts = [
    ...new Map(matches.toReversed().map((element) => [element.app, element])).values(),
  ].reverse();
  const suggestions = firsts.map(({ app, node }) => ({
    role: node.role,
    name: node.name,
    pid: app.owner.pid,
    selector: app.selectorFor(node),
  }));
  return new AutomationError(
    'AmbiguousTarget',
    `${query.text} matches in ${firsts.length} applications, none of them in front`,
    {
      hint: ['Say which one:', ...suggestions.map(({ selector, pid }) => `  ${selector} (pid ${pid})`)].join(
        '\n',
      ),
      data: { selectors_tried: [query.text], suggestions },
    },
  );
}

/** What a search left out, and so cannot speak for. */
export function unsearched({ failures, views }: Search, queries: readonly Query[]): string[] {
  return [
    ...failures
      .filter(({ code }) => code === 'ApplicationNotResponding')
      .map(({ message }) => `${message}, and was not searched.`),
    ...(queries.some(({ readsPixels }) => readsPixels) ? [OCR_MISSES] : []),
    ...readInPart(views),
    ...queries.flatMap(({ rows }) =>
      rows.unfinished
        ? `Only ${rows.unfinished}. Raise timeout_ms, or give an address such as cell:A5000.`
        : [],
    ),
  ];
}

export function readInPart(views: readonly AppView[]): string[] {
  return views.flatMap(({ nodes }) => {
    const cut = nodes.find(({ partial }) => partial);
    return cut ? `${label(cut)} of ${cut.owner.processName} could be read only in part.` : [];
  });
}
