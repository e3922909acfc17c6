import { type KeyStroke, plainKey } from '@terminator-kit/accessibility';
import { AutomationError, type Progress, toAutomationError } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { type Element, label } from '../find/views.ts';
import type { Hold, Typist } from './typist.ts';

const BACKSPACE: KeyStroke = plainKey('Backspace');

export function selectAll({ driver }: Desktop): KeyStroke {
  return { character: 'a', modifiers: [driver.shortcutModifier ?? 'Ctrl'] };
}

/** A paragraph, in which Select All takes the whole document. */
export function isPartOfDocument({ node, app }: Element): boolean {
  if (['Edit', 'Spinner', 'ComboBox'].includes(node.role) || node.textBox) return false;
  const [parent] = app.ancestorsOf(node);
  const inEditor = parent?.editable === true;
  return inEditor || (node.role === 'Text' && !app.ancestorsOf(node).some(({ page }) => page));
}

/** Empties the field that has the focus, and nothing around it. */
export async function clearField(
  desktop: Desktop,
  field: Element,
  typist: Typist,
  hold: Hold,
  progress: Progress,
): Promise<void> {
  const { tree } = desktop.driver;
  const { treeLagMs } = tree.pacing(field.app.owner.pid);
  const before = (await typist.length(progress)) ?? 0;
  /** Gives the length of the text that is seen to be left. */
  const press = async (from: number, ...strokes: KeyStroke[]): Promise<number> => {
    // One at a time: together they would also empty a field that has just taken the focus.
    await typist.type({ strokes, hold, secret: true }, 0, progress).catch((error: unknown) => {
      const { code, message, hint, data } = toAutomationError(error);
      const details = { hint, cause: error, data: { ...data, keys_sent: 0 } };
      throw new AutomationError(
        code,
        `${message.replace(/; \d+ of .*/, '')} before any text was sent`,
        details,
      );
    });
    await typist.land(0, progress);
    return from && ((await typist.awaitLength((now) => now !== from, treeLagMs, progress)) ?? 0);
  };
  const selectText = (): Promise<boolean> => tree.perform(field.node, { kind: 'selectText' }, progress);
  if (!isPartOfDocument(field)) {
    // Under some key bindings the shortcut only moves the caret, or does nothing.
    const left = await press(before, selectAll(desktop), BACKSPACE);
    // An emptied rich editor keeps its last line break.
    const emptied = left === 0 || (left === 1 && before > 2);
    if (!emptied && (await selectText())) await press(left, BACKSPACE);
  } else if (await selectText()) await press(before, BACKSPACE);
  else {
    throw new AutomationError('UnsupportedOperation', `${label(field.node)} cannot be cleared by itself`, {
      hint: 'Select its text with press_key, and type with clear_before_typing off.',
    });
  }
}
