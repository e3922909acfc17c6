import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { describe } from '../find/reading.ts';
import { type Found, type Target, targetOf } from '../find/target.ts';
import { label } from '../find/views.ts';
import { type Acted, type ActionOptions, firstThatWorks } from '../input/action.ts';
import { type FocusOptions, locateForKeys } from '../input/focus.ts';
import { locateForApi, perform } from '../input/perform.ts';
import type { Expectation } from '../observe/outcome.ts';
import {
  cellShows,
  holdsValue,
  passwordGrew,
  passwordLength,
  toNumber,
  unlessPassword,
} from '../observe/read-back.ts';
import { fieldOf, readOnly } from './fields.ts';
import { writeNumber } from './numbers.ts';
import { chooseOption } from './options.ts';
import { typeIntoCell, typeText } from './type-text.ts';

/** Writes a value, in whichever way the element takes one, and reads it back. */
export async function setValue(
  desktop: Desktop,
  target: Target,
  value: string,
  options: ActionOptions & { verify?: boolean },
  progress: Progress,
): Promise<Acted & { secret: boolean }> {
  const found = await locateForApi(desktop, target, progress);
  const { node } = found;
  await describe(desktop, [node], ['value'], progress);
  const field = fieldOf(found);
  const again = targetOf(found, target.timeoutMs);
  const secret = field?.password === true;
  const unreadable = secret && (await passwordLength(desktop, field, progress)) === undefined;
  const readBack = (expect: Expectation): Expectation | undefined =>
    options.verify === false || unreadable ? undefined : expect;
  const byTyping = async (): Promise<Acted> => ({
    ...(await typeText(desktop, again, value, options, progress)),
    element: found,
  });
  if (node.range && !node.password && toNumber(value) !== undefined) {
    const asNumber = (): Promise<Acted> => writeNumber(desktop, found, Number(value), options, progress);
    return { ...(await firstThatWorks(asNumber, ...(field ? [byTyping] : []))), secret };
  }
  if (node.role === 'DataItem')
    return { ...(await writeCell(desktop, found, value, target.timeoutMs, options, progress)), secret };
  if (node.role === 'ComboBox' && !field)
    return { ...(await chooseOption(desktop, found, value, target.timeoutMs, options, progress)), secret };
  if (!field)
    throw node.range
      ? new AutomationError('InvalidArgument', `${label(node)} takes a number`)
      : readOnly(node);
  const acted = await firstThatWorks<Acted>(
    () =>
      perform(
        desktop,
        { ...found, node: field },
        { kind: 'setText', text: value },
        options,
        progress,
        readBack(
          secret
            ? passwordGrew(desktop, value, undefined)
            : unlessPassword(desktop, value, holdsValue(value)),
        ),
      ),
    byTyping,
  );
  return { ...acted, secret: secret || acted.after?.node.password === true };
}

/** A sheet's cell takes a number directly, and text only by being typed into. */
async function writeCell(
  desktop: Desktop,
  cell: Found,
  value: string,
  timeoutMs: number,
  options: FocusOptions,
  progress: Progress,
): Promise<Acted> {
  const byKeys = async (): Promise<Acted> => {
    if (!cell.node.editable) {
      throw new AutomationError('UnsupportedOperation', `${label(cell.node)} takes no value directly`, {
        hint: 'If it can be edited, double-click it and type into its window.',
      });
    }
    const { element } = await locateForKeys(desktop, targetOf(cell, timeoutMs), options, progress);
    return { ...(await typeIntoCell(desktop, element, value, options, progress)), element: cell };
  };
  const number = toNumber(value);
  if (number === undefined) return byKeys();
  const expect = cellShows(value);
  return firstThatWorks(
    () => perform(desktop, cell, { kind: 'setNumber', value: number }, options, progress, expect),
    byKeys,
  );
}
