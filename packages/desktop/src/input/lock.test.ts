import { Progress, Scope } from '@terminator-kit/core';
import fc from 'fast-check';
import { randomUUID } from 'node:crypto';
import { scene } from '../testing/scene.ts';
import { takeTurn, withInputLock } from './lock.ts';

test('calls on one display never overlap from their first input to their end, whoever gives up', () => {
  const call = fc.record({ server: fc.nat(2), actions: fc.integer({ min: 1, max: 3 }), hasty: fc.boolean() });
  return fc.assert(
    fc.asyncProperty(fc.array(call, { minLength: 2, maxLength: 6 }), async (calls) => {
      const displayName = randomUUID();
      const desktops = [0, 1, 2].map(() => scene().desktop);
      for (const { driver } of desktops) driver.displayName = displayName;
      const log: number[] = [];
      const results = await Promise.allSettled(
        calls.map(({ server, actions, hasty }, id) => {
          const scope = new Scope();
          return Progress.run({ timeoutMs: hasty ? 8 : 20_000 }, async (progress) => {
            for (let done = 0; done < actions; done++) {
              await takeTurn(desktops[server], scope, progress);
              await withInputLock(desktops[server], progress, async () => log.push(id));
              await progress.sleep(2);
            }
          }).finally(() => scope.close());
        }),
      );
      const stretches = log.filter((id, at) => id !== log[at - 1]);
      expect(stretches).toEqual([...new Set(log)]);
      expect(calls.filter(({ hasty }, id) => !hasty && results[id].status === 'rejected')).toEqual([]);
    }),
    { seed: 16, numRuns: 15 },
  );
});

test('a call that outlives its scope keeps nobody waiting', () =>
  Progress.run({ timeoutMs: 5000 }, async (progress) => {
    const displayName = randomUUID();
    const [one, other] = [scene().desktop, scene().desktop];
    for (const { driver } of [one, other]) driver.displayName = displayName;
    const [first, left, last] = [new Scope(), new Scope(), new Scope()];
    await takeTurn(other, first, progress);
    const waiting = takeTurn(one, left, progress);
    await left.close();
    await first.close();
    await Promise.all([waiting, takeTurn(one, left, progress)]);
    await expect(withInputLock(other, progress, async () => 'free')).resolves.toBe('free');
    await takeTurn(one, last, progress).finally(() => last.close());
  }));
