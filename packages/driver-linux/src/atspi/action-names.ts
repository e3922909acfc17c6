import { type Caller, optional } from './application.ts';
import { hasInterface, type Item } from './protocol.ts';

const MAX_ACTIONS = 64;

/** In order of preference, for an element with several actions. */
const DEFAULT_ACTIONS = [
  'click',
  'press',
  'toggle',
  'check',
  'uncheck',
  'jump',
  'open',
  'select',
  'showmenu',
  'activate',
];
/** GTK 4 also lists every dotted command that a widget can reach, such as `clipboard.copy`. */
const NEVER_DEFAULT = /\.|^(setfocus|showcontextmenu|scroll|increase|decrease|increment|decrement|$)/i;

/** The actions' untranslated names, by index. */
export async function readActionNames(caller: Caller, item: Item): Promise<string[]> {
  if (!hasInterface(item, 'Action')) return [];
  const count = (await optional(caller.get<number>(item.path, 'Action', 'NActions'))) ?? 0;
  return Promise.all(
    Array.from({ length: Math.min(count, MAX_ACTIONS) }, (_, index) =>
      caller.call<string>(item.path, 'Action', 'GetName', 'i', index),
    ),
  );
}

export function defaultActionIndex(names: readonly string[]): number {
  const lowered = names.map((name) => name.toLowerCase());
  const preferred = DEFAULT_ACTIONS.find((name) => lowered.includes(name));
  return preferred ? lowered.indexOf(preferred) : lowered.findIndex((name) => !NEVER_DEFAULT.test(name));
}
