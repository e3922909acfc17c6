import { AutomationError, hasCode, type Progress } from '@terminator-kit/core';
import { DEFAULT_PATIENCE_MS, type Desktop } from '../desktop.ts';
import type { Objection } from '../find/objections.ts';
import type { Target } from '../find/target.ts';
import { type Element, label } from '../find/views.ts';
import { type Closing, requireSurvival } from '../observe/exits.ts';
import { type Outcome, unseen } from '../observe/outcome.ts';
import { restlessnessOf } from '../observe/restlessness.ts';
import { type Proof, takeBaseline, watch } from '../observe/watch.ts';
import { type ActionOptions, afterDelivery } from './action.ts';
import { letInputLand, noteLayoutChange } from './pacing.ts';
import { inputOf } from './state.ts';

/** One action, described. */
export interface Action extends Proof {
  /** Looks once more at the last moment. With an objection, nothing is sent. */
  recheck?(progress: Progress): Promise<Objection | undefined>;
  send(progress: Progress): Promise<void>;
  /** How long the toolkit may hold the effect back after it has taken the input. */
  lagMs?: number;
  closing?: Closing;
  /** It leaves the caret where a person would expect it. */
  keepsCaret?: boolean;
}

/** What `recheck` objected to. Nothing was sent, so the element may be found afresh and tried again. */
class Withheld extends AutomationError {
  constructor({ node }: Element, { code, reason, hint }: Objection) {
    super(code, `${label(node)} ${reason}`, { hint, data: { delivered: false } });
  }
}

/** The one way in which an element is acted on: note how things stand, look again, send once, let it land, judge. */
export async function transact(
  desktop: Desktop,
  element: Element,
  action: Action,
  options: ActionOptions,
  progress: Progress,
): Promise<Outcome> {
  const { owner } = element.app;
  const baseline = await takeBaseline(desktop, element, action, progress);
  const objection = await action.recheck?.(progress).catch((error: unknown): Objection => {
    if (!hasCode(error, 'ElementDetached')) throw error;
    return { code: 'ElementDetached', reason: 'went away just before it was acted on' };
  });
  if (objection) throw new Withheld(element, objection);
  progress.throwIfEnded();
  const closing = options.mayExit ? 'meant' : action.closing;
  let sent = false;
  let outcome: Outcome;
  try {
    if (!action.keepsCaret) inputOf(desktop).caretPlacedIn = undefined;
    await send(desktop, element, action, options, progress);
    sent = true;
    restlessnessOf(desktop, owner).noteInput();
    await letInputLand(desktop, element.window, action.lagMs ?? 0, progress, options.patienceMs);
    desktop.lastInput = { pid: owner.pid, at: performance.now() };
    noteLayoutChange(desktop, element);
    outcome = await watch(desktop, baseline, action, options, progress);
  } catch (error) {
    const failure = afterDelivery(error);
    if (failure.data.delivered && !progress.signal.aborted)
      await requireSurvival(desktop, element, action.expect ? undefined : closing, progress, failure.data);
    if (!sent || action.expect || !hasCode(error, 'ApplicationNotResponding', 'WindowNotFound'))
      throw failure;
    return unseen(`The input was sent, but ${error.message}, so its effect is unknown.`);
  }
  if (outcome.app?.windows.length === 0) await requireSurvival(desktop, element, closing, progress);
  return outcome;
}

async function send(
  desktop: Desktop,
  { app }: Element,
  action: Action,
  { patienceMs = DEFAULT_PATIENCE_MS }: ActionOptions,
  progress: Progress,
): Promise<void> {
  try {
    await desktop.attend(app.owner, patienceMs, progress, action.send);
  } catch (error) {
    // An action such as Quit may end the application before it can answer.
    if (!hasCode(error, 'WindowNotFound') || 'keys_sent' in error.data) throw error;
  }
}

/** Finds the target and acts on it, again while the action is withheld and there is time left to find it in. */
export async function untilSent<T>(target: Target, attempt: (rest: Target) => Promise<T>): Promise<T> {
  const deadline = performance.now() + target.timeoutMs;
  for (let rest = target; ;) {
    try {
      return await attempt(rest);
    } catch (error) {
      const timeoutMs = Math.ceil(deadline - performance.now());
      if (!(error instanceof Withheld) || (timeoutMs <= 0 && rest !== target)) throw error;
      rest = { ...target, timeoutMs: Math.max(0, timeoutMs) };
    }
  }
}

/** For a point with no window: the input is sent once, and nothing can be said of its effect. */
export async function transactUnseen(send: () => Promise<void>, why: string): Promise<Outcome> {
  await send().catch((error: unknown) => Promise.reject(afterDelivery(error)));
  return unseen(`${why}, so the effect cannot be read.`);
}
