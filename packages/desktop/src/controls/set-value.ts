import { type KeyStroke, plainKey } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { describe } from '../find/reading.ts';
import { type Found, type Target, targetOf } from '../find/target.ts';
import { label } from '../find/views.ts';
import { type Acted, type ActionOptions, firstThatWorks } from '../input/action.ts';
import { locateForApi, perform } from '../input/perform.ts';
import type { Expectation } from '../observe/outcome.ts';
import {
  cellShows,
  holds,
  passwordGrew,
  textLength,
  toNumber,
  unlessPassword,
} from '../observe/read-back.ts';
import { isPlainNumber } from '../observe/reformatting.ts';
import { isDateField, writeDate } from './dates.ts';
import { fieldLabelledBy, fieldOf, readOnly } from './fields.ts';
import { takesRealInput, withHandlersSkipped } from './handlers.ts';
import { writeNumber } from './numbers.ts';
import { chooseOption } from './options.ts';
import { KEYS_CHANGED_NOTHING, typeText } from './type-text.ts';

const WRITTEN = 'the value that was written';

/** Writes a value, in whichever way the element takes one, and reads it back. */
export async function setValue(
  desktop: Desktop,
  target: Target,
  value: string,
  options: ActionOptions & { verify?: boolean; secret?: boolean },
  progress: Progress,
): Promise<Acted & { secret: boolean }> {
  const found = await locateForApi(desktop, target, progress);
  const { node } = found;
  const meant = fieldLabelledBy(found);
  if (meant)
    return setValue(desktop, targetOf(found.app.element(meant), target.timeoutMs), value, options, progress);
  await describe(desktop, [node], ['value'], progress);
  if (isDateField(node))
    return {
      ...(await writeDate(desktop, found, value, target.timeoutMs, options, progress)),
      secret: false,
    };
  const field = fieldOf(found);
  const again = targetOf(found, target.timeoutMs);
  const secret = field?.password === true;
  const unreadable = secret && (await textLength(desktop, field, progress)) === undefined;
  const readBack = (expect: Expectation): Expectation | undefined =>
    options.verify === false || unreadable ? undefined : expect;
  // A value is all content, except where the platform does not say whether the field can hold a break.
  const literal = field?.multiLine !== undefined || !field;
  const byTyping = async (trailingKeys: KeyStroke[] = []): Promise<Acted> => ({
    ...(await typeText(desktop, again, value, { ...options, literal, trailingKeys }, progress)),
    element: found,
  });
  if (node.range && !node.password && toNumber(value) !== undefined) {
    const asNumber = (): Promise<Acted> => writeNumber(desktop, found, Number(value), options, progress);
    return { ...(await firstThatWorks(asNumber, ...(field ? [byTyping] : []))), secret };
  }
  if (node.role === 'DataItem')
    return { ...(await writeCell(desktop, found, value, byTyping, options, progress)), secret };
  if (node.role === 'ComboBox' && !field)
    return { ...(await chooseOption(desktop, found, value, target.timeoutMs, options, progress)), secret };
  if (!field)
    throw node.range
      ? new AutomationError('InvalidArgument', `${label(node)} takes a number`)
      : readOnly(node);
  const directly = (): Promise<Acted> =>
    perform(
      desktop,
      { ...found, node: field },
      { kind: 'setText', text: value },
      options,
      progress,
      readBack(
        secret
          ? passwordGrew(desktop, value, undefined)
          : unlessPassword(desktop, value, holds(value, WRITTEN)),
      ),
    );
  let acted: Acted;
  if (!field.skipsHandlers) acted = await firstThatWorks(directly, byTyping);
  else if (!takesRealInput(found, options)) acted = withHandlersSkipped(await directly());
  else {
    // The edit is over for the application only once the focus has left the field.
    const typed = await byTyping([plainKey('Tab')]);
    acted = options.verify === false ? typed : await judgeCommitted(typed, value, progress);
  }
  return { ...acted, secret: secret || acted.after?.node.password === true };
}

/** The handlers that run as the focus leaves may rewrite the value, or put the old one back. */
async function judgeCommitted(typed: Acted, value: string, progress: Progress): Promise<Acted> {
  const { after, app } = typed;
  if (!app) return typed;
  const warnings = typed.warnings.filter((warning) => warning !== KEYS_CHANGED_NOTHING);
  const expect = holds(value, WRITTEN);
  const unmet = after && !after.node.password ? await expect.unmet(after, progress) : undefined;
  if (after && unmet !== undefined) {
    const tolerated = expect.tolerated?.(after);
    const data = { effect: 'none', delivered: true };
    if (!tolerated) throw new AutomationError('NoEffect', `${label(after.node)} ${unmet}`, { data });
    warnings.push(`${label(after.node)} ${tolerated}.`);
  }
  return { ...typed, effect: 'confirmed', warnings: [...new Set(warnings)] };
}

/** A sheet's cell takes a number directly, and text only by being typed into. */
function writeCell(
  desktop: Desktop,
  cell: Found,
  value: string,
  byTyping: () => Promise<Acted>,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted> {
  if (!isPlainNumber(value)) return byTyping();
  const write = { kind: 'setNumber', value: Number(value) } as const;
  return firstThatWorks(() => perform(desktop, cell, write, options, progress, cellShows(value)), byTyping);
}
