import type { KeyStroke } from '@terminator-kit/accessibility';
import { type Progress, toAutomationError } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import type { Target } from '../find/target.ts';
import { type Element, focusedIn } from '../find/views.ts';
import { closingOfKeys } from '../observe/exits.ts';
import type { Expectation, Outcome } from '../observe/outcome.ts';
import type { Acted, ActionOptions } from './action.ts';
import { judgeArrival } from './arrival.ts';
import { clearField } from './clearing.ts';
import { type FocusOptions, locateForKeys } from './focus.ts';
import { keysWereSecret, maySpellPassword } from './secrecy.ts';
import { inputOf } from './state.ts';
import { transact } from './transaction.ts';
import { type Keying, Typist } from './typist.ts';

interface KeyAction extends Keying {
  /** The field is emptied first. */
  clear?: boolean;
  expect?: Expectation;
}

/** Gives the target the focus, and presses keys. */
export async function pressKeys(
  desktop: Desktop,
  target: Target,
  strokes: readonly KeyStroke[],
  options: FocusOptions,
  progress: Progress,
): Promise<Acted & { secret: boolean }> {
  const { element } = await locateForKeys(desktop, target, options, progress);
  await options.announce?.(element, progress);
  // On anything but a field, even a letter or a space may be a command that moves the focus.
  const hold = focusedIn(element.window.node)?.editable ? 'element' : 'application';
  const secret = options.secret || maySpellPassword(element, strokes);
  const seen = await sendKeys(desktop, element, { strokes, hold, secret }, options, progress);
  const outcome = await judgeArrival(desktop, element, strokes, seen, progress);
  inputOf(desktop).caretPlacedIn = element.app.owner.pid;
  return { ...outcome, element, method: 'keyboard', secret: keysWereSecret(element, strokes, outcome) };
}

/** Sends keys to the element at the pace that its toolkit needs, and watches for their effect. */
export async function sendKeys(
  desktop: Desktop,
  element: Element,
  action: KeyAction,
  options: ActionOptions,
  progress: Progress,
): Promise<Outcome> {
  const { strokes, expect, secret } = action;
  const { pid } = element.app.owner;
  const { presses } = inputOf(desktop);
  const pacing = desktop.driver.tree.pacing(pid);
  const intoText = focusedIn(element.window.node)?.editable === true;
  const gapMs = intoText || action.clear || element.node.drawn ? 0 : pacing.repeatGapMs;
  const final = strokes.at(-1);
  const command = final !== undefined && ('key' in final || final.modifiers.length > 0);
  const lagMs = command ? pacing.commandLagMs : intoText ? 0 : pacing.characterLagMs;
  let sent = 0;
  const send = async (sending: Progress): Promise<void> => {
    const left = presses.lastAt(pid) + gapMs - performance.now();
    if (left > 0) await sending.sleep(left);
    const typist = new Typist(desktop, element, options.patienceMs);
    if (action.clear) await clearField(desktop, element, typist, action.hold, sending);
    await typist.type(action, gapMs, sending);
    sent = strokes.length;
  };
  const closing = closingOfKeys(element, strokes);
  try {
    const description = {
      send,
      lagMs,
      expect,
      secret,
      closing,
      answers: element.window.node.dialog && command && 'key' in final && final.key === 'Enter',
      focusCounts: true,
      keepsCaret: !action.clear,
    };
    return await transact(desktop, element, description, options, progress);
  } catch (error) {
    const failure = toAutomationError(error);
    failure.data.keys_sent ??= sent;
    failure.data.keys_total = strokes.length;
    throw failure;
  } finally {
    presses.note(pid);
  }
}
