import type { KeyStroke } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { act, type Expectation, letInputLand, type Outcome } from '../observe/effects.ts';
import { focusedIn, type FocusOptions } from './focus.ts';
import { nativeWindowOf } from './readiness.ts';
import { type Element, label } from '../find/views.ts';

/** Keys sent before checking that the application has kept up and still has the focus. */
const BURST = 200;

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
  const { input, tree } = desktop.driver;
  const pacing = tree.pacing(app.owner.pid);
  const intoText = focusedIn(window.node)?.editable === true;
  const gapMs = intoText ? 0 : pacing.repeatGapMs;
  const final = strokes.at(-1);
  const command = final !== undefined && ('key' in final || final.modifiers.length > 0);
  const send = async (sending: Progress): Promise<void> => {
    const left = desktop.presses.lastAt(app.owner.pid) + gapMs - performance.now();
    if (left > 0) await sending.sleep(left);
    for (const [at, burst] of splitIntoBursts(strokes, gapMs > 0).entries()) {
      // The gap is counted from when the application took the keys, which on a busy machine is well after we sent them.
      if (at > 0) await letInputLand(desktop, window, gapMs, sending);
      if (at > 0) requireFocus(desktop, element);
      await input.sendKeys(burst, sending);
    }
  };
  const lagMs = command ? pacing.commandLagMs : intoText ? 0 : pacing.characterLagMs;
  return act(
    desktop,
    element,
    { send, lagMs, expect, focusCounts: true, watching: options },
    progress,
  ).finally(() => desktop.presses.note(app.owner.pid));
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
