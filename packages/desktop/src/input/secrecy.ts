import { flatten, type KeyStroke } from '@terminator-kit/accessibility';
import { type Element, focusedIn } from '../find/views.ts';
import type { Outcome } from '../observe/outcome.ts';

/** The keys may have gone to a password field. Some fields show that they are one only once they hold text. */
export function keysWereSecret(element: Element, strokes: readonly KeyStroke[], { after }: Outcome): boolean {
  return [element, after].some((reading) => reading && maySpellPassword(reading, strokes));
}

export function maySpellPassword({ node, window, app }: Element, strokes: readonly KeyStroke[]): boolean {
  const characters = strokes.some((stroke) => 'character' in stroke && stroke.modifiers.length === 0);
  if (node.password || focusedIn(window.node)?.password) return characters || node.password === true;
  const movesFocus = strokes.some((stroke) => 'key' in stroke && stroke.key !== 'Backspace');
  const mayHoldOne = app.narrowedTo !== undefined || flatten(window.node).some(({ password }) => password);
  return characters && movesFocus && mayHoldOne;
}
