import { type KeyStroke, textToStrokes } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import type { Found } from '../find/target.ts';
import type { Acted } from '../input/action.ts';
import type { FocusOptions } from '../input/focus.ts';
import { sendKeys } from '../input/keys.ts';

/** Select All is Home in some toolkits, and these are the same in nearly all. */
export const EMPTY_LINE: KeyStroke[] = [
  { key: 'End', modifiers: [] },
  { key: 'Home', modifiers: ['Shift'] },
  { key: 'Backspace', modifiers: [] },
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
  const cleared = inField && options.clear !== false;
  const first = EMPTY_LINE.slice(0, cleared ? undefined : Number(inField));
  const strokes = [...first, ...textToStrokes(text), ...trailingKeys];
  const hold = inField ? 'window' : 'application';
  const outcome = await sendKeys(desktop, element, { strokes, hold, secret }, options, progress);
  const warnings = [...outcome.warnings, 'With no tree, the text cannot be read back.'];
  return { ...outcome, warnings, element, method: 'keyboard', cleared };
}
