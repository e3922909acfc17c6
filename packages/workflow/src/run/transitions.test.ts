import fc from 'fast-check';
import { advance, firstCursor } from './transitions.ts';

const runs = fc.tuple(fc.integer({ min: 1, max: 6 }), fc.nat(3)).chain(([mainCount, extra]) => {
  const count = mainCount + extra;
  const index = fc.option(fc.nat(count - 1), { nil: undefined });
  const route = fc.record({
    mainCount: fc.constant(mainCount),
    count: fc.constant(count),
    start: fc.nat(count - 1),
    end: index,
    stopOnError: fc.boolean(),
    followFallback: fc.boolean(),
    jumpsAtEnd: fc.boolean(),
    maxVisits: fc.integer({ min: 1, max: 30 }),
  });
  const outcome = fc.oneof(
    fc.constant({ kind: 'skipped' }),
    fc.record({ kind: fc.constant('succeeded'), jump: index }),
    fc.record({ kind: fc.constant('failed'), tolerated: fc.boolean(), fallback: index }),
  );
  return fc.tuple(route, fc.array(outcome, { minLength: 1, maxLength: 12 }));
});

/** Checks a rule on every move of many runs. */
function always(rule) {
  const walk = ([route, outcomes]) => {
    for (let before = firstCursor(route); before.index !== undefined;) {
      const outcome = outcomes[before.visits % outcomes.length];
      const after = advance(route, Object.freeze(before), outcome);
      if (!rule({ route, before, outcome, after })) return false;
      before = after;
    }
    return true;
  };
  fc.assert(fc.property(runs, walk), { seed: 7, numRuns: 1000 });
}

test('every run ends, and visits only steps that exist', () =>
  always(
    ({ route, after }) => after.visits <= route.maxVisits + route.count && (after.index ?? 0) < route.count,
  ));

test('a failure is tolerated, sent to its fallback, or fails the run for good', () =>
  always(({ before, outcome, after }) => {
    if (before.failed || after.exhausted || after.abandoned) return after.failed;
    if (outcome.kind !== 'failed' || outcome.tolerated) return !after.failed;
    return after.failed || (after.usedFallback && after.index === outcome.fallback);
  }));

test('a run that has not failed does not end in troubleshooting that a failure led to', () =>
  always(({ after }) => after.index !== undefined || after.failed || !after.troubled));

test('the main list never runs on into troubleshooting', () =>
  always(({ route, before, outcome, after }) => {
    const entered = before.index < route.mainCount && after.index >= route.mainCount;
    return !entered || after.index === (outcome.jump ?? outcome.fallback);
  }));

test('only a followed fallback goes past end_at_step', () =>
  always(({ route, outcome, after }) => {
    const past = after.index > route.end && after.index < route.mainCount;
    return !past || (route.followFallback && after.index === outcome.fallback);
  }));

test('a halted run takes no jump and no fallback', () =>
  always(
    ({ before, after }) =>
      !before.halted || [undefined, before.index + 1, before.nextMain].includes(after.index),
  ));
