import type { Progress } from '@terminator-kit/core';
import type { SearchScope } from './search.ts';
import type { Element } from './views.ts';

export const FRONT_WINDOW = 'role:Window';

/** What to find. With `within` and no selector it is that element; with neither, the window in front. */
export interface Target extends SearchScope {
  /** Raced: the earlier one wins a tie. */
  selectors: readonly string[];
  /** Tried in turn, each with a timeout of its own, once the others have timed out. */
  fallbacks?: readonly string[];
  /** 0 is one attempt. */
  timeoutMs: number;
  /** Further rounds of the whole search. They never repeat an action. */
  retries?: number;
  /** Is shown `within` as it is now, or nothing if it has gone, and throws if that is no longer what was meant. */
  vouch?(now: Element | undefined): void;
  /** Is shown each find before anything is done with it, and may throw. */
  onFound?(found: Found, progress: Progress): Promise<void>;
}

export interface Found extends Element {
  selector: string;
  matchCount: number;
  /** What the search had to leave out. */
  warnings: string[];
}

export function targetOf(element: Element, timeoutMs: number): Target {
  return { selectors: [], within: element, timeoutMs };
}
