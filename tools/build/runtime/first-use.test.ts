import { loadTheRest, onFirstUse } from './first-use.ts';

test('a module is loaded once, when a name is first read, and its names stay live', () => {
  let loads = 0;
  const module = { count: 1 };
  const standIn = onFirstUse(() => (loads++, module));
  expect(loads).toBe(0);
  expect(standIn.count).toBe(1);
  module.count = 2;
  loadTheRest();
  expect([standIn.count, standIn.missing, loads]).toEqual([2, undefined, 1]);
});

test('what is left can be loaded before its files go, with what that imports in turn', () => {
  let installed = true;
  const read = (module) => {
    if (!installed) throw new Error('gone');
    return module();
  };
  const broken = onFirstUse(() => JSON.parse('{'));
  const outer = onFirstUse(() => read(() => ({ inner: onFirstUse(() => read(() => ({ name: 'inner' }))) })));
  loadTheRest();
  installed = false;
  expect(outer.inner.name).toBe('inner');
  expect(() => broken.name).toThrow(/JSON/);
});
