import type { AppWindow, Point } from '@terminator-kit/accessibility';
import { type AutomationError, hasCode, type Progress, toAutomationError } from '@terminator-kit/core';
import type { Found } from '../find/target.ts';
import type { Element } from '../find/views.ts';
import type { Outcome, Watching } from '../observe/outcome.ts';

/** What every action may be told, beyond its own arguments. */
export interface ActionOptions extends Watching {
  /** False refuses pointer and key input to a window that is not already in front. */
  bringToFront?: boolean;
  /** How long the application may be silent in mid-action. */
  patienceMs?: number;
  /** The action is meant to end the application. */
  mayExit?: boolean;
  /** Runs once the element is found, before it is checked. True means that the window was changed. */
  arrange?(window: AppWindow, progress: Progress): Promise<boolean>;
  /** Runs just before the input is sent. */
  announce?(element: Element, progress: Progress): Promise<void>;
}

export interface Acted extends Outcome {
  element: Found;
  /** How it was done, such as `pointer` or `action`. */
  method: string;
  point?: Point;
}

/** Marks an error so that no retry sends the action again. A refusal means that nothing was sent. */
export function afterDelivery(error: unknown): AutomationError {
  const failure = toAutomationError(error);
  failure.data.delivered ??= failure.code !== 'UnsupportedOperation';
  return failure;
}

/** The same for a later part of an action. What went before has arrived, even if this part was refused. */
export function afterEarlierInput(error: unknown): AutomationError {
  const failure = toAutomationError(error);
  failure.data.delivered = true;
  return failure;
}

/** Tries each way in turn, moving on only from one that refused before it sent anything. */
export async function firstThatWorks<T>(
  first: () => Promise<T>,
  ...others: (() => Promise<T>)[]
): Promise<T> {
  const [next, ...rest] = others;
  try {
    return await first();
  } catch (error) {
    if (!next || !hasCode(error, 'UnsupportedOperation') || error.data.delivered) throw error;
    return firstThatWorks(next, ...rest);
  }
}
