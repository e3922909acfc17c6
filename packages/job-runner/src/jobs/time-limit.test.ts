import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { TimeLimit } from './time-limit.ts';

test('a pause longer than the limit does not use it up', async () => {
  const limit = new TimeLimit(0.001, new AbortController().signal);
  await limit.excluding(sleep(150));
  expect(limit.signal.aborted).toBe(false);
  await once(limit.signal, 'abort');
});
