import type { Progress } from '@terminator-kit/core';
import type { AppView, Element } from '../find/views.ts';

export interface Outcome {
  /** The third possibility, `none`, is thrown as `NoEffect`. */
  effect: 'confirmed' | 'unconfirmed';
  changes: string[];
  openedWindows: string[];
  closedWindows: string[];
  /** The element as it is now, if it still exists. */
  after?: Element;
  /** The application as it is now, unless it has exited or stopped answering. */
  app?: AppView;
  warnings: string[];
}

export interface Expectation {
  /** Gives what is wrong, such as `is still unchecked`, or undefined once the effect shows. */
  unmet(element: Element, progress: Progress): string | undefined | Promise<string | undefined>;
  /** Where it is unmet: gives what to warn of, such as `shows "7.00" for "7"`, if this will do as well. */
  tolerated?(element: Element): string | undefined;
  /** How long the value will be. While it grows towards that, it is waited for. */
  length?: number;
  /** The element may vanish as part of the effect, as a menu item does. */
  mayVanish?: boolean;
}

/** For input whose effect its caller waits for in a way of its own. */
export const ONLY_TAKEN: Expectation = { mayVanish: true, unmet: () => undefined };

/** What the caller asks of the watch that follows an action. */
export interface Watching {
  /** Goes on reading until the application has stopped changing, so that the changes listed are whole. */
  settle?: boolean;
  /** The caller will fail if nothing changes, so a slow change is waited for. */
  mustChange?: boolean;
}

/** The outcome of an action whose application could not be watched. */
export function unseen(warning: string): Outcome {
  return { effect: 'unconfirmed', changes: [], openedWindows: [], closedWindows: [], warnings: [warning] };
}

/** Withdraws a confirmation, and says why. */
export function doubted<T extends Outcome>(outcome: T, warning: string): T {
  return { ...outcome, effect: 'unconfirmed', warnings: [...outcome.warnings, warning] };
}
