import { plainKey, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { DEFAULT_PATIENCE_MS, type Desktop } from '../desktop.ts';
import { describe } from '../find/reading.ts';
import { type Found, type Target, targetOf } from '../find/target.ts';
import { label } from '../find/views.ts';
import { type Acted, type ActionOptions, afterEarlierInput } from '../input/action.ts';
import { locateForKeys } from '../input/focus.ts';
import { sendKeys } from '../input/keys.ts';
import { locateForApi, perform } from '../input/perform.ts';
import type { Expectation, Outcome } from '../observe/outcome.ts';
import { takesRealInput, withHandlersSkipped } from './handlers.ts';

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

export async function writeNumber(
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
  const expect: Expectation = {
    unmet: ({ node }) =>
      Math.abs(rangeOf(node).current - value) <= tolerance ? undefined : `holds ${node.value}, not ${value}`,
  };
  const written = await perform(desktop, element, { kind: 'setNumber', value }, options, progress, expect);
  if (!element.node.skipsHandlers) return written;
  if (!takesRealInput(element, options)) return withHandlersSkipped(written);
  const left = await endEdit(desktop, element, expect, options, progress).catch((error: unknown) => {
    throw afterEarlierInput(error);
  });
  return { ...written, ...left, changes: [...written.changes, ...left.changes] };
}

/** The number is not typed, since its decimal mark is the locale's. But the edit is over only once the focus has left. */
async function endEdit(
  desktop: Desktop,
  written: Found,
  expect: Expectation,
  options: ActionOptions,
  progress: Progress,
): Promise<Outcome> {
  const target = targetOf(written, options.patienceMs ?? DEFAULT_PATIENCE_MS);
  const { element } = await locateForKeys(desktop, target, options, progress);
  const strokes = [plainKey('Tab')];
  return sendKeys(desktop, element, { strokes, hold: 'element', expect }, options, progress);
}
