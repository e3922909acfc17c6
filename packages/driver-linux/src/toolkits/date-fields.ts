import { type DatePart, flatten, joinDate, type UiNode } from '@terminator-kit/accessibility';
import { type Caller, optional } from '../atspi/application.ts';
import { readAttributes } from '../atspi/queries.ts';
import { sourceOf } from '../atspi/sources.ts';
import { readText } from '../atspi/text.ts';

/** The parts that each type of `<input>` must have. */
const NEEDED: Record<string, DatePart[] | undefined> = {
  date: ['year', 'month', 'day'],
  month: ['year', 'month'],
  week: ['year', 'week'],
  time: ['hour', 'minute'],
  'datetime-local': ['year', 'month', 'day', 'hour', 'minute'],
};
const ENGLISH = /^(year|month|week|day|hour|minute|second|millisecond)s?\b/i;
const MORNING = /^(?:a|午前|上午|오전)/i;
const AFTERNOON = /^(?:p|午後|下午|오후)/i;

interface Reading {
  name: string;
  /** Undefined for AM or PM in Firefox, which is a text. */
  maximum?: number;
  value?: number;
}

/** A browser's date or time field is a row of spin buttons. This marks each, and gives the field its ISO value. */
export async function readDateField(caller: Caller, field: UiNode): Promise<void> {
  const nodes = flatten(field).filter((node) => node !== field && ['Spinner', 'Edit'].includes(node.role));
  const [attributes, readings] = await Promise.all([
    readAttributes(caller, sourceOf(field).item.path),
    Promise.all(nodes.map((node) => readPart(caller, node))),
  ]);
  const needed = NEEDED[attributes['text-input-type'] ?? ''];
  const parts = identifyParts(readings);
  if (!needed?.every((part) => parts.includes(part)) || new Set(parts).size < parts.length) return;
  for (const [at, node] of nodes.entries()) {
    const kind = parts[at];
    if (kind) node.datePart = { kind, value: readings[at]?.value };
    Object.assign(node, { role: 'Spinner', editable: undefined });
  }
  const value = joinDate(nodes.flatMap(({ datePart }) => datePart ?? []));
  Object.assign(field, { role: 'Edit', multiLine: false, value });
}

/** Names are in the browser's language, and ranges shrink to the field's `min` and `max`, so both are tried. */
export function identifyParts(readings: readonly Reading[]): (DatePart | undefined)[] {
  const minute = readings.findIndex(({ maximum }) => maximum === 59);
  return readings.map(({ name, maximum }, at) => {
    const named = ENGLISH.exec(name)?.[1]?.toLowerCase() as DatePart | undefined;
    if (named) return named;
    if (maximum === undefined || maximum === 2) return 'period';
    if (maximum === 59) return at === minute ? 'minute' : 'second';
    if (at === minute - 1) return 'hour';
    if (maximum > 999) return 'year';
    return ({ 12: 'month', 31: 'day', 53: 'week', 999: 'millisecond' } as const)[maximum];
  });
}

async function readPart(caller: Caller, node: UiNode): Promise<Reading> {
  const { name } = node;
  const { path } = sourceOf(node).item;
  if (node.role === 'Edit') {
    const text = (await readText(caller, path)) ?? '';
    return { name, value: MORNING.test(text) ? 1 : AFTERNOON.test(text) ? 2 : undefined };
  }
  const [{ valuetext = '' }, current, maximum = 0] = await Promise.all([
    readAttributes(caller, path),
    optional(caller.get<number>(path, 'Value', 'CurrentValue')),
    optional(caller.get<number>(path, 'Value', 'MaximumValue')),
  ]);
  // Chromium says "0" of an empty part, and "00" of one that holds zero. Firefox's number is always 0.
  if (valuetext === '' || valuetext === '0') return { name, maximum };
  return { name, maximum, value: /^\d+$/.test(valuetext) ? Number(valuetext) : current };
}
