import { traitsOf } from '@terminator-kit/core';
import { createRuntime } from './runtime.ts';

const { tools } = createRuntime().registry;

// A template is filled by its argument's kind, so one that is left unmarked would take data for syntax.
test.each([
  ['selector', /selector|^verify_element/],
  ['script', /^(?:run|script)$/],
  ['keys', /^key$/],
  // A path through menus is no file's.
  ['path', /(?:^|(?<!menu)_)(?:path|file|directory|url)$/],
])('every argument that is named like a %s is declared as one', (kind, named) => {
  const kinds = tools.flatMap(({ name: tool, input: { properties } }) =>
    Object.keys(properties)
      .filter((name) => named.test(name))
      .map((name) => ({ tool, name, kind: traitsOf(properties, name).kind })),
  );
  expect(kinds.length).toBeGreaterThan(0);
  expect(kinds.filter((argument) => argument.kind !== kind)).toEqual([]);
});

test('a record of a call may hold only the arguments that say where it acts and how long it waits', () => {
  const safe = ['process', 'pid', 'window_selector', 'selector', 'index', 'app_name', 'timeout_ms'];
  const wrong = tools.flatMap(({ name: tool, input: { properties } }) =>
    Object.keys(properties)
      .filter((name) => (traitsOf(properties, name).logged === true) !== safe.includes(name))
      .map((name) => `${tool}.${name}`),
  );
  expect(wrong).toEqual([]);
});
