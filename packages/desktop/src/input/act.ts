import { hasCode, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { DEFAULT_PATIENCE_MS } from '../find/reading.ts';
import type { Element } from '../find/views.ts';
import { type Outcome, unseen } from '../observe/outcome.ts';
import { type Proof, takeBaseline, watch } from '../observe/watch.ts';
import { afterDelivery } from './action.ts';
import { letInputLand, noteLayoutChange } from './pacing.ts';

export interface Action extends Proof {
  send(progress: Progress): Promise<void>;
  /** How long the toolkit may hold the effect back after it has taken the input. */
  lagMs?: number;
}

/** Sends an action exactly once, and watches the application for what it did. */
export async function act(
  desktop: Desktop,
  element: Element,
  action: Action,
  progress: Progress,
): Promise<Outcome> {
  const baseline = await takeBaseline(desktop, element, progress);
  progress.throwIfEnded();
  let sent = false;
  try {
    await send(desktop, element, action, progress);
    sent = true;
    await letInputLand(desktop, element.window, action.lagMs ?? 0, progress);
    desktop.lastInput = { pid: element.app.owner.pid, at: performance.now() };
    noteLayoutChange(desktop, element);
    return await watch(desktop, baseline, action, progress);
  } catch (error) {
    if (!sent || action.expect || !hasCode(error, 'ApplicationNotResponding')) throw afterDelivery(error);
    return unseen(`The input was sent, but ${error.message}, so its effect is unknown.`);
  }
}

async function send(desktop: Desktop, { app }: Element, action: Action, progress: Progress): Promise<void> {
  try {
    await desktop.attend(app.owner, DEFAULT_PATIENCE_MS, progress, action.send);
  } catch (error) {
    // An action such as Quit may end the application before it can answer.
    if (!hasCode(error, 'WindowNotFound')) throw error;
  }
}
