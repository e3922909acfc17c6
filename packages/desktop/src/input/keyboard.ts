import { flatten, type KeyStroke, textToStrokes, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { typeIntoCell } from '../controls/cells.ts';
import type { Desktop } from '../desktop.ts';
import { afterDelivery, type Expectation } from '../observe/effects.ts';
import { type FocusOptions, locateForKeys } from './focus.ts';
import type { Found, Target } from '../find/locate.ts';
import { keysWereSecret, passwordGrew, unlessPassword } from '../observe/passwords.ts';
import type { Acted } from './pointer.ts';
import { holdsText } from '../observe/read-back.ts';
import { sendKeys } from './send-keys.ts';
import { DEFAULT_PATIENCE_MS, describe, type Element, label, refresh } from '../find/views.ts';

/** How long a dialog may take to enable its default button once a field has been filled. */
const VALIDATION_MS = 400;

const BACKSPACE: KeyStroke = { key: 'Backspace', modifiers: [] };

export interface TypeOptions extends FocusOptions {
  clear?: boolean;
  /** False skips reading the text back, for a field that reformats what it is given. */
  verify?: boolean;
  /** Pressed once the text has been read back. */
  trailingKeys?: readonly KeyStroke[];
}

export interface Typed extends Acted {
  cleared: boolean;
  /** What the field held after the text and before any trailing key. */
  readBack?: string;
  /** The keys may have gone to a password field, so they must not be repeated anywhere. */
  secret: boolean;
}

export async function pressKeys(
  desktop: Desktop,
  target: Target,
  strokes: readonly KeyStroke[],
  options: FocusOptions,
  progress: Progress,
): Promise<Acted & { secret: boolean }> {
  const { element } = await locateForKeys(desktop, target, options, progress);
  await options.announce?.(element, progress);
  const outcome = await sendKeys(desktop, element, strokes, options, progress);
  return { ...outcome, element, method: 'keyboard', secret: keysWereSecret(element, strokes, outcome) };
}

/** Into a field, the text replaces or extends its content. Into anything else, it goes to whatever has the focus. */
export async function typeText(
  desktop: Desktop,
  target: Target,
  text: string,
  options: TypeOptions,
  progress: Progress,
): Promise<Typed> {
  const { element: found, moved } = await locateForKeys(desktop, target, options, progress);
  const field = fieldOf(found);
  const { trailingKeys = [] } = options;
  if (!field && found.node.role === 'Edit') throw readOnly(found.node);
  const element = field ? { ...found, node: field } : found;
  const cleared = field !== undefined && options.clear !== false;
  const strokes = textToStrokes(text);
  const { tree } = desktop.driver;
  await options.announce?.(element, progress);
  if (found.node.role === 'DataItem' && found.node.editable) {
    const written = await typeIntoCell(desktop, found, text, trailingKeys, options, progress);
    return { ...written, cleared: true, secret: false, readBack: written.after?.node.value };
  }

  let expect: Expectation | undefined;
  if (field) {
    await describe(desktop, [field], ['value'], progress);
    const length = await desktop.attend(field.owner, DEFAULT_PATIENCE_MS, progress, async (attended) => {
      // Taking the focus selects a field's text, which typing would then replace.
      if (!cleared && moved) await tree.perform(field, { kind: 'caretToEnd' }, attended);
      return field.password ? tree.textLength(field, attended) : field.value?.length;
    });
    const selectAll: KeyStroke = { character: 'a', modifiers: [desktop.driver.shortcutModifier ?? 'Ctrl'] };
    if (cleared && length !== 0) strokes.unshift(selectAll, BACKSPACE);
    if (options.verify !== false && length !== undefined)
      expect = field.password
        ? passwordGrew(desktop, text, cleared ? undefined : length)
        : unlessPassword(desktop, text, holdsText(field, text, cleared));
  }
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

export function readOnly(node: UiNode): AutomationError {
  if (node.role === 'Edit' || node.textBox)
    return new AutomationError('ElementNotEnabled', `${label(node)} is read-only`);
  return new AutomationError('UnsupportedOperation', `${label(node)} takes no value as a whole`, {
    hint: 'Set the fields inside it, or send it keys with type_into_element.',
  });
}

/** The text field that an element is, or that it wraps as an editable combo box does. */
export function fieldOf({ node }: Found): UiNode | undefined {
  if (node.role === 'ComboBox' || node.role === 'Spinner')
    return flatten(node).findLast(({ editable }) => editable);
  if (node.textBox) return node.editable ? node : undefined;
  // Selecting all in a sheet or a document, and deleting it, is never what typing into one means.
  return node.editable && !['Table', 'DataItem', 'Document', 'Window'].includes(node.role) ? node : undefined;
}
