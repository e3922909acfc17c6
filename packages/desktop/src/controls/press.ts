import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { type Found, type Target, targetOf } from '../find/target.ts';
import { type Acted, type ActionOptions, firstThatWorks } from '../input/action.ts';
import { locateForApi, perform } from '../input/perform.ts';
import { click } from '../input/pointer.ts';
import type { Expectation } from '../observe/outcome.ts';
import { expectationOfPress } from '../observe/press-effects.ts';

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

/** Presses a found element: by its default action, or by pointer where it has none, as GTK 4's check boxes. */
export function press(
  desktop: Desktop,
  element: Found,
  timeoutMs: number,
  options: ActionOptions,
  progress: Progress,
  expect?: Expectation,
): Promise<Acted> {
  return firstThatWorks(
    () => perform(desktop, element, { kind: 'invoke' }, options, progress, expect),
    async () => ({
      ...(await click(
        desktop,
        targetOf(element, timeoutMs),
        { ...options, restoreCursor: true },
        progress,
        expect,
      )),
      element,
    }),
  );
}

export async function invoke(
  desktop: Desktop,
  target: Target,
  options: ActionOptions & { action?: string },
  progress: Progress,
): Promise<Acted> {
  const element = await locateForApi(desktop, target, progress);
  const expect = expectationOfPress(element.node);
  if (options.action === undefined && PRESSABLE.includes(element.node.role))
    return press(desktop, element, target.timeoutMs, options, progress, expect);
  return perform(
    desktop,
    element,
    { kind: 'invoke', name: options.action },
    options,
    progress,
    options.action ? undefined : expect,
  );
}
