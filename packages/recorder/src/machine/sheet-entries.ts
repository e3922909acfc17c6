import { flatten, type KeyStroke, plainKey } from '@terminator-kit/accessibility';
import { isField } from './controls.ts';
import type { Outcome } from './outcomes.ts';

const ENDING_KEYS = ['Enter', 'Tab', 'Escape'];
const ARROWS = ['Up', 'Down', 'Left', 'Right'];
const MOVING_KEYS = [...ARROWS, 'Home', 'End', 'PageUp', 'PageDown', 'Delete'];
/** A sheet completes no formula or number, and shows it as it sees fit. */
const NO_TEXT = /^[=+-]|^\P{L}*$/u;
/** In one, an arrow or a click adds a cell's address, and ends nothing. */
export const FORMULA = /^[=+-]/;

/** How far the typing in a spreadsheet has got. */
export interface Editing {
  /** A cell's editor may be open, so that keys would add to what it holds. */
  isOpen: boolean;
  /** All that has been typed, if the last step opened the editor by typing it. */
  typed?: { text: string; cell?: string };
}

export function editingAfter(outcome: Outcome, isOpen = false): Editing {
  const { node, window } = outcome.element;
  if (!flatten(window.node).some(({ sheet, visible }) => sheet && visible)) return { isOpen };
  if (outcome.kind === 'entry') return { isOpen: false };
  if (outcome.kind === 'click')
    return { isOpen: isOpen || outcome.double === true || isField(outcome.element) };
  if (outcome.kind !== 'keys')
    return { isOpen: isOpen || outcome.kind === 'text' || outcome.kind === 'secret' };
  const { strokes, cell, warning } = outcome;
  if (strokes.every((stroke) => ENDING_KEYS.includes(bareKey(stroke)))) return { isOpen: false };
  const moves = (stroke: KeyStroke): boolean =>
    stroke.modifiers.includes('Ctrl') || ('key' in stroke && MOVING_KEYS.includes(stroke.key));
  if (strokes.every(moves)) return { isOpen };
  const characters = strokes.flatMap((stroke) =>
    'character' in stroke && stroke.modifiers.length === 0 ? stroke.character : [],
  );
  const isWhole = !isOpen && !warning && node === window.node && characters.length === strokes.length;
  return { isOpen: true, typed: isWhole ? { text: characters.join(''), cell } : undefined };
}

/**
 * Typing and the key that ends it, as one entry. Unlike bare keys it is read back in a replay, and is not completed
 * from the column, so its value is what the person's cell came to hold.
 */
export function entryEndedBy(
  outcome: Outcome,
  { text, cell }: NonNullable<Editing['typed']>,
): { entry: Outcome; rest?: Outcome } | undefined {
  const { element, later } = outcome;
  const ending = endingOf(outcome, text);
  if (!ending) return undefined;
  const { leave, rest } = ending;
  const cells = later?.nodes.filter((node) => node.cell && node.visible) ?? [];
  const exact = cells.filter(({ value }) => value === text);
  const holders =
    exact.length > 0 || NO_TEXT.test(text)
      ? exact
      : cells.filter(({ value }) => value?.toLowerCase().startsWith(text.toLowerCase()));
  const [value, other] = NO_TEXT.test(text) ? [text] : new Set(holders.map((holder) => holder.value));
  if (value === undefined || other !== undefined) return undefined;
  const name = cell ?? (holders.length === 1 ? holders[0]?.name : undefined);
  const window = element.app.element(element.window.node);
  return { entry: { kind: 'entry', element: window, value, leave, cell: name, later }, rest };
}

/** An entry is replayed with Enter or Tab. So one that an arrow ends takes Tab, and then comes back before it moves on. */
function endingOf(outcome: Outcome, text: string): { leave: 'Enter' | 'Tab'; rest?: Outcome } | undefined {
  if (outcome.kind === 'click')
    return outcome.element.node.cell && !FORMULA.test(text) ? { leave: 'Tab', rest: outcome } : undefined;
  if (outcome.kind !== 'keys') return undefined;
  const [key = '', more] = outcome.strokes.map(bareKey);
  if (key === 'Enter' || key === 'Tab') return more === undefined ? { leave: key } : undefined;
  if (!ARROWS.includes(key) || FORMULA.test(text)) return undefined;
  const strokes = [plainKey('Left'), ...outcome.strokes];
  return { leave: 'Tab', rest: { ...outcome, strokes } };
}

export function bareKey(stroke: KeyStroke): string {
  return 'key' in stroke && stroke.modifiers.length === 0 ? stroke.key : '';
}
