import {
  flatten,
  type KeyStroke,
  MAX_TEXT_LENGTH,
  plainKey,
  textToStrokes,
  type UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError, hasCode, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { describe, refresh } from '../find/reading.ts';
import { type Found, type Target, targetOf } from '../find/target.ts';
import { type Element, focusedIn, label } from '../find/views.ts';
import { type Acted, afterDelivery } from '../input/action.ts';
import { isPartOfDocument } from '../input/clearing.ts';
import { type FocusOptions, locateForKeys, placeCaret } from '../input/focus.ts';
import { sendKeys } from '../input/keys.ts';
import { withTextOnClipboard } from '../input/pasting.ts';
import { perform } from '../input/perform.ts';
import { keysWereSecret, maySpellPassword } from '../input/secrecy.ts';
import type { Expectation, Outcome } from '../observe/outcome.ts';
import {
  holds,
  holdsInserted,
  isCompletion,
  passwordGrew,
  textLength,
  unlessPassword,
  unlessUnreadNumber,
} from '../observe/read-back.ts';
import { isDateField, writeDate } from './dates.ts';
import { fieldLabelledBy, fieldOf, readOnly, refuseStrayText } from './fields.ts';
import { isItem, typeIntoItem } from './items.ts';
import { typeBlind } from './type-blind.ts';

/** How long a dialog may take to enable its default button once a field has been filled. */
const VALIDATION_MS = 400;
/** A longer text is no password, whatever field it goes to. */
const LONGEST_PASSWORD = 128;
const TYPED = 'the text that was typed';
const BREAKS = /[\t\r\n]/;
const COMPLETED = 'has completed the text';

export const KEYS_CHANGED_NOTHING =
  'The text was read back, but the keys after it changed nothing that can be read.';

interface TypeOptions extends FocusOptions {
  clear?: boolean;
  /** False skips reading the text back, for a field that turns it into something else. */
  verify?: boolean;
  /** Its tabs and line breaks are content, and must not act as the keys Tab and Enter. */
  literal?: boolean;
  /** It goes by the clipboard, where it is no secret and the field shows when it has arrived. */
  paste?: boolean;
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

/** Into a field or a cell, the text replaces or extends its content. Into anything else, it goes to whatever has the focus. */
export async function typeText(
  desktop: Desktop,
  target: Target,
  text: string,
  options: TypeOptions,
  progress: Progress,
): Promise<Typed> {
  const { element: found, moved } = await locateForKeys(desktop, target, options, progress);
  const { node } = found;
  if (isDateField(node)) return typeDate(desktop, found, text, target.timeoutMs, options, progress);
  if (node.drawn) {
    const inField = [node, ...found.app.ancestorsOf(node)].some(
      ({ drawn, role }) => drawn && role === 'Edit',
    );
    if (options.literal && BREAKS.test(text)) throw cannotHoldBreaks(node);
    await options.announce?.(found, progress);
    const typed = await typeBlind(desktop, found, text, { ...options, inField }, progress);
    return { ...typed, secret: keysWereSecret(found, textToStrokes(text), typed) };
  }
  const meant = isItem(node)
    ? flatten(node).find((part) => part.editable && part.role === 'Edit')
    : fieldLabelledBy(found);
  if (meant)
    return typeText(desktop, targetOf(found.app.element(meant), target.timeoutMs), text, options, progress);
  refuseStrayText(found);
  const field = isItem(node) && !(node.editable && node.role === 'ListItem') ? undefined : fieldOf(found);
  if (!field && node.role === 'Edit') throw readOnly(node);
  const literal = options.literal ?? (isItem(node) && !field && options.verify !== false);
  if (literal && BREAKS.test(text) && !(field?.multiLine || field?.textBox)) throw cannotHoldBreaks(node);
  const element = field ? { ...found, node: field } : found;
  await options.announce?.(element, progress);
  if (field) return typeIntoField(desktop, element, text, { ...options, moved }, progress);
  if (isItem(node)) {
    const outcome = await typeIntoItem(desktop, element, text, options, progress);
    const readBack = outcome.after?.node.value;
    return { ...outcome, element, method: 'keyboard', cleared: true, secret: false, readBack };
  }
  const strokes = [...textToStrokes(text), ...(options.trailingKeys ?? [])];
  const secret = options.secret || maySpellPassword(element, strokes);
  const hold = focusedIn(found.window.node)?.editable ? 'window' : 'application';
  const outcome = await sendKeys(desktop, element, { strokes, hold, secret }, options, progress);
  return {
    ...outcome,
    element,
    method: 'keyboard',
    cleared: false,
    secret: keysWereSecret(element, strokes, outcome),
  };
}

async function typeDate(
  desktop: Desktop,
  field: Found,
  text: string,
  timeoutMs: number,
  options: TypeOptions,
  progress: Progress,
): Promise<Typed> {
  const written = await writeDate(desktop, field, text, timeoutMs, options, progress);
  const { trailingKeys = [] } = options;
  const pressed =
    written.after && trailingKeys.length > 0
      ? await pressAfter(
          desktop,
          written,
          written.after,
          trailingKeys,
          { ...options, hadFocus: false },
          progress,
        )
      : undefined;
  return { ...written, ...pressed, cleared: true, readBack: written.after?.node.value, secret: false };
}

function cannotHoldBreaks(node: UiNode): AutomationError {
  const holdsTextArea = flatten(node).some(({ editable, multiLine }) => editable && multiLine);
  const remedy = holdsTextArea
    ? 'Make its text area the target, as with role:Edit.'
    : 'Take it out of the text.';
  return new AutomationError('InvalidArgument', `${label(node)} cannot hold a tab or a line break`, {
    hint: `Nothing was sent: as a key, it would move on or submit. ${remedy}`,
  });
}

/** Where the text can be read back, the trailing keys wait until it has been. */
async function typeIntoField(
  desktop: Desktop,
  element: Found,
  text: string,
  options: TypeOptions & { moved: boolean },
  progress: Progress,
): Promise<Typed> {
  const { clear: cleared = true, trailingKeys = [], literal } = options;
  const field = element.node;
  await describe(desktop, [field], ['value'], progress);
  const length = field.password ? await textLength(desktop, field, progress) : field.value?.length;
  const atEnd = cleared || length === 0 || (await placeCaret(desktop, field, options.moved, progress));
  const whole = cleared ? text : (field.value ?? '') + text;
  // Enter in a paragraph starts another, which is another element.
  const spills = isPartOfDocument(element) && /[\r\n]/.test(text);
  const readable = options.verify !== false && length !== undefined && !spills;
  const plain = atEnd ? holds(whole, TYPED) : holdsInserted(field.value ?? '', text, TYPED);
  const expect = field.password
    ? passwordGrew(desktop, text, cleared ? undefined : length)
    : { ...unlessPassword(desktop, text, unlessUnreadNumber(plain)), length: whole.length };
  // Where Enter sends a message, Shift+Enter breaks the line.
  const strokes = textToStrokes(text).map((stroke): KeyStroke =>
    literal && 'key' in stroke && stroke.key === 'Enter' ? { key: 'Enter', modifiers: ['Shift'] } : stroke,
  );
  const secret = Boolean(
    options.secret || field.password || (field.mayHideText && text.length <= LONGEST_PASSWORD),
  );
  const clear = cleared && length !== 0;
  const pastes =
    options.paste && readable && !secret && text !== '' && (field.multiLine || !BREAKS.test(text));
  let typed: Outcome;
  if (pastes) {
    typed = await withTextOnClipboard(desktop, text, progress, (strokes) =>
      sendKeys(desktop, element, { strokes, clear, hold: 'element', expect }, options, progress),
    );
  } else if (literal && text.includes('\t')) {
    if (!cleared) await requireWholeValue(desktop, field, progress);
    const write = { kind: 'setText', text: whole, onlyFromEnd: !atEnd } as const;
    typed = await perform(desktop, element, write, options, progress, holds(whole, TYPED)).catch(
      (error: unknown) => {
        if (!hasCode(error, 'UnsupportedOperation')) throw error;
        throw new AutomationError(
          error.code,
          `Text with a tab cannot be put at the caret of ${label(field)}`,
          {
            hint: 'Nothing was sent. As a key it would leave the field. type_into_element with use_clipboard pastes it.',
          },
        );
      },
    );
  } else if (readable) {
    const action = { strokes, clear, secret, hold: 'element', fills: true } as const;
    typed = await sendKeys(
      desktop,
      element,
      { ...action, expect: orCompleted(expect, whole) },
      options,
      progress,
    );
    typed = await dropCompletion(desktop, typed, whole, expect, options, progress);
  } else {
    const hold = field.password || options.secret ? 'element' : 'window';
    const action = { strokes: [...strokes, ...trailingKeys], clear, secret, hold } as const;
    typed = await sendKeys(desktop, element, action, options, progress);
    return {
      ...typed,
      element,
      method: 'keyboard',
      cleared,
      secret: keysWereSecret(element, strokes, typed),
    };
  }
  const readBack = typed.after?.node.value;
  const facts = {
    element,
    method: pastes ? 'clipboard' : 'keyboard',
    cleared,
    readBack,
    // A line break that was read back has taken no keys to another field.
    secret: keysWereSecret(
      element,
      field.multiLine ? textToStrokes(text.replace(/[\r\n]/g, '')) : strokes,
      typed,
    ),
  };
  if (trailingKeys.length === 0 || !typed.after) return { ...typed, ...facts };
  try {
    const pressing = { ...options, hadFocus: field.focused };
    return { ...(await pressAfter(desktop, typed, typed.after, trailingKeys, pressing, progress)), ...facts };
  } catch (error) {
    const failure = afterDelivery(error);
    const trailing = { trailing_keys_sent: failure.data.keys_sent };
    Object.assign(failure.data, trailing, {
      delivered: true,
      keys_sent: strokes.length,
      keys_total: strokes.length,
    });
    throw failure;
  }
}

/** A tab is added by writing the whole field anew, which would drop whatever of it was not read. */
async function requireWholeValue(desktop: Desktop, field: UiNode, progress: Progress): Promise<void> {
  const { value } = field;
  if (value ? value.length < MAX_TEXT_LENGTH : !(await textLength(desktop, field, progress))) return;
  throw new AutomationError(
    'UnsupportedOperation',
    `${label(field)} cannot be read whole, so text with a tab cannot be added to it`,
    { hint: 'Nothing was sent. Take the tab out of the text.' },
  );
}

function orCompleted(expect: Expectation, text: string): Expectation {
  return {
    ...expect,
    tolerated: (now) => expect.tolerated?.(now) ?? (isCompletion(text, now.node) ? COMPLETED : undefined),
  };
}

/** A field that suggests the rest of a word leaves it selected, and a person who does not want it presses Delete. */
async function dropCompletion(
  desktop: Desktop,
  typed: Outcome,
  text: string,
  expect: Expectation,
  options: TypeOptions,
  progress: Progress,
): Promise<Outcome> {
  if (!typed.after || !typed.warnings.some((warning) => warning.endsWith(`${COMPLETED}.`))) return typed;
  const action = { strokes: [plainKey('Delete')], hold: 'element', expect } as const;
  const dropped = await sendKeys(desktop, typed.after, action, options, progress).catch((error: unknown) => {
    const failure = afterDelivery(error);
    const count = [...text].length;
    Object.assign(failure.data, { delivered: true, keys_sent: count, keys_total: count });
    throw failure;
  });
  return { ...dropped, changes: [...typed.changes, ...dropped.changes] };
}

async function pressAfter(
  desktop: Desktop,
  typed: Outcome,
  field: Element,
  strokes: readonly KeyStroke[],
  { hadFocus, ...options }: TypeOptions & { hadFocus: boolean },
  progress: Progress,
): Promise<Outcome> {
  const validated = await afterValidation(desktop, field, progress);
  const pressed = await sendKeys(
    desktop,
    validated,
    { strokes, hold: 'element', hadFocus },
    options,
    progress,
  );
  const warnings = [...typed.warnings, ...pressed.warnings];
  if (pressed.effect === 'unconfirmed') warnings.push(KEYS_CHANGED_NOTHING);
  return { ...pressed, warnings, changes: [...typed.changes, ...pressed.changes] };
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
