import { type KeyStroke, UNKNOWN_CHARACTER } from '@terminator-kit/accessibility';
import { isShortcut } from './gestures.ts';

/** A field's text on either side of the caret. */
interface Draft {
  head: string;
  tail: string;
  allSelected: boolean;
}

function isSelectAll(stroke: KeyStroke): boolean {
  return isShortcut(stroke) && 'character' in stroke && stroke.character === 'a';
}

export function selects(stroke: KeyStroke): boolean {
  return (
    isSelectAll(stroke) ||
    ('key' in stroke &&
      stroke.modifiers.includes('Shift') &&
      !['Backspace', 'Delete', 'Insert'].includes(stroke.key))
  );
}

export function onlyMoves(stroke: KeyStroke): boolean {
  return 'key' in stroke ? ['Left', 'Right', 'Home', 'End'].includes(stroke.key) : isSelectAll(stroke);
}

/** Whether the key may put text into a field. */
export function enters(stroke: KeyStroke): boolean {
  if ('key' in stroke) return stroke.key === 'Insert' && stroke.modifiers.includes('Shift');
  return !isShortcut(stroke) || stroke.character === 'v';
}

/**
 * The text that a field would hold after each key, with the caret first at its end. The list stops short at a key
 * whose effect cannot be known, such as a paste.
 */
export function textsAfter(was: string, allSelected: boolean, strokes: readonly KeyStroke[]): string[] {
  const texts: string[] = [];
  let draft: Draft | undefined = { head: was, tail: '', allSelected };
  for (const stroke of strokes) {
    draft = press(draft, stroke);
    if (!draft) break;
    texts.push(draft.head + draft.tail);
  }
  return texts;
}

function press(draft: Draft, stroke: KeyStroke): Draft | undefined {
  if (isSelectAll(stroke)) return { ...draft, allSelected: true };
  if (stroke.modifiers.length > 0) return undefined;
  const { head, tail, allSelected } = draft;
  const at = (before: string, after: string): Draft => ({ head: before, tail: after, allSelected: false });
  if ('character' in stroke) {
    if (stroke.character === UNKNOWN_CHARACTER) return undefined;
    return allSelected ? at(stroke.character, '') : at(head + stroke.character, tail);
  }
  const last = [...head.slice(-2)].at(-1) ?? '';
  const [first = ''] = tail.slice(0, 2);
  const [shorterHead, shorterTail] = [head.slice(0, head.length - last.length), tail.slice(first.length)];
  const { key } = stroke;
  if (key === 'Home' || (allSelected && key === 'Left')) return at('', head + tail);
  if (key === 'End' || (allSelected && key === 'Right')) return at(head + tail, '');
  if (key === 'Left') return at(shorterHead, last + tail);
  if (key === 'Right') return at(head + first, shorterTail);
  if (key !== 'Backspace' && key !== 'Delete') return undefined;
  return allSelected ? at('', '') : key === 'Delete' ? at(head, shorterTail) : at(shorterHead, tail);
}

/** The keys, less each character that Backspace took back at once. */
export function withoutCorrections(strokes: readonly KeyStroke[]): KeyStroke[] {
  const kept: KeyStroke[] = [];
  for (const stroke of strokes) {
    const last = kept.at(-1);
    const erases = 'key' in stroke && stroke.key === 'Backspace' && stroke.modifiers.length === 0;
    if (erases && last && 'character' in last && !isShortcut(last)) kept.pop();
    else kept.push(stroke);
  }
  return kept;
}

/** Each stretch of plain characters among the keys. */
export function wordsIn(strokes: readonly KeyStroke[]): string[] {
  const text = withoutCorrections(strokes)
    .map((stroke) => ('character' in stroke && !isShortcut(stroke) ? stroke.character : UNKNOWN_CHARACTER))
    .join('');
  return text.split(UNKNOWN_CHARACTER).filter(Boolean);
}
