import { type NativeWindow, plainKey, type Rect } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { seenIn } from '../find/drawn-text.ts';
import type { Objection } from '../find/objections.ts';
import { describe } from '../find/reading.ts';
import { isInPopup } from '../find/viewport.ts';
import { type Element, focusedIn, isInPage, label } from '../find/views.ts';
import { inputOf } from './state.ts';
import { Typist } from './typist.ts';

/** A list of completions begins within this many pixels of its field. */
const GAP = 12;
const FLUSH = 4;
const CLOSING_MS = 3000;
const POLL_MS = 20;

const WAS_COVERED: Objection = {
  code: 'ElementObscured',
  reason: 'was behind a list of completions',
  prepared: true,
};

/**
 * While another field offers completions, their list takes the next click, wherever it is, and on Qt the keys too.
 * Escape closes it and leaves the text. Gives an objection if it did so, since the element must be found again.
 */
export async function closeCompletions(
  desktop: Desktop,
  element: Element,
  progress: Progress,
): Promise<Objection | undefined> {
  const { node, window, app } = element;
  const [list, another] = popupsOf(desktop, app.owner.pid).filter(({ popupKind }) => popupKind !== 'tooltip');
  if (!list || another || window.native?.popup || seenIn(node)?.popup) return undefined;
  const field = focusedIn(window.node);
  if (!field?.editable || field.multiLine || focusedIn(node) || isInPopup(element)) return undefined;
  // Without such a list, Escape would close a menu that was opened on purpose, or the dialog itself.
  const hasMenu = app.nodes.some(
    (one) => one.role === 'MenuItem' && one.visible && isInPopup(app.element(one)),
  );
  if (hasMenu || isInPopup(app.element(field)) || isInPage(app.element(field))) return undefined;
  await describe(desktop, [field], ['bounds'], progress);
  if (!field.bounds || !hangsFrom(list, field.bounds)) return undefined;
  const strokes = [plainKey('Escape')];
  await new Typist(desktop, app.element(window.node)).type({ strokes, hold: 'application' }, 0, progress);
  if (await goes(desktop, list, progress)) return WAS_COVERED;
  throw new AutomationError('ElementObscured', `${label(node)} is behind a list that Escape did not close`);
}

/** Text under a tooltip cannot be read, and the tooltip's own could be taken for it. */
export async function closeTooltip(
  desktop: Desktop,
  window: NativeWindow,
  progress: Progress,
): Promise<void> {
  const [tooltip, another] = popupsOf(desktop, window.pid);
  if (tooltip?.popupKind !== 'tooltip' || another) return;
  const { x, y, width } = window.frame;
  await inputOf(desktop).port.movePointer({ x: x + (width >> 1), y: Math.max(0, y + 2) }, progress);
  await goes(desktop, tooltip, progress);
}

function popupsOf({ driver }: Desktop, owner: number): NativeWindow[] {
  return driver.windows.list().filter(({ popup, pid }) => popup && pid === owner);
}

/** A popup that does not say what it is, as Qt's do not, must also be just as wide as the field. */
function hangsFrom({ bounds: list, popupKind }: NativeWindow, field: Rect): boolean {
  const gaps = [list.y - field.y - field.height, field.y - list.y - list.height];
  const isInLine =
    popupKind === 'list'
      ? list.x < field.x + field.width && field.x < list.x + list.width
      : Math.abs(list.x - field.x) + Math.abs(list.width - field.width) <= FLUSH;
  return isInLine && gaps.some((gap) => Math.abs(gap) <= GAP);
}

async function goes(desktop: Desktop, { handle, pid }: NativeWindow, progress: Progress): Promise<boolean> {
  const until = performance.now() + CLOSING_MS;
  while (popupsOf(desktop, pid).some((popup) => popup.handle === handle)) {
    if (performance.now() >= until) return false;
    await progress.sleep(POLL_MS);
  }
  return true;
}
