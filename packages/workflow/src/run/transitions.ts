import type { Route } from '../plan/plan.ts';

/** How one visit to a step went, with the index that it asks to go to. */
export type Outcome =
  | { kind: 'skipped' }
  | { kind: 'succeeded'; jump?: number }
  | { kind: 'failed'; tolerated: boolean; fallback?: number };

/** Where a run stands. Plain data, so that every path through a sequence can be tested without running one. */
export interface Cursor {
  /** The step to visit next; undefined once the run is over. */
  index: number | undefined;
  visits: number;
  /** A failure has stopped the run: only steps under `always()` are still considered. */
  halted: boolean;
  failed: boolean;
  usedFallback: boolean;
  exhausted: boolean;
  /** A fallback has led into troubleshooting, and nothing has led back yet. */
  troubled: boolean;
  /** Troubleshooting ended that way, which fails the run. */
  abandoned: boolean;
  /** The main step after the latest one visited. */
  nextMain: number;
}

export function firstCursor({ start, mainCount }: Route): Cursor {
  const flags = { halted: false, failed: false, usedFallback: false, exhausted: false, abandoned: false };
  return { index: start, visits: 0, nextMain: Math.min(start, mainCount), troubled: false, ...flags };
}

export function advance(route: Route, cursor: Cursor, outcome: Outcome): Cursor {
  const { index: from } = cursor;
  if (from === undefined) return cursor;
  const next = { ...cursor, visits: cursor.visits + 1 };
  if (from < route.mainCount) next.nextMain = from + 1;

  const detour = cursor.halted ? undefined : detourOf(route, from, outcome);
  if (outcome.kind === 'failed') {
    if (detour !== undefined) next.usedFallback = true;
    else if (!outcome.tolerated) {
      next.failed = true;
      next.halted ||= route.stopOnError;
    }
  }
  if (detour !== undefined)
    next.troubled = detour >= route.mainCount && (next.troubled || outcome.kind === 'failed');
  // Troubleshooting that ends without going back gives up the main steps, but not their clean-up.
  const isLast = from >= route.mainCount && (from === route.count - 1 || from === route.end);
  if (isLast && detour === undefined && next.troubled && !next.halted)
    next.halted = next.abandoned = next.failed = true;
  const leavesRange = outcome.kind === 'succeeded' && detour !== undefined && isPastEnd(route, detour);
  next.index = leavesRange ? undefined : (detour ?? following(route, from, next));
  // Once halted a run only moves forward, so its clean-up steps need no cap.
  if (next.index === undefined || next.halted || next.visits < route.maxVisits) return next;
  return { ...next, index: undefined, failed: true, exhausted: true };
}

function detourOf(route: Route, from: number, outcome: Outcome): number | undefined {
  if (outcome.kind === 'skipped') return undefined;
  if (outcome.kind === 'succeeded') return from !== route.end || route.jumpsAtEnd ? outcome.jump : undefined;
  const { fallback } = outcome;
  const staysInRange =
    fallback !== undefined && route.end !== undefined && from < route.end && fallback <= route.end;
  return route.followFallback || staysInRange ? fallback : undefined;
}

function following(route: Route, from: number, { halted, nextMain }: Cursor): number | undefined {
  if (from === route.end) return undefined;
  if (from >= route.mainCount && from + 1 < route.count) return from + 1;
  // A failure in troubleshooting still owes the main list its always() steps.
  if (from >= route.mainCount && !halted) return undefined;
  return nextMain < route.mainCount && !isPastEnd(route, nextMain) ? nextMain : undefined;
}

function isPastEnd({ end, mainCount }: Route, index: number): boolean {
  return end !== undefined && index > end && index < mainCount;
}
