import { exited, type Owner } from '@terminator-kit/accessibility';
import { AutomationError, hasCode, type Progress } from '@terminator-kit/core';
import { decidingName, goesByName, wholeRange } from '@terminator-kit/selector';
import type { Desktop } from '../desktop.ts';
import { ambiguous, explainMiss, unsearched } from './misses.ts';
import type { Objection } from './objections.ts';
import { refresh } from './reading.ts';
import { Query, Search } from './search.ts';
import { type Found, FRONT_WINDOW, type Target } from './target.ts';
import { type Element, label } from './views.ts';

const PAUSES_MS = [10, 20, 50, 100];
/** Time past the deadline for attempts that were needed to prepare the element, as by raising or scrolling. */
const PREPARING_MS = 3000;
const FREE_PREPARATIONS = 2;

interface LocateOptions {
  /** Refuses to choose between background applications. */
  forInput?: boolean;
  /** The caller needs no more than the element's ancestors and contents, and what shows. So it is for input. */
  narrow?: boolean;
  /** With `narrow`: the element is only described, so what shows around it is not needed. */
  alone?: boolean;
  check?(element: Element, progress: Progress): Promise<Objection | undefined> | Objection | undefined;
}

/** Waits until the target exists and passes the check, finding it afresh each time. */
export async function locate(
  desktop: Desktop,
  target: Target,
  options: LocateOptions,
  progress: Progress,
): Promise<Found> {
  const primary = target.selectors.length > 0 || target.within ? target.selectors : [FRONT_WINDOW];
  const rounds = [primary, ...(target.fallbacks ?? []).map((text) => [text])];
  // Parse them all first, so that a bad fallback is reported now and not after the wait.
  const parsed = rounds.map((round) => round.map((text) => new Query(text)));
  if (options.forInput && !target.takesRange && parsed.flat().some(({ selector }) => wholeRange(selector)))
    throw new AutomationError('InvalidArgument', 'This action takes one cell, and not a range', {
      hint: 'write_table fills a range. click_element, set_selected and press_key select one.',
    });
  for (let retry = 0; ; retry++) {
    const misses: Miss[] = [];
    for (const queries of parsed) {
      const outcome = await waitFor(desktop, target, queries, options, progress);
      if ('node' in outcome) {
        await target.onFound?.(outcome, progress);
        return outcome;
      }
      misses.push(outcome);
    }
    if (retry >= (target.retries ?? 0)) throw toError(desktop, target, parsed.flat(), misses, progress);
    await progress.sleep(250);
  }
}

/** Every match, once there is one. None is an empty list, unless the application could not be read. */
export async function locateAll(
  desktop: Desktop,
  target: Target,
  progress: Progress,
): Promise<{ elements: Element[]; warnings: string[] }> {
  const queries = [...target.selectors, ...(target.fallbacks ?? [])].map((text) => new Query(text));
  const deadline = performance.now() + target.timeoutMs;
  for (let attempt = 0; ; attempt++) {
    const search = new Search(desktop, target, deadline, progress);
    for (const query of queries) {
      const { all } = await search.match(query, { everywhere: true });
      if (all.length > 0) return { elements: all, warnings: unsearched(search, queries) };
    }
    if (await pause(desktop, attempt, deadline, progress)) continue;
    const silent = search.failures.find(({ code }) => code === 'ApplicationNotResponding');
    if (silent && search.views.length === 0) throw silent;
    return { elements: [], warnings: unsearched(search, queries) };
  }
}

interface Miss {
  search: Search;
  /** The one application that was being searched has exited meanwhile. */
  gone?: AutomationError;
  refused?: { node: Element['node']; objection: Objection };
}

async function waitFor(
  desktop: Desktop,
  target: Target,
  queries: readonly Query[],
  options: LocateOptions,
  progress: Progress,
): Promise<Found | Miss> {
  const deadline = performance.now() + target.timeoutMs;
  const [only] = queries.length === 1 && !target.within ? queries : [];
  const name = only && (options.narrow ?? options.forInput) ? decidingName(only.selector) : undefined;
  let narrowTo = name && { ...name, alone: options.alone };
  let sole: Owner | undefined;
  for (let attempt = 0, preparing = 0; ; attempt++) {
    const search = new Search(desktop, { ...target, narrowTo }, deadline, progress);
    const miss: Miss = { search };
    const startedAt = performance.now();
    for await (const found of candidates(desktop, target, queries, search, options, deadline, progress)) {
      if (narrowTo && found.app.narrowedTo && !goesByName(found.node)) break;
      const objection = await objectionTo(found, options, progress);
      if (!objection) return found;
      progress.note(`${label(found.node)} ${objection.reason}`);
      miss.refused ??= { node: found.node, objection };
    }
    if (narrowTo && !miss.refused && search.views.some(({ narrowedTo }) => narrowedTo)) {
      // Only a whole tree can say what is there instead.
      narrowTo = undefined;
      continue;
    }
    if (search.asked.length > 0) sole = search.asked.length === 1 ? search.asked[0] : undefined;
    else if (sole) miss.gone = exited(sole);
    // Another process of the same name may yet start, but none with the same id.
    if (miss.gone && target.pid !== undefined) throw miss.gone;
    if (!miss.refused) progress.note(`waiting for ${queries.map(({ text }) => text).join(' or ')}`);
    const owed = preparing < FREE_PREPARATIONS || performance.now() < deadline + PREPARING_MS;
    if (miss.refused?.objection.prepared && owed) preparing++;
    else if (!(await pause(desktop, attempt, deadline, progress))) {
      // Recognising a picture takes so long that the text may have come meanwhile.
      if (startedAt >= deadline || !queries.some(({ readsPixels }) => readsPixels)) return miss;
    }
  }
}

async function* candidates(
  desktop: Desktop,
  { within, vouch }: Target,
  queries: readonly Query[],
  search: Search,
  options: LocateOptions,
  deadline: number,
  progress: Progress,
): AsyncGenerator<Found> {
  if (within && queries.length === 0) {
    const reading = { patienceMs: deadline - performance.now(), narrow: options.narrow ?? options.forInput };
    const element = await refresh(desktop, within, reading, progress).catch((error: unknown) => {
      if (hasCode(error, 'ElementDetached', 'WindowNotFound')) vouch?.(undefined);
      throw error;
    });
    vouch?.(element);
    yield { ...element, selector: element.app.selectorFor(element.node), matchCount: 1, warnings: [] };
  }
  for (const query of queries) {
    const { all, best, scattered, blockedBy } = await search.match(query, {
      exacting: options.forInput || query.text === FRONT_WINDOW,
    });
    if (blockedBy) throw blockedBy;
    if (scattered && options.forInput) throw ambiguous(query, all);
    if (best)
      yield { ...best, selector: query.text, matchCount: all.length, warnings: unsearched(search, []) };
  }
}

async function objectionTo(
  found: Found,
  options: LocateOptions,
  progress: Progress,
): Promise<Objection | undefined> {
  try {
    return await options.check?.(found, progress);
  } catch (error) {
    if (!hasCode(error, 'ElementDetached')) throw error;
    return { code: 'ElementDetached', reason: 'went away while it was being checked' };
  }
}

/** Gives false once the deadline has passed. */
async function pause(
  desktop: Desktop,
  attempt: number,
  deadline: number,
  progress: Progress,
): Promise<boolean> {
  const left = deadline - performance.now();
  if (left <= 0) return false;
  await desktop.nextChange(Math.min(left, PAUSES_MS[attempt] ?? 100), progress);
  return true;
}

function toError(
  desktop: Desktop,
  target: Target,
  queries: readonly Query[],
  misses: readonly Miss[],
  progress: Progress,
): AutomationError {
  const refused = misses.find((miss) => miss.refused)?.refused;
  if (!refused && misses[0]?.gone) return misses[0].gone;
  if (!refused)
    return explainMiss(
      desktop,
      target,
      queries,
      misses.map(({ search }) => search),
      progress,
    );
  const { code, reason, hint } = refused.objection;
  return new AutomationError(code, `${label(refused.node)} ${reason} (waited ${target.timeoutMs} ms)`, {
    hint,
    callLog: progress.log,
    data: { selectors_tried: queries.map(({ text }) => text) },
  });
}
