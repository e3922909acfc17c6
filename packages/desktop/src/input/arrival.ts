import type { KeyStroke } from '@terminator-kit/accessibility';
import { hasCode, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { type AppView, type Element, focusedIn, label } from '../find/views.ts';
import { doubted, type Outcome } from '../observe/outcome.ts';
import { readWithValues, REREAD_MS } from '../observe/settle.ts';
import { afterDelivery } from './action.ts';

const EDITING_KEYS = ['Backspace', 'Delete', 'Home', 'End'];
const EDITING_SHORTCUTS = [...'acvxz'];

const commandKeys = ({ modifiers }: KeyStroke): string[] =>
  modifiers.filter((held) => !held.endsWith('Shift'));

/** In a field, any key may do so but those that write, erase, select or paste. */
export function mayMoveFocus(stroke: KeyStroke): boolean {
  if ('key' in stroke) return !EDITING_KEYS.includes(stroke.key);
  const edits = (held: string): boolean =>
    /Ctrl|Win/.test(held) && EDITING_SHORTCUTS.includes(stroke.character);
  return !commandKeys(stroke).every(edits);
}

/** The characters that the keys end with. */
function closingText(strokes: readonly KeyStroke[]): string {
  const written = strokes.map((stroke) =>
    'character' in stroke && commandKeys(stroke).length === 0 ? stroke.character : '',
  );
  return written.slice(written.lastIndexOf('') + 1).join('');
}

/**
 * No look at the focus follows the last burst. If keys that stay in their field left it without the focus, and
 * without their text, then whatever has changed may be the work of the keys that went elsewhere.
 */
export async function judgeArrival(
  desktop: Desktop,
  { window }: Element,
  strokes: readonly KeyStroke[],
  outcome: Outcome,
  progress: Progress,
): Promise<Outcome> {
  const field = focusedIn(window.node);
  if (!field?.editable || field.cell || !outcome.app || strokes.some(mayMoveFocus)) return outcome;
  const { pid } = field.owner;
  const text = field.password ? '' : closingText(strokes);
  const until = performance.now() + desktop.driver.tree.pacing(pid).treeLagMs;
  for (let app: AppView = outcome.app; ;) {
    const now = app.byRef(field.ref);
    if (text && now?.value !== field.value && now?.value?.includes(text)) return outcome;
    if (!now?.enabled || !focusedIn(now) || app.element(now).window.native?.active === false) {
      const warning = `${label(field)} lost the focus as the last keys were sent, so they may have gone elsewhere.`;
      return doubted(outcome, warning);
    }
    if (!text || app.askedAt >= until) return outcome;
    await desktop.nextChange(REREAD_MS, progress, pid);
    try {
      app = await readWithValues(desktop, app, progress);
    } catch (error) {
      if (!hasCode(error, 'ApplicationNotResponding')) throw afterDelivery(error);
      const warning = `The keys were sent, but ${error.message}, so not all their effect is known.`;
      return doubted(outcome, warning);
    }
  }
}
