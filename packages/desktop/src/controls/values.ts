import type { UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { writeCell } from './cells.ts';
import type { Desktop } from '../desktop.ts';
import type { Expectation } from '../observe/effects.ts';
import { firstThatWorks, locateForApi, perform, press } from '../input/invoke.ts';
import { fieldOf, readOnly, typeText } from '../input/keyboard.ts';
import { type Found, type Target, targetOf } from '../find/locate.ts';
import { chooseOption } from './options.ts';
import { passwordGrew, passwordLength, unlessPassword } from '../observe/passwords.ts';
import { type Acted, click } from '../input/pointer.ts';
import { holdsValue, toNumber } from '../observe/read-back.ts';
import type { ActionOptions } from '../input/readiness.ts';
import { describe, label } from '../find/views.ts';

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

export async function setRangeValue(
  desktop: Desktop,
  target: Target,
  value: number,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted> {
  const found = await locateForApi(desktop, target, progress);
  await describe(desktop, [found.node], ['value'], progress);
  return writeNumber(desktop, found, value, options, progress);
}

export function rangeOf(node: UiNode): NonNullable<UiNode['range']> {
  if (node.range) return node.range;
  throw new AutomationError('UnsupportedOperation', `${label(node)} has no numeric value`);
}

function writeNumber(
  desktop: Desktop,
  element: Found,
  value: number,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted> {
  const { minimum, maximum } = rangeOf(element.node);
  if (maximum > minimum && (value < minimum || value > maximum)) {
    throw new AutomationError(
      'InvalidArgument',
      `${label(element.node)} takes values from ${minimum} to ${maximum}, not ${value}`,
    );
  }
  // Some toolkits keep the value in single precision.
  const tolerance = Math.max(1, Math.abs(value)) * 1e-6;
  return perform(desktop, element, { kind: 'setNumber', value }, options, progress, {
    unmet: ({ node }) =>
      Math.abs(rangeOf(node).current - value) <= tolerance ? undefined : `holds ${node.value}, not ${value}`,
  });
}

/** Checks or selects an element, or undoes that. One that is already so is left alone. */
export async function setState(
  desktop: Desktop,
  target: Target,
  kind: 'toggled' | 'selected',
  state: boolean,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted> {
  const element = await locateForApi(desktop, target, progress);
  const { node } = element;
  // A toggle button or a table's check cell may have the state only while it is on.
  const checks =
    node.toggled !== undefined || (kind === 'toggled' && (await hasToggle(desktop, node, progress)));
  if (node.role === 'TabItem' && node.selected === undefined && state)
    return press(desktop, element, target.timeoutMs, options, progress);
  const read = (one: UiNode): boolean => (checks ? one.toggled : one.selected) === true;
  if (!checks && (kind === 'toggled' || node.selected === undefined)) {
    throw new AutomationError('UnsupportedOperation', `${label(node)} cannot be ${kind}`);
  }
  if (read(node) === state && !node.mixed) {
    return {
      effect: 'confirmed',
      changes: [],
      openedWindows: [],
      closedWindows: [],
      warnings: [],
      element,
      after: element,
      app: element.app,
      method: 'already_set',
    };
  }
  if (node.role === 'RadioButton' && !state) {
    throw new AutomationError(
      'UnsupportedOperation',
      `${label(node)} is cleared only by choosing another button of its group`,
    );
  }
  const word = checks ? 'checked' : 'selected';
  const expect: Expectation = {
    unmet: (now) => (read(now.node) === state ? undefined : `is still ${state ? 'not ' : ''}${word}`),
  };
  if (checks) return press(desktop, element, target.timeoutMs, options, progress, expect);
  const byApi = (): Promise<Acted> =>
    perform(desktop, element, { kind: 'select', selected: state }, options, progress, expect);
  if (!state) return byApi();
  return firstThatWorks(byApi, async () => ({
    ...(await click(desktop, targetOf(element, target.timeoutMs), options, progress, expect)),
    element,
  }));
}

async function hasToggle(desktop: Desktop, node: UiNode, progress: Progress): Promise<boolean> {
  if (node.role === 'DataItem') await describe(desktop, [node], ['actions'], progress);
  return node.role === 'Button' || node.actions?.[0] === 'toggle';
}
