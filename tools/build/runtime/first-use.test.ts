import { onFirstUse } from './first-use.ts';

test('a module is loaded once, when a name is first read, and its names stay live', () => {
  let loads = 0;
  const module = { count: 1 };
  const standIn = onFirstUse(() => (loads++, module));
  expect(loads).toBe(0);
  expect(standIn.count).toBe(1);
  module.count = 2;
  expect([standIn.count, standIn.missing, loads]).toEqual([2, undefined, 1]);
});
