import type { KeyStroke } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import type { Target } from '../find/target.ts';
import { type Element, focusedIn, label, nativeWindowOf } from '../find/views.ts';
import type { Expectation, Outcome } from '../observe/outcome.ts';
import { act } from './act.ts';
import type { Acted } from './action.ts';
import { type FocusOptions, locateForKeys } from './focus.ts';
import { letInputLand } from './pacing.ts';
import { keysWereSecret } from './secrecy.ts';
import { inputOf } from './state.ts';

/** Keys sent before checking that the application has kept up and still has the focus. */
const BURST = 200;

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
  const outcome = await sendKeys(desktop, element, strokes, options, progress);
  return { ...outcome, element, method: 'keyboard', secret: keysWereSecret(element, strokes, outcome) };
}

/** Sends keys to the element's window at the pace that its toolkit needs, and watches for their effect. */
export function sendKeys(
  desktop: Desktop,
  element: Element,
  strokes: readonly KeyStroke[],
  options: FocusOptions,
  progress: Progress,
  expect?: Expectation,
): Promise<Outcome> {
  const { window, app } = element;
  const { port, presses } = inputOf(desktop);
  const pacing = desktop.driver.tree.pacing(app.owner.pid);
  const intoText = focusedIn(window.node)?.editable === true;
  const gapMs = intoText ? 0 : pacing.repeatGapMs;
  const final = strokes.at(-1);
  const command = final !== undefined && ('key' in final || final.modifiers.length > 0);
  const send = async (sending: Progress): Promise<void> => {
    const left = presses.lastAt(app.owner.pid) + gapMs - performance.now();
    if (left > 0) await sending.sleep(left);
    for (const [at, burst] of splitIntoBursts(strokes, gapMs > 0).entries()) {
      // The gap is counted from when the application took the keys, which on a busy machine is well after we sent them.
      if (at > 0) await letInputLand(desktop, window, gapMs, sending);
      if (at > 0) requireFocus(desktop, element);
      await port.sendKeys(burst, sending);
    }
  };
  const lagMs = command ? pacing.commandLagMs : intoText ? 0 : pacing.characterLagMs;
  return act(
    desktop,
    element,
    { send, lagMs, expect, focusCounts: true, watching: options },
    progress,
  ).finally(() => presses.note(app.owner.pid));
}

/** With `splitRepeats`, no burst holds one key twice. */
export function splitIntoBursts(strokes: readonly KeyStroke[], splitRepeats: boolean): KeyStroke[][] {
  const bursts: KeyStroke[][] = [];
  const keys = new Set<string>();
  for (const stroke of strokes) {
    const key = 'key' in stroke ? stroke.key : stroke.character;
    const burst = bursts.at(-1);
    if (burst && burst.length < BURST && !(splitRepeats && keys.has(key))) burst.push(stroke);
    else {
      bursts.push([stroke]);
      keys.clear();
    }
    keys.add(key);
  }
  return bursts;
}

function requireFocus(desktop: Desktop, { window }: Element): void {
  const active = desktop.driver.windows.list().find((other) => other.active);
  if (active?.pid === nativeWindowOf(window).pid) return;
  throw new AutomationError(
    'ElementObscured',
    `${label(window.node)} lost the focus${active ? ` to "${active.title}"` : ''}, so the rest of the keys were not sent`,
  );
}
