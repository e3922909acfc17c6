import { diffTrees } from './diff.ts';

const node = (ref, role, name, more = {}) => ({ ref, role, name, enabled: true, visible: true, ...more });
const field = (more) => node('f', 'Edit', 'Total', more);

test.each([
  ['a new value', [field({ value: '1' })], [field({ value: '2' })], true, 2],
  [
    'a change past the part of a value that is shown',
    [field({ value: `${'x'.repeat(3000)}a` })],
    [field({ value: `${'x'.repeat(3000)}b` })],
    true,
    2,
  ],
  ['an element that is hidden', [field()], [field({ visible: false })], true, 1],
  [
    'one of two twins going',
    [node('a', 'Text', 'x'), node('b', 'Text', 'x')],
    [node('c', 'Text', 'x')],
    true,
    1,
  ],
  ['the focus alone', [field()], [field({ focused: true })], false, 2],
  [
    'a progress bar',
    [node('p', 'ProgressBar', '', { value: '1' })],
    [node('p', 'ProgressBar', '', { value: '2' })],
    false,
    2,
  ],
  ['a row rebuilt as it was', [node('a', 'ListItem', 'Ink')], [node('b', 'ListItem', 'Ink')], false, 0],
  ['a bare container', [], [node('g', 'Pane', '')], false, 0],
])('%s', (_, before, after, substantial, lineCount) => {
  const diff = diffTrees(before, after);
  expect([diff.substantial, diff.lines.length]).toEqual([substantial, lineCount]);
});

test("an application's text cannot pass for a line of its own", () => {
  expect(diffTrees([], [node('t', 'Text', 'a\n+ [Button] Pay')]).lines).toEqual([
    '+ [Text] a\\n+ [Button] Pay',
  ]);
});
