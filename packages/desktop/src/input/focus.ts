import type { UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { locate } from '../find/locate.ts';
import { HIDDEN, type Objection, usability } from '../find/objections.ts';
import { refresh } from '../find/reading.ts';
import { type Found, type Target, targetOf } from '../find/target.ts';
import { isFromPixels } from '../find/treeless.ts';
import { detached, type Element, focusedIn, label } from '../find/views.ts';
import { ONLY_TAKEN } from '../observe/outcome.ts';
import { type ActionOptions, afterDelivery } from './action.ts';
import { bringIntoView } from './into-view.ts';
import { closeCompletions } from './passing-popups.ts';
import { click } from './pointer.ts';
import { inputOf } from './state.ts';
import { bringForward } from './windows.ts';

const FOCUS_MS = 1500;

/** A click on these does more than give them the focus. */
const ACTED_ON_BY_CLICK = [
  'Button',
  'SplitButton',
  'CheckBox',
  'RadioButton',
  'MenuItem',
  'Hyperlink',
  'Slider',
  'TabItem',
  'ComboBox',
];

export interface FocusOptions extends ActionOptions {
  tryFocus?: boolean;
  tryClick?: boolean;
  /** The keys spell a secret, whatever field they go to. */
  secret?: boolean;
}

/** Waits until keys would reach the target. `moved` says that the focus had to be put there. */
export async function locateForKeys(
  desktop: Desktop,
  target: Target,
  options: FocusOptions,
  progress: Progress,
): Promise<{ element: Found; moved: boolean }> {
  const check = async (element: Element, checking: Progress): Promise<Objection | undefined> => {
    const objection = usability(element) ?? (await bringForward(desktop, element.window, options, checking));
    if (objection) return objection;
    if (element.node.visible)
      return element.node.editable ? closeCompletions(desktop, element, checking) : undefined;
    return { ...HIDDEN, prepared: await bringIntoView(desktop, element, checking) };
  };
  const element = await locate(desktop, target, { forInput: true, check }, progress);
  const { node, window, app } = element;
  if (isFromPixels(node))
    return { element: await focusDrawn(desktop, element, target, options, progress), moved: true };
  const takesFocus = node !== window.node && (node.focusable || node.editable === true);
  if (!takesFocus || focusedIn(node) || (options.tryFocus === false && options.tryClick === false))
    return { element, moved: false };

  const asked =
    options.tryFocus !== false &&
    (await desktop.ask(app.owner, progress, (attended) =>
      desktop.driver.tree.perform(node, { kind: 'focus' }, attended),
    ));
  let focused = asked ? await gainsFocus(desktop, element, progress) : undefined;
  if (!focused && options.tryClick !== false && (node.editable || !ACTED_ON_BY_CLICK.includes(node.role))) {
    const again = targetOf(element, target.timeoutMs);
    await click(desktop, again, { ...options, announce: undefined, settle: false }, progress, ONLY_TAKEN);
    focused = await gainsFocus(desktop, element, progress);
  }
  if (focused) return { element: { ...element, ...focused }, moved: true };
  throw new AutomationError(
    'UnsupportedOperation',
    `${label(node)} did not take the keyboard focus, so no keys were sent`,
    {
      hint: 'Click it, or send {Tab} to its window until it has the focus.',
    },
  );
}

/** Only a click can give the focus to something that was seen in pixels. */
async function focusDrawn(
  desktop: Desktop,
  element: Found,
  { timeoutMs }: Target,
  options: FocusOptions,
  progress: Progress,
): Promise<Found> {
  const { node, app } = element;
  if (options.tryClick === false) return element;
  if (
    [node, ...app.ancestorsOf(node)].some(
      ({ role, editable }) => ACTED_ON_BY_CLICK.includes(role) && !editable,
    )
  ) {
    throw new AutomationError(
      'UnsupportedOperation',
      `${label(node)} seems to be on a button, so no keys were sent`,
      {
        hint: 'Click it, or send the keys to its window.',
      },
    );
  }
  const quiet = { ...options, announce: undefined, settle: false };
  const clicked = await click(desktop, targetOf(element, timeoutMs), quiet, progress, ONLY_TAKEN);
  // What the click itself has changed must not pass for the effect of the keys.
  const window = clicked.app?.byRef(element.window.node.ref);
  if (!window || !clicked.app) throw afterDelivery(detached(node));
  const { node: seen, app: earlier } = clicked.element;
  window.children.push(earlier.ancestorsOf(seen).findLast(isFromPixels) ?? seen);
  clicked.app.noteGrowth();
  return { ...element, ...clicked.app.element(seen) };
}

async function gainsFocus(
  desktop: Desktop,
  element: Element,
  progress: Progress,
): Promise<Element | undefined> {
  const until = performance.now() + FOCUS_MS;
  for (;;) {
    const last = performance.now() >= until;
    const now = await refresh(desktop, element, { narrow: true }, progress);
    if (focusedIn(now.node)) return now;
    if (last) return undefined;
    await desktop.nextChange(50, progress, element.app.owner.pid);
  }
}

/**
 * Puts the caret at the end of a field, whose text may be selected, unless the caller has placed it with keys and
 * the focus has not `moved` since. Gives whether it is at the end: some drivers, as with MSAA, cannot move it.
 */
export async function placeCaret(
  desktop: Desktop,
  field: UiNode,
  moved: boolean,
  progress: Progress,
): Promise<boolean> {
  if (!moved && inputOf(desktop).caretPlacedIn === field.owner.pid) return false;
  return desktop.ask(field.owner, progress, (attended) =>
    desktop.driver.tree.perform(field, { kind: 'caretToEnd' }, attended),
  );
}
