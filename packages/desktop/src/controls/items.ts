import {
  flatten,
  type KeyStroke,
  type NamedKey,
  textToStrokes,
  type UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import type { Found } from '../find/target.ts';
import { type Element, label } from '../find/views.ts';
import { type ActionOptions, firstThatWorks } from '../input/action.ts';
import { selectAll } from '../input/clearing.ts';
import { sendKeys } from '../input/keys.ts';
import { perform } from '../input/perform.ts';
import type { Expectation, Outcome } from '../observe/outcome.ts';
import { cellShows } from '../observe/read-back.ts';

const key = (name: NamedKey): KeyStroke => ({ key: name, modifiers: [] });

interface ItemOptions extends ActionOptions {
  verify?: boolean;
  secret?: boolean;
  trailingKeys?: readonly KeyStroke[];
}

export function isItem({ role }: UiNode): boolean {
  return role === 'DataItem' || role === 'ListItem' || role === 'TreeItem';
}

/** Replaces the content of the cell or item that has the focus. It shows the text only once the edit has ended. */
export async function typeIntoItem(
  desktop: Desktop,
  element: Found,
  text: string,
  options: ItemOptions,
  progress: Progress,
): Promise<Outcome> {
  const { trailingKeys = [], secret } = options;
  const expect = options.verify === false ? undefined : cellShows(text);
  if (element.node.role === 'DataItem' && element.node.editable) {
    // Outside an edit, Enter would paste whatever has been copied.
    const leave = trailingKeys.length > 0 ? trailingKeys : [key(text === '' ? 'Down' : 'Enter')];
    // Delete also drops any completion that the sheet has offered from the same column.
    const strokes = [...textToStrokes(text), key('Delete'), ...leave];
    return sendKeys(desktop, element, { strokes, hold: 'window', secret, expect }, options, progress);
  }
  const editing = await openEditor(desktop, element, options, progress);
  const leave = trailingKeys.length > 0 ? trailingKeys : [key('Enter')];
  const strokes = [selectAll(desktop), key('Backspace'), ...textToStrokes(text), ...leave];
  const action = {
    strokes,
    hold: 'window',
    secret,
    expect: expect && { ...expect, mayVanish: true },
  } as const;
  return sendKeys(desktop, editing, action, options, progress);
}

/** Keys for an item that is not being edited would search its list, or be taken as commands. */
async function openEditor(
  desktop: Desktop,
  item: Found,
  options: ActionOptions,
  progress: Progress,
): Promise<Element> {
  const refusal = new AutomationError(
    'UnsupportedOperation',
    `${label(item.node)} has no editor, so no text was sent`,
    {
      hint: 'To search its list by typing, use press_key.',
      data: { delivered: false },
    },
  );
  const holder = ({ node, app }: Element): UiNode | undefined =>
    [node, ...app.ancestorsOf(node)].findLast(({ focused, role }) => focused && role !== 'Window');
  const list = holder(item);
  if (!list) throw refusal;
  // Some toolkits keep the editor out of the tree, where it shows only by taking the focus from the list.
  const expect: Expectation = {
    unmet({ window, app }) {
      const focused = flatten(window.node).filter((node) => node.focused && node !== window.node);
      const hidden = app.byRef(list.ref)?.focused === false && focused.every(isItem);
      const open = window.native?.active && (hidden || focused.some(({ editable }) => editable));
      return open ? undefined : 'opened no editor';
    },
  };
  const plain = { ...options, announce: undefined, settle: false };
  const opened = await firstThatWorks<Outcome>(
    () => perform(desktop, item, { kind: 'invoke', name: 'edit' }, plain, progress, expect),
    () => sendKeys(desktop, item, { strokes: [key('F2')], hold: 'window', expect }, plain, progress),
  ).catch((error: unknown) => {
    throw error instanceof AutomationError && error.code === 'NoEffect' ? refusal : error;
  });
  return opened.after ?? item;
}
