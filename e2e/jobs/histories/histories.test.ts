import { playHistories } from './history.ts';

test('two histories lose nothing that was written, and land only what passed', async () => {
  expect((await playHistories(1, 2)).failures).toEqual([]);
});
