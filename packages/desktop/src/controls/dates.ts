import {
  type DateBox,
  digitsOf,
  flatten,
  joinDate,
  type KeyStroke,
  plainKey,
  textToStrokes,
  type UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { refresh } from '../find/reading.ts';
import { type Found, targetOf } from '../find/target.ts';
import { type Element, label } from '../find/views.ts';
import { type Acted, afterEarlierInput } from '../input/action.ts';
import { type FocusOptions, locateForKeys } from '../input/focus.ts';
import { sendKeys } from '../input/keys.ts';
import type { Outcome } from '../observe/outcome.ts';
import { splitDate } from './date-text.ts';
import { readOnly } from './fields.ts';

/** The larger go first, since a month may cut short the day that is there. */
const ORDER = ['year', 'month', 'week', 'day', 'hour', 'minute', 'second', 'millisecond', 'period'];
const EXAMPLE = {
  year: 2027,
  month: 3,
  week: 10,
  day: 29,
  hour: 2,
  minute: 30,
  second: 0,
  millisecond: 0,
  period: 2,
};

export function isDateField(node: UiNode): boolean {
  return node.role === 'Edit' && flatten(node).some(({ datePart }) => datePart);
}

function boxesOf(field: UiNode): (DateBox & { node: UiNode })[] {
  return flatten(field).flatMap((node) => (node.datePart ? { ...node.datePart, node } : []));
}

/** Types a date or a time box by box, and reads back each and then the whole. */
export async function writeDate(
  desktop: Desktop,
  field: Found,
  text: string,
  timeoutMs: number,
  options: FocusOptions,
  progress: Progress,
): Promise<Acted> {
  if (!field.node.editable) throw readOnly(field.node);
  const wanted = parse(field.node, text).sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
  await options.announce?.(field, progress);
  const outcomes: Outcome[] = [];
  let now: Element = field;
  try {
    for (const box of wanted) {
      const held = boxesOf(now.node).find(({ kind }) => kind === box.kind);
      if (!held || held.value === box.value) continue;
      const target = targetOf(now.app.element(held.node), timeoutMs);
      const typed = await fill(
        desktop,
        (await locateForKeys(desktop, target, options, progress)).element,
        box,
        options,
        progress,
      );
      outcomes.push(typed);
      const again = typed.app?.byRef(field.node.ref);
      now = typed.app && again ? typed.app.element(again) : await refresh(desktop, field, {}, progress);
    }
  } catch (error) {
    throw outcomes.length > 0 ? afterEarlierInput(error) : error;
  }
  if (now.node.value !== joinDate(wanted)) {
    const message = `${label(field.node)} holds ${JSON.stringify(now.node.value)}, not ${joinDate(wanted)}`;
    throw new AutomationError('NoEffect', message, {
      data: { effect: 'none', delivered: outcomes.length > 0 },
    });
  }
  return {
    effect: 'confirmed',
    changes: outcomes.at(-1)?.changes ?? [],
    openedWindows: outcomes.flatMap(({ openedWindows }) => openedWindows),
    closedWindows: outcomes.flatMap(({ closedWindows }) => closedWindows),
    warnings: outcomes.flatMap(({ warnings }) => warnings),
    after: now,
    app: now.app,
    element: field,
    method: 'keyboard',
  };
}

function parse(field: UiNode, text: string): DateBox[] {
  const kinds = boxesOf(field).map(({ kind }) => kind);
  const wanted = splitDate(text, kinds);
  if (wanted) return wanted;
  const example = joinDate(kinds.map((kind) => ({ kind, value: EXAMPLE[kind] })));
  throw new AutomationError('InvalidArgument', `${label(field)} cannot hold ${JSON.stringify(text)}`, {
    hint: `Nothing was sent. Give it in the form ${example}, or in the order of its boxes: ${kinds.join(', ')}.`,
  });
}

function fill(
  desktop: Desktop,
  element: Element,
  box: DateBox,
  options: FocusOptions,
  progress: Progress,
): Promise<Outcome> {
  const keys = box.kind === 'period' ? (box.value === 1 ? 'a' : 'p') : digitsOf(box);
  const strokes: KeyStroke[] = box.value === undefined ? [plainKey('Backspace')] : textToStrokes(keys);
  const unmet = ({ node }: Element): string | undefined =>
    node.datePart?.value === box.value
      ? undefined
      : `did not take ${box.value === undefined ? 'Backspace' : keys}`;
  return sendKeys(desktop, element, { strokes, hold: 'element', expect: { unmet } }, options, progress);
}
