import type { UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { describe } from '../find/reading.ts';
import type { Found, Target } from '../find/target.ts';
import { label } from '../find/views.ts';
import type { Acted, ActionOptions } from '../input/action.ts';
import { locateForApi, perform } from '../input/perform.ts';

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

export function writeNumber(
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
