import type { Point, UiNode } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { describe } from '../find/reading.ts';
import { type Found, type Target, targetOf } from '../find/target.ts';
import { isFromPixels } from '../find/treeless.ts';
import { type Acted, type ActionOptions, firstThatWorks } from '../input/action.ts';
import { perform } from '../input/perform.ts';
import { click } from '../input/pointer.ts';
import type { Expectation } from '../observe/outcome.ts';
import { expectationOfPress } from '../observe/press-effects.ts';
import { takesRealInput, withHandlersSkipped } from './handlers.ts';
import { withTrueStates } from './menus.ts';

const INDICATOR_PIXELS = 8;

/** Where one of these has no default action, a click does the same. */
const PRESSABLE = [
  'Button',
  'CheckBox',
  'RadioButton',
  'MenuItem',
  'TabItem',
  'ListItem',
  'TreeItem',
  'Hyperlink',
  'ComboBox',
];

/** Presses a found element: by its default action, or by pointer where that action is missing or does less. */
export function press(
  desktop: Desktop,
  element: Found,
  timeoutMs: number,
  options: ActionOptions,
  progress: Progress,
  expect?: Expectation,
): Promise<Acted> {
  const byApi = (): Promise<Acted> =>
    perform(desktop, element, { kind: 'invoke' }, options, progress, expect);
  const byPointer = async (): Promise<Acted> => {
    const again = targetOf(element, timeoutMs);
    // The label of a check box may be far wider than what takes a click.
    const position = element.node.skipsHandlers
      ? await onIndicator(desktop, element.node, progress)
      : undefined;
    const clicking = { ...options, position, restoreCursor: true };
    return { ...(await click(desktop, again, clicking, progress, expect)), element };
  };
  if (element.node.actionBlocks && element.node.visible && takesRealInput(element, options))
    return byPointer();
  if (!element.node.skipsHandlers) return firstThatWorks(byApi, byPointer);
  return takesRealInput(element, options) ? byPointer() : byApi().then(withHandlersSkipped);
}

async function onIndicator(desktop: Desktop, node: UiNode, progress: Progress): Promise<Point | undefined> {
  await describe(desktop, [node], ['bounds'], progress);
  return node.bounds && { x: Math.min(50, (100 * INDICATOR_PIXELS) / node.bounds.width), y: 50 };
}

export function invoke(
  desktop: Desktop,
  target: Target,
  options: ActionOptions & { action?: string },
  progress: Progress,
): Promise<Acted> {
  return withTrueStates(desktop, target, options, progress, (element) =>
    invokeFound(desktop, element, target.timeoutMs, options, progress),
  );
}

function invokeFound(
  desktop: Desktop,
  element: Found,
  timeoutMs: number,
  options: ActionOptions & { action?: string },
  progress: Progress,
): Promise<Acted> {
  const expect = expectationOfPress(element.node);
  if (options.action === undefined && (PRESSABLE.includes(element.node.role) || isFromPixels(element.node)))
    return press(desktop, element, timeoutMs, options, progress, expect);
  return perform(
    desktop,
    element,
    { kind: 'invoke', name: options.action },
    options,
    progress,
    options.action ? undefined : expect,
  );
}
