import { describeComparison } from '@terminator-kit/report/comparison';
import fc from 'fast-check';
import { align } from './align.ts';
import { judge } from './judge.ts';

/** `Role:name=value+state` */
function control(written: string) {
  const [, role, name, value = '', states] = /^(\w+):([^=+]*)(?:=([^+]*))?(.*)$/s.exec(written);
  return { role, name, value, states: states.split('+').slice(1) };
}

const run = (screens: string[][], failure?: string, more = {}) => ({
  failure,
  steps: screens.map((screen, at) => ({
    name: `step${at + 1}`,
    place: String(at),
    failed: failure !== undefined && at === screens.length - 1,
    controls: screen.map(control),
    ...more,
  })),
});

function told(...runs) {
  const judged = judge(...runs);
  const text = describeComparison({ sequence: 's.yml', base: 'main', ...judged });
  return [judged.verdict, ...[...text.matchAll(/^ {7}(.*)$/gm)].map(([, line]) => line)];
}

test('names, values, states and controls are told once, at the step where they first differ', () => {
  const base = ['Button:Save', 'Edit:Name=Ada', 'CheckBox:Tax+checked', 'Hyperlink:Help', 'Text:End'];
  const work = ['Button:Store+disabled', 'Edit:Name=ADA', 'CheckBox:Tax', 'Text:End', 'Slider:=3'];
  expect(told(run([base, base, base]), run([base, work, work]))).toEqual([
    'different',
    'Button "Save" → "Store"',
    'Button "Save": enabled → disabled',
    'Edit "Name": value "Ada" → "ADA"',
    'CheckBox "Tax": checked → unchecked',
    'Removed: Hyperlink "Help"',
    'Added: Slider, holding "3"',
  ]);
});

test.each([
  ['a clock', ['Text:At 10:01'], ['Text:At 10:02'], ['Text:At 10:03'], 'same'],
  ['a word beside a clock', ['Text:Saved 10:01'], ['Text:Lost 10:02'], ['Text:Saved 10:03'], 'different'],
  ['a sum beside a clock', ['Text:12 at 1:01'], ['Text:13 at 1:02'], ['Text:12 at 1:03'], 'different'],
  ['a tip of the day', ['Text:Use keys'], ['Text:Try the menu'], ['Text:Use tabs'], 'same'],
  ["a clock's state", ['Text:1'], ['Text:2+disabled'], ['Text:3'], 'different'],
  [
    "a clock's neighbour",
    ['Text:1', 'Text:Paid'],
    ['Text:2', 'Text:Due'],
    ['Text:3', 'Text:Paid'],
    'different',
  ],
  ['a clock that is gone', ['Button:A', 'Text:1'], ['Button:A'], ['Button:A', 'Text:3'], 'different'],
  [
    'a banner that comes and goes',
    ['Button:A'],
    ['Button:A', 'Image:Ad'],
    ['Button:A', 'Image:Sale'],
    'same',
  ],
  [
    'one more than comes and goes',
    ['Button:A'],
    ['Button:A', 'Text:x', 'Text:y'],
    ['Button:A', 'Text:z'],
    'different',
  ],
])('with a second run of the base: %s', (_what, base, work, again, verdict) => {
  expect(judge(run([base]), run([work]), run([again])).verdict).toBe(verdict);
});

const SCREEN = [['Button:A']];
test.each([
  ['both fail alike', [run(SCREEN, 'No'), run(SCREEN, 'No')], 'failed'],
  ['the working tree fails', [run(SCREEN), run(SCREEN, 'No')], 'different'],
  ['only a parser fails', [run(SCREEN), { ...run(SCREEN), failure: 'No' }], 'different'],
  ['the base is flaky', [run(SCREEN, 'No'), run(SCREEN), run(SCREEN)], 'failed'],
  ['a build fails', [run([], 'No'), run(SCREEN)], 'failed'],
  ['no window shows', [run([[]]), run([[]])], 'failed'],
  ['an application has no tree', [run(SCREEN, undefined, { unread: 'No tree' }), run(SCREEN)], 'failed'],
])('it is never "the same" when %s', (_what, runs, verdict) => {
  expect(judge(...runs).verdict).toBe(verdict);
});

test('a build that fails is given as the cause', () => {
  const { message } = judge(run(SCREEN), { ...run([], 'No'), unbuilt: true });
  expect(message).toBe('Could not compare: the build failed on the working tree.');
});

test('long texts are shown where they part, and stay on their line', () => {
  const [, line] = told(
    ...['one', 'two\n\x1b[2J\u202e'].map((end) => run([[`Document:=${'x'.repeat(5000)}${end}`]])),
  );
  expect(line).toMatch(/^Document: value "…x{40}one" → "…x{40}two\\n\\u001b\[2J\\u\{202e\}"$/);
});

test('screens are the same exactly when their controls are', () => {
  const screen = fc.array(fc.constantFrom('Text:a', 'Text:b', 'Edit:a', 'Edit:a=1', 'Edit:a+focused'), {
    minLength: 1,
    maxLength: 4,
  });
  fc.assert(
    fc.property(screen, screen, (base, work) => {
      expect(judge(run([base]), run([work])).verdict).toBe(
        String(base) === String(work) ? 'same' : 'different',
      );
      const pairs = align(base, work, [(one) => one, (one) => one[0]]);
      expect([0, 1].map((side) => pairs.flatMap((pair) => pair[side] ?? []))).toEqual([base, work]);
    }),
    { seed: 25, numRuns: 300 },
  );
});
