import type { Modifier, NativeWindow, Point } from '@terminator-kit/accessibility';
import { hasCode, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { locate } from '../find/locate.ts';
import type { Objection } from '../find/objections.ts';
import { refresh } from '../find/reading.ts';
import type { Found, Target } from '../find/target.ts';
import type { Element } from '../find/views.ts';
import { closingOfPress } from '../observe/exits.ts';
import type { Expectation, Outcome } from '../observe/outcome.ts';
import { expectationOfPress } from '../observe/press-effects.ts';
import { type Acted, type ActionOptions, afterDelivery } from './action.ts';
import { aim, type RelativePosition } from './aim.ts';
import { chooseByEnter, isChosenByEnter } from './enter-item.ts';
import { withHands } from './hands.ts';
import { JUST_PRESSED, paceRepeat } from './pacing.ts';
import { locateForApi, perform } from './perform.ts';
import { Unplaced } from './places.ts';
import { inputOf } from './state.ts';
import { judgeAim, judgeDialog, mayPrecedePress, objectionIn, objectionToPress } from './strays.ts';
import { type Action, transact, untilSent } from './transaction.ts';
import { TwoPartClick } from './two-part-click.ts';

/** A tree that takes longer than this to read is as much out of date after a second reading as before it. */
const QUICK_READ_MS = 50;
/** Toolkits show a tooltip once the pointer has rested for up to about this long. */
const TOOLTIP_MS = 1000;
const TOOLTIP_POLL_MS = 30;
/** The action of a field or a row is that of Enter, and not of a click. */
const PRESSED_BY_CLICK = [
  'Button',
  'CheckBox',
  'RadioButton',
  'MenuItem',
  'TabItem',
  'Hyperlink',
  'ComboBox',
];
const SKIPPED_HANDLERS =
  'Its own action was used, so the application may not have run its handlers for a click.';

type ClickType = 'left' | 'double' | 'right' | 'middle';

export interface ClickOptions extends ActionOptions {
  type?: ClickType;
  /** Held down meanwhile. */
  modifiers?: readonly Modifier[];
  position?: RelativePosition;
  restoreCursor?: boolean;
}

/** Waits until the pointer can reach the target. */
export async function locateForPointer(
  desktop: Desktop,
  target: Target,
  options: ClickOptions,
  progress: Progress,
): Promise<{ element: Found; point: Point }> {
  let point: Point = { x: 0, y: 0 };
  let fresher: Element | undefined;
  const announced = new Map<number, number>();
  const check = async (candidate: Element, checking: Progress): Promise<Objection | undefined> => {
    fresher = undefined;
    if (await paceRepeat(desktop, candidate.node, checking)) return JUST_PRESSED;
    const aimed = await aim(desktop, candidate, options, checking);
    if ('code' in aimed) return aimed;
    point = aimed;
    const { owner, askedAt, readAt } = candidate.app;
    if (candidate.node.drawn) return undefined;
    if ((announced.get(owner.pid) ?? 0) < readAt || readAt - askedAt > QUICK_READ_MS) return undefined;
    // Something has changed while the pointer was on its way, and may now lie under it.
    fresher = await refresh(desktop, candidate, { narrow: true }, checking);
    if (fresher.node.name !== candidate.node.name) fresher = undefined;
    return fresher && objectionIn(desktop, fresher, point, checking);
  };
  const unsubscribe = desktop.driver.tree.onChange((pid) => announced.set(pid, performance.now()));
  const element = await locate(desktop, target, { forInput: true, check }, progress).finally(unsubscribe);
  return { element: { ...element, ...fresher }, point };
}

/** Where the element's place is unknown, a plain click on a control is replaced by the control's own action. */
export async function click(
  desktop: Desktop,
  target: Target,
  options: ClickOptions,
  progress: Progress,
  expect?: Expectation,
): Promise<Acted> {
  try {
    return await clickByPointer(desktop, target, options, progress, expect);
  } catch (error) {
    if (!(error instanceof Unplaced) || (options.type ?? 'left') !== 'left' || options.modifiers?.length)
      throw error;
    const element = await locateForApi(desktop, target, progress);
    if (!PRESSED_BY_CLICK.includes(element.node.role)) throw error;
    if (isChosenByEnter(element)) return chooseByEnter(desktop, element, options, progress, expect);
    const invoked = await perform(
      desktop,
      element,
      { kind: 'invoke' },
      options,
      progress,
      expect ?? expectationOfPress(element.node),
    );
    return element.node.skipsHandlers
      ? { ...invoked, warnings: [...invoked.warnings, SKIPPED_HANDLERS] }
      : invoked;
  }
}

function clickByPointer(
  desktop: Desktop,
  target: Target,
  options: ClickOptions,
  progress: Progress,
  expect?: Expectation,
): Promise<Acted> {
  const home = cursorHome(desktop, options);
  return untilSent(target, async (rest) => {
    const { element, point } = await locateForPointer(desktop, rest, options, progress);
    const { node } = element;
    await options.announce?.(element, progress);
    const plain = (options.type ?? 'left') === 'left';
    const parts =
      plain && !expect && !options.modifiers?.length ? TwoPartClick.on(desktop, element) : undefined;
    const action: Action = {
      recheck: (checking) => objectionToPress(desktop, element, point, checking),
      send: (sending) => parts?.send(point, sending) ?? sendClick(desktop, point, options, sending),
      isIncidental: (change, app) => parts?.cameOfBlur(change, app) || mayPrecedePress(change, app, element),
      expect: expect ?? (plain ? expectationOfPress(node) : undefined),
      focusCounts: node.editable === true || node.role === 'Edit',
      answers: element.window.node.dialog && node.role === 'Button',
      closing: closingOfPress(element),
    };
    const seen = await withPointer(desktop, element, action, { ...options, home }, progress);
    if (action.expect) return { ...seen, element, method: 'pointer', point };
    // The second press of a double click comes after the dialog that the first has opened.
    const taken =
      options.type === 'double' ? seen : judgeDialog(desktop, element, parts?.judge(seen) ?? seen);
    const outcome = await judgeAim(desktop, element, point, taken, progress).catch((error: unknown) => {
      if (hasCode(error, 'ElementDetached', 'WindowNotFound', 'ApplicationNotResponding')) return taken;
      throw afterDelivery(error);
    });
    return { ...outcome, element, method: 'pointer', point };
  });
}

/** Clicks a part of an element, such as a list's option, and judges the effect on the whole. */
export function clickPart(
  desktop: Desktop,
  element: Found,
  part: Target,
  options: ActionOptions,
  progress: Progress,
  expect: Expectation,
): Promise<Acted> {
  return untilSent(part, async (rest) => {
    const { element: aimedAt, point } = await locateForPointer(desktop, rest, options, progress);
    const action: Action = {
      recheck: (checking) => objectionToPress(desktop, aimedAt, point, checking),
      send: (sending) => sendClick(desktop, point, {}, sending),
      expect,
    };
    const outcome = await transact(desktop, element, action, options, progress);
    return { ...outcome, element, method: 'pointer', point };
  });
}

/** Rests the pointer on the target. With `awaitTooltip`, it gives one time to show. */
export async function hover(
  desktop: Desktop,
  target: Target,
  options: ClickOptions & { awaitTooltip?: boolean },
  progress: Progress,
): Promise<Acted> {
  const { element, point } = await locateForPointer(desktop, target, options, progress);
  let showsTip = false;
  const send = async (sending: Progress): Promise<void> => {
    await inputOf(desktop).port.movePointer(point, sending);
    const until = performance.now() + TOOLTIP_MS;
    const isTip = ({ popup, handle }: NativeWindow): boolean =>
      popup && handle !== element.window.native?.handle;
    while (options.awaitTooltip && !showsTip && performance.now() < until) {
      await sending.sleep(TOOLTIP_POLL_MS);
      showsTip = desktop.driver.windows.list().some(isTip);
    }
  };
  const outcome = await transact(desktop, element, { send }, options, progress);
  return { ...outcome, effect: showsTip ? 'confirmed' : outcome.effect, element, method: 'pointer', point };
}

export function sendClick(
  desktop: Desktop,
  point: Point,
  { type = 'left', modifiers }: Pick<ClickOptions, 'type' | 'modifiers'>,
  progress: Progress,
): Promise<void> {
  const button = type === 'double' ? 'left' : type;
  return withHands(desktop, (hands) =>
    hands.click(point, button, type === 'double' ? 2 : 1, progress, modifiers),
  );
}

export function cursorHome(desktop: Desktop, { restoreCursor }: ClickOptions): Point | undefined {
  return restoreCursor ? inputOf(desktop).port.pointerPosition() : undefined;
}

/** Acts, and then puts the pointer back `home`, whatever the verdict. */
export async function withPointer(
  desktop: Desktop,
  element: Element,
  action: Action,
  { home, ...options }: ActionOptions & { home?: Point },
  progress: Progress,
): Promise<Outcome> {
  const { port, presses } = inputOf(desktop);
  let sent = false;
  const send = (sending: Progress): Promise<void> => {
    sent = true;
    return action.send(sending);
  };
  try {
    return await transact(desktop, element, { ...action, send }, options, progress);
  } finally {
    if (sent) presses.note(element.app.owner.pid, element.node.ref);
    // Moving away would close a submenu, or switch to another menu.
    if (home && sent && !progress.signal.aborted && !desktop.driver.windows.list().some(({ popup }) => popup))
      await port.movePointer(home, progress);
  }
}
