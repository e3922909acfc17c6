import {
  flatten,
  type KeyStroke,
  type NamedKey,
  textToStrokes,
  type UiNode,
} from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { describe, refresh } from '../find/reading.ts';
import type { Found, Target } from '../find/target.ts';
import type { Element } from '../find/views.ts';
import { type Acted, afterDelivery } from '../input/action.ts';
import { type FocusOptions, locateForKeys, moveCaretToEnd } from '../input/focus.ts';
import { sendKeys } from '../input/keys.ts';
import { keysWereSecret } from '../input/secrecy.ts';
import type { Expectation } from '../observe/outcome.ts';
import { cellShows, holdsText, passwordGrew, passwordLength, unlessPassword } from '../observe/read-back.ts';
import { fieldOf, readOnly } from './fields.ts';

/** How long a dialog may take to enable its default button once a field has been filled. */
const VALIDATION_MS = 400;

const key = (name: NamedKey): KeyStroke => ({ key: name, modifiers: [] });

interface TypeOptions extends FocusOptions {
  clear?: boolean;
  /** False skips reading the text back, for a field that reformats what it is given. */
  verify?: boolean;
  /** Pressed once the text has been read back. */
  trailingKeys?: readonly KeyStroke[];
}

interface Typed extends Acted {
  cleared: boolean;
  /** What the field held after the text and before any trailing key. */
  readBack?: string;
  /** The keys may have gone to a password field, so they must not be repeated anywhere. */
  secret: boolean;
}

/**
 * Into a field, the text replaces or extends its content. Into anything else, it goes to whatever has the focus.
 * Text becomes keys in this file and nowhere else.
 */
export async function typeText(
  desktop: Desktop,
  target: Target,
  text: string,
  options: TypeOptions,
  progress: Progress,
): Promise<Typed> {
  const { element: found, moved } = await locateForKeys(desktop, target, options, progress);
  const field = fieldOf(found);
  if (!field && found.node.role === 'Edit') throw readOnly(found.node);
  const element = field ? { ...found, node: field } : found;
  const strokes = textToStrokes(text);
  await options.announce?.(element, progress);
  if (found.node.role === 'DataItem' && found.node.editable)
    return typeIntoCell(desktop, found, text, options, progress);
  const entry = field
    ? await prepareField(desktop, field, { text, strokes, moved }, options, progress)
    : { strokes, cleared: false };
  return enter(desktop, element, entry, options, progress);
}

/** Replaces the content of the cell that has the focus. The cell shows it only once the cursor has left. */
export async function typeIntoCell(
  desktop: Desktop,
  element: Found,
  text: string,
  options: TypeOptions,
  progress: Progress,
): Promise<Typed> {
  const { trailingKeys = [] } = options;
  // Outside an edit, Enter would paste whatever has been copied.
  const leave = trailingKeys.length > 0 ? trailingKeys : [key(text === '' ? 'Down' : 'Enter')];
  // Delete also drops any completion that the sheet has offered from the same column.
  const strokes = [...textToStrokes(text), key('Delete'), ...leave];
  const expect = options.verify === false ? undefined : cellShows(text);
  const outcome = await sendKeys(desktop, element, strokes, options, progress, expect);
  const readBack = outcome.after?.node.value;
  return { ...outcome, element, method: 'keyboard', cleared: true, secret: false, readBack };
}

/** The keys that enter a text, and what must then be read back. */
interface Entry {
  strokes: KeyStroke[];
  cleared: boolean;
  expect?: Expectation;
}

/** `moved` says that the field has only just been given the focus. */
async function prepareField(
  desktop: Desktop,
  field: UiNode,
  { text, strokes, moved }: { text: string; strokes: KeyStroke[]; moved: boolean },
  { clear: cleared = true, verify }: TypeOptions,
  progress: Progress,
): Promise<Entry> {
  await describe(desktop, [field], ['value'], progress);
  if (!cleared && moved) await moveCaretToEnd(desktop, field, progress);
  const length = field.password ? await passwordLength(desktop, field, progress) : field.value?.length;
  const selectAll: KeyStroke = { character: 'a', modifiers: [desktop.driver.shortcutModifier ?? 'Ctrl'] };
  const entry = {
    strokes: cleared && length !== 0 ? [selectAll, key('Backspace'), ...strokes] : strokes,
    cleared,
  };
  if (verify === false || length === undefined) return entry;
  const expect = field.password
    ? passwordGrew(desktop, text, cleared ? undefined : length)
    : unlessPassword(desktop, text, holdsText(field, text, cleared));
  return { ...entry, expect };
}

/** Where the text can be read back, the trailing keys wait until it has been. */
async function enter(
  desktop: Desktop,
  element: Found,
  { strokes, cleared, expect }: Entry,
  options: TypeOptions,
  progress: Progress,
): Promise<Typed> {
  const { trailingKeys = [] } = options;
  const first = expect ? strokes : [...strokes, ...trailingKeys];
  const typed = await sendKeys(desktop, element, first, options, progress, expect);
  const facts = { element, method: 'keyboard', cleared, secret: keysWereSecret(element, strokes, typed) };
  if (!expect) return { ...typed, ...facts };
  const readBack = typed.after?.node.value;
  if (trailingKeys.length === 0 || !typed.after) return { ...typed, ...facts, readBack };
  try {
    const validated = await afterValidation(desktop, typed.after, progress);
    const pressed = await sendKeys(desktop, validated, trailingKeys, options, progress);
    if (pressed.effect === 'unconfirmed')
      pressed.warnings.push(
        'The text was read back, but the keys after it changed nothing that can be read.',
      );
    return { ...pressed, ...facts, readBack, changes: [...typed.changes, ...pressed.changes] };
  } catch (error) {
    throw afterDelivery(error);
  }
}

/** Enter does nothing in a dialog whose default button is still disabled, as in GTK's file chooser just after typing. */
async function afterValidation(desktop: Desktop, field: Element, progress: Progress): Promise<Element> {
  const disabled = ({ window }: Element): number =>
    flatten(window.node).filter(({ role, visible, enabled }) => role === 'Button' && visible && !enabled)
      .length;
  const before = field.window.node.dialog ? disabled(field) : 0;
  const until = performance.now() + VALIDATION_MS;
  let now = field;
  while (before > 0 && disabled(now) >= before && performance.now() < until) {
    await desktop.nextChange(50, progress, field.app.owner.pid);
    now = await refresh(desktop, field, {}, progress);
  }
  return now;
}
