import {
  flatten,
  type KeyStroke,
  type NamedKey,
  plainKey,
  textToStrokes,
  type UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { describe, findAgain } from '../find/reading.ts';
import { type Found, targetOf } from '../find/target.ts';
import { type Element, focusedIn, isInPage, label } from '../find/views.ts';
import { type ActionOptions, firstThatWorks } from '../input/action.ts';
import { selectAll } from '../input/clearing.ts';
import { sendKeys } from '../input/keys.ts';
import { perform } from '../input/perform.ts';
import { click } from '../input/pointer.ts';
import type { Outcome } from '../observe/outcome.ts';
import { cellShows } from '../observe/read-back.ts';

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
  const leave = trailingKeys.length > 0 ? trailingKeys : [plainKey('Enter')];
  if (element.node.role === 'DataItem' && element.node.editable) {
    // Delete also drops any completion that the sheet has offered from the same column.
    // Outside an edit it would empty every selected cell, so an empty text begins one too.
    const typed = text === '' ? [...textToStrokes('_'), plainKey('Backspace')] : textToStrokes(text);
    const strokes = [...typed, plainKey('Delete'), ...leave];
    return sendKeys(desktop, element, { strokes, hold: 'window', secret, expect }, options, progress);
  }
  const editing = await openEditor(desktop, element, options, progress);
  const strokes = [selectAll(desktop), plainKey('Backspace'), ...textToStrokes(text), ...leave];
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
  const quiet = { ...options, announce: undefined, settle: true, mustChange: false };
  const press = (element: Element, name: NamedKey): Promise<Outcome> =>
    sendKeys(desktop, element, { strokes: [plainKey(name)], hold: 'window' }, quiet, progress);
  const path = [item.node, ...item.app.ancestorsOf(item.node).slice(0, -1)];
  const holder = path.findLast(({ focused }) => focused);
  if (!holder) throw noEditor(item);
  const byAction = async (): Promise<Outcome> => {
    const asked = await perform(desktop, item, { kind: 'invoke', name: 'edit' }, quiet, progress);
    const { after } = asked;
    if (
      !after?.node.focused ||
      !after.app.byRef(holder.ref)?.focused ||
      focusedIn(after.window.node)?.editable
    )
      return asked;
    await describe(desktop, [after.node], ['actions'], progress);
    if (after.node.toggles || after.node.toggled !== undefined) return asked;
    // The action may do nothing. A click on the cursor's cell opens its editor, where Enter might open the row.
    const clicking = { ...quiet, restoreCursor: true };
    return click(desktop, targetOf(after, options.patienceMs ?? 0), clicking, progress);
  };
  const { app } = await firstThatWorks(byAction, () => press(item, 'F2'));
  const now = app && (await findAgain(desktop, item, app, progress));
  if (!now?.window.native?.active) throw noEditor(item);
  const focused = flatten(now.window.node).filter((node) => node.focused && node !== now.window.node);
  if (focused.some(({ editable }) => editable)) return now;
  // Some toolkits keep the editor out of the tree, where it shows only by taking the focus from the list.
  if (now.app.byRef(holder.ref)?.focused === false && focused.every(isItem)) return now;
  // Where the list never says that it has the focus, the editor shows by keeping an arrow key from moving the cursor.
  const table = path.find((node) => node.table)?.table;
  const { cell } = item.node;
  if (holder !== item.node || !cell || !table || table.columns < 2 || isInPage(item)) throw noEditor(item);
  const [away, back] = cell.column === 0 ? (['Right', 'Left'] as const) : (['Left', 'Right'] as const);
  const { after } = await press(now, away);
  if (after?.node.focused) return after;
  await press(after ?? now, back);
  throw noEditor(item);
}

function noEditor({ node }: Element): AutomationError {
  return new AutomationError('UnsupportedOperation', `${label(node)} has no editor, so no text was sent`, {
    hint: 'To send keys to its list all the same, use press_key.',
    data: { delivered: false },
  });
}
