import { type KeyStroke, plainKey, textToStrokes } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { quoteIfNeeded } from '@terminator-kit/selector';
import type { Desktop } from '../desktop.ts';
import { locateAll } from '../find/locate.ts';
import type { Found } from '../find/target.ts';
import { isFromPixels } from '../find/treeless.ts';
import { label } from '../find/views.ts';
import type { Acted } from '../input/action.ts';
import type { FocusOptions } from '../input/focus.ts';
import { sendKeys } from '../input/keys.ts';

/** Select All is Home in some toolkits, and these are the same in nearly all. */
export const EMPTY_LINE: KeyStroke[] = [
  plainKey('End'),
  { key: 'Home', modifiers: ['Shift'] },
  plainKey('Backspace'),
];

/** Types where no tree tells what has the focus. `inField` says that it is a field of one line, which can be cleared. */
export async function typeBlind(
  desktop: Desktop,
  element: Found,
  text: string,
  options: FocusOptions & { inField: boolean; clear?: boolean; trailingKeys?: readonly KeyStroke[] },
  progress: Progress,
): Promise<Acted & { cleared: boolean }> {
  const { inField, secret, trailingKeys = [] } = options;
  if (!inField && isFromPixels(element.node)) await refuseCaption(desktop, element, progress);
  const cleared = inField && options.clear !== false;
  const first = EMPTY_LINE.slice(0, cleared ? undefined : Number(inField));
  const strokes = [...first, ...textToStrokes(text), ...trailingKeys];
  const hold = inField ? 'window' : 'application';
  const outcome = await sendKeys(desktop, element, { strokes, hold, secret }, options, progress);
  const warnings = [...outcome.warnings, 'With no tree, the text cannot be read back.'];
  return { ...outcome, warnings, element, method: 'keyboard', cleared };
}

/** A click on a caption leaves the focus where it was, so the text would go into some other field. */
async function refuseCaption(desktop: Desktop, { node, app }: Found, progress: Progress): Promise<void> {
  for (const side of ['rightof', 'below']) {
    const beside = `role:Edit && ${side}:ocr:${quoteIfNeeded(node.name)}`;
    const target = { selectors: [beside], pid: app.owner.pid, timeoutMs: 0 };
    if ((await locateAll(desktop, target, progress)).elements.length === 0) continue;
    const message = `${label(node)} seems to be a label, so no keys were sent`;
    throw new AutomationError('UnsupportedOperation', message, { hint: `The field beside it is ${beside}` });
  }
}
