import { type NameFilter, passesFilter } from '@terminator-kit/accessibility';
import { type Caller, optional } from './application.ts';
import { hasState, NativeRole, type ObjectReference, State } from './protocol.ts';

/** What `Collection.GetTree` tells of an object. It cannot give roles or states. */
export interface OutlineEntry {
  path: string;
  name: string;
  description: string;
  parent: OutlineEntry | undefined;
}

interface Outline {
  entries: OutlineEntry[];
  /** The subtree changed between two of the calls. */
  torn: boolean;
}

type TreeRow = [ObjectReference, { Name: string; Description: string; ChildCount: number }];

const RULE = '(aiia{ss}iaiiasib)';
const MATCH_ALL = 1;
/** Only under this does the bridge turn ATK's role numbers into AT-SPI's. */
const MATCH_ANY = 2;
const DOCUMENT_ORDER = 1;

/** A rule names states, attributes, roles and interfaces, each with how to match them. */
function ruleWithStates(states: number, role?: number): unknown[] {
  const roles = [0, 1, 2, 3].map((word) => (role !== undefined && role >> 5 === word ? 1 << (role & 31) : 0));
  return [
    [states, 0],
    MATCH_ALL,
    [],
    MATCH_ALL,
    roles,
    role === undefined ? MATCH_ALL : MATCH_ANY,
    [],
    MATCH_ALL,
    false,
  ];
}

/**
 * A subtree in document order, from one call. With a filter, it keeps only what shows or passes, with all
 * that lies above either or below the latter. Undefined where the application cannot give it.
 */
export async function readOutline(
  caller: Caller,
  root: string,
  filter: NameFilter | undefined,
): Promise<Outline | undefined> {
  const properties = ['Name', 'Description', 'ChildCount'];
  const [rows, showing] = await Promise.all([
    optional(
      caller.call<TreeRow[]>(root, 'Collection', 'GetTree', `${RULE}as`, ruleWithStates(0), properties),
    ),
    filter && (filter.alone ? new Set<string>() : optional(readShowing(caller, root))),
  ]);
  let entries = rows && nest(rows);
  if (entries && caller.application.toolkit.listsHiddenTabs)
    entries = await withoutHiddenTabs(caller, root, entries);
  if (!entries || !filter || !showing) return entries && { entries, torn: false };
  const torn = entries.filter(({ path }) => showing.has(path)).length < showing.size;
  return { entries: narrow(entries, filter, showing), torn };
}

export function readShowing(caller: Caller, root: string): Promise<Set<string>> {
  return readMatches(caller, root, ruleWithStates(1 << State.showing));
}

/** A frame that is scrolled away does not show either, nor does any tab of a minimized window. Those stay. */
async function withoutHiddenTabs(
  caller: Caller,
  root: string,
  entries: OutlineEntry[],
): Promise<OutlineEntry[]> {
  const pages = await optional(readMatches(caller, root, ruleWithStates(0, NativeRole.documentWeb)));
  const isFramed = ({ parent }: OutlineEntry): boolean =>
    !!parent && (pages?.has(parent.path) || isFramed(parent));
  const tabs = entries.filter((entry) => pages?.has(entry.path) && !isFramed(entry));
  const states = await Promise.all(
    tabs.map(({ path }) => optional(caller.call<number[]>(path, 'Accessible', 'GetState'))),
  );
  const hidden = new Set<OutlineEntry | undefined>(
    tabs.filter((_, at) => !hasState({ states: states[at] ?? [] }, 'showing')),
  );
  if (hidden.size === tabs.length) return entries;
  for (const entry of entries) if (hidden.has(entry.parent)) hidden.add(entry);
  return entries.filter((entry) => !hidden.has(entry));
}

async function readMatches(caller: Caller, root: string, rule: unknown[]): Promise<Set<string>> {
  const query = [rule, DOCUMENT_ORDER, 0, true];
  const found = await caller.call<ObjectReference[]>(
    root,
    'Collection',
    'GetMatches',
    `${RULE}uib`,
    ...query,
  );
  return new Set(found.map(([, path]) => path));
}

/** Only the child counts give the rows their shape, so rows that do not add up are of no use. */
export function nest(rows: readonly TreeRow[]): OutlineEntry[] | undefined {
  const entries: OutlineEntry[] = [];
  const open: { entry: OutlineEntry; awaited: number }[] = [];
  for (const [[, path], { Name: name, Description: description, ChildCount: awaited }] of rows) {
    const above = open.at(-1);
    if (!above && entries.length > 0) return undefined;
    const entry = { path, name, description, parent: above?.entry };
    entries.push(entry);
    if (above && --above.awaited === 0) open.pop();
    if (awaited > 0) open.push({ entry, awaited });
  }
  return open.length === 0 ? entries : undefined;
}

export function narrow(
  entries: readonly OutlineEntry[],
  filter: NameFilter,
  showing: ReadonlySet<string>,
): OutlineEntry[] {
  const passes = passesFilter(filter);
  const named = new Set<OutlineEntry | undefined>();
  const kept = new Set(entries.slice(0, 1));
  for (const entry of entries) {
    if (named.has(entry.parent) || passes(entry.name.trim())) named.add(entry);
    else if (!showing.has(entry.path)) continue;
    for (let above: OutlineEntry | undefined = entry; above && !kept.has(above); above = above.parent)
      kept.add(above);
  }
  return entries.filter((entry) => kept.has(entry));
}
