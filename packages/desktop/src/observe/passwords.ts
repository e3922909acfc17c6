import { flatten, type KeyStroke, type UiNode } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import type { Expectation, Outcome } from './effects.ts';
import { focusedIn } from '../input/focus.ts';
import { DEFAULT_PATIENCE_MS, type Element } from '../find/views.ts';

/** The keys may have gone to a password field. Some fields show that they are one only once they hold text. */
export function keysWereSecret(element: Element, strokes: readonly KeyStroke[], { after }: Outcome): boolean {
  return [element, after].some((reading) => reading && mayReachPassword(reading, strokes));
}

function mayReachPassword({ node, window, app }: Element, strokes: readonly KeyStroke[]): boolean {
  const characters = strokes.some((stroke) => 'character' in stroke && stroke.modifiers.length === 0);
  if (node.password || focusedIn(window.node)?.password) return characters || node.password === true;
  const movesFocus = strokes.some((stroke) => 'key' in stroke && stroke.key !== 'Backspace');
  const mayHoldOne = app.narrowedTo !== undefined || flatten(window.node).some(({ password }) => password);
  return characters && movesFocus && mayHoldOne;
}

export function passwordLength(
  desktop: Desktop,
  node: UiNode,
  progress: Progress,
): Promise<number | undefined> {
  return desktop.attend(node.owner, DEFAULT_PATIENCE_MS, progress, (attended) =>
    desktop.driver.tree.textLength(node, attended),
  );
}

/** A password is confirmed by its length alone. */
export function passwordGrew(desktop: Desktop, text: string, lengthBefore: number | undefined): Expectation {
  const added = [[...text].length, text.length];
  return {
    async unmet({ node }, progress) {
      const length = await passwordLength(desktop, node, progress);
      return length !== undefined && added.includes(length - (lengthBefore ?? 0))
        ? undefined
        : 'does not hold as many characters as were entered';
    },
  };
}

/** Expects `plain` of a field, unless it turns out to be an empty password field that has now been filled. */
export function unlessPassword(desktop: Desktop, text: string, plain: Expectation): Expectation {
  const secret = passwordGrew(desktop, text, undefined);
  return { unmet: (now, progress) => (now.node.password ? secret : plain).unmet(now, progress) };
}
