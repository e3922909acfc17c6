import { parseKeys, textToStrokes } from '@terminator-kit/accessibility';
import fc from 'fast-check';
import { callOf } from '../calls.ts';
import { boundsOf, CONTROLS, FIELDS, Form, node, rig } from '../testing/form.ts';

const SEEDED = { seed: 25, numRuns: 80 };

const deed = fc.oneof(
  fc.record({ click: fc.constantFrom(...CONTROLS) }),
  fc.record({ text: fc.stringMatching(/^[a-f]{1,6}$/) }),
  fc.record({ text: fc.stringMatching(/^[a-f]{1,6}$/) }),
  fc.record({ keys: fc.constantFrom('{Tab}', '{Tab}', '{Enter}', '{Backspace}', '{Ctrl}a') }),
);
const deeds = (pace) => fc.array(fc.tuple(deed, pace), { maxLength: 25, size: 'max' });

/** Only a password is typed in capitals, so that any piece of one can be told. */
function record(script, nodesOf = (form) => form.nodes(), check = (_outcomes) => {}) {
  const form = new Form();
  const recorder = rig(() => nodesOf(form));
  recorder.pause();
  for (const [{ click, text, keys }, pace] of script) {
    if (text && !FIELDS.includes(form.focus)) continue;
    const strokes = keys
      ? parseKeys(keys)
      : textToStrokes(form.focus === 'Password' ? (text ?? '').toUpperCase() : (text ?? ''));
    for (const [at, stroke] of strokes.entries()) {
      recorder.key(stroke);
      form.key(stroke);
      if (pace === 'midway' && at === 0) recorder.read();
    }
    if (click) {
      recorder.click(boundsOf(click));
      form.click(click);
    }
    if (pace === 'pause' || pace === 'read') recorder[pace]();
    check(recorder.outcomes());
  }
  recorder.pause();
  return { form, outcomes: recorder.outcomes() };
}

function expectSameReplay({ form, outcomes }) {
  const again = new Form();
  for (const outcome of outcomes) again.replay(outcome);
  expect([again.log, again.state()]).toEqual([form.log, form.state()]);
}

const lines = (outcomes) => outcomes.map((outcome) => callOf(outcome).line);

test('whatever a person does at an easy pace replays to the same end, with no warning and no field set twice in a row', () =>
  fc.assert(
    fc.property(deeds(fc.constant('pause')), (script) => {
      const recorded = record(script);
      expectSameReplay(recorded);
      expect(recorded.outcomes.filter(({ warning }) => warning)).toEqual([]);
      const set = recorded.outcomes.map(
        ({ kind, element }) => ['text', 'secret', 'state'].includes(kind) && element.node.ref,
      );
      expect(set.filter((ref, at) => ref && ref === set[at + 1])).toEqual([]);
    }),
    SEEDED,
  ));

test('however seldom the window is read, no draft holds a piece of a password', () =>
  fc.assert(
    fc.property(deeds(fc.constantFrom('pause', 'read', 'midway', 'none', 'none')), (script) => {
      const check = (outcomes) => {
        for (const { value = '', strokes = [] } of outcomes)
          expect(value + strokes.map(({ character = '' }) => character).join('')).not.toMatch(/[A-F]/);
      };
      check(record(script, undefined, check).outcomes);
    }),
    SEEDED,
  ));

test('input that outruns the readings replays to the same end, or a step says that it may not', () =>
  fc.assert(
    fc.property(deeds(fc.constantFrom('pause', 'pause', 'read', 'midway', 'none')), (script) => {
      const recorded = record(script);
      if (!recorded.outcomes.some(({ warning }) => warning)) expectSameReplay(recorded);
    }),
    SEEDED,
  ));

test('the work for each input does not grow with the recording', () => {
  const round = [
    { click: 'Name' },
    { text: 'abc' },
    { keys: '{Tab}' },
    { text: 'fed' },
    { click: 'Gift' },
    { click: 'Send' },
  ];
  const looksIn = (rounds: number) => {
    let looks = 0;
    const counted = (form) =>
      form.nodes().map((one) => new Proxy(one, { get: (target, name) => (looks++, target[name]) }));
    const script = Array.from({ length: rounds }, () => round.map((one) => [one, 'pause'])).flat();
    expect(record(script, counted).outcomes).toHaveLength(4 * rounds);
    return looks;
  };
  expect(looksIn(60) / looksIn(6)).toBeLessThan(11);
});

test('text that Enter takes away before it was read is known from its keys', () => {
  const hasty = [
    [{ click: 'Search' }, 'pause'],
    [{ text: 'fade' }, 'midway'],
    [{ keys: '{Backspace}' }, 'none'],
    [{ keys: '{Enter}' }, 'none'],
  ];
  expect(lines(record(hasty).outcomes)).toEqual([
    'type "fad" into Edit "Search"',
    'press {Enter} in Edit "Search"',
  ]);
});

test('a field that is corrected later keeps its one step', () => {
  const script = [
    { text: 'ada' },
    { click: 'City' },
    { text: 'bed' },
    { click: 'Name' },
    { keys: '{Backspace}' },
  ];
  expect(lines(record(script.map((one) => [one, 'pause'])).outcomes)).toEqual([
    'type "ad" into Edit "Name"',
    'type "bed" into Edit "City"',
  ]);
});

test('input to a dialog that was never read goes by that dialog, and not by the window behind it', () => {
  const { machine, pause, click, outcomes } = rig(() => new Form().nodes());
  pause();
  click(boundsOf('Send'));
  pause();
  const bounds = boundsOf('Gift');
  const [window, at] = [
    { handle: 2, pid: 7, title: 'Sure?', modal: true, bounds },
    { x: bounds.x, y: bounds.y },
  ];
  machine.feed({
    kind: 'touch',
    pid: 7,
    time: 1300,
    window,
    input: { kind: 'button', button: 'left', down: true, modifiers: [], at },
  });
  machine.feed({ kind: 'release', time: 1310, button: 'left', at });
  for (const stroke of parseKeys('abc{Enter}'))
    machine.feed({ kind: 'touch', pid: 7, time: 1320, window, input: { kind: 'key', stroke, at } });
  pause();
  expect(outcomes()).toMatchObject([
    { kind: 'click', later: undefined },
    {
      kind: 'click',
      element: { node: { name: 'Sure?', dialog: true } },
      warning: expect.stringContaining('by its place'),
    },
    { kind: 'secret', warning: expect.any(String) },
    { kind: 'keys' },
  ]);
});

describe('typing', () => {
  const typed = (text: string, before, after) => {
    let nodes = before;
    const { pause, key, outcomes } = rig(() => nodes.map((one) => ({ ...one })));
    pause();
    for (const stroke of textToStrokes(text)) key(stroke);
    nodes = after;
    pause();
    return lines(outcomes());
  };
  const screen = (value) => [
    node('Edit', 'Terminal', { terminal: true, editable: true, focused: true, value }),
  ];
  const field = (more) => [node('Edit', 'Key', { editable: true, focused: true, ...more })];
  const SECRET = ['type a secret into the window of form'];

  test.each([
    ['that a terminal echoes is kept', 'ls -l', screen('$ '), screen('$ ls -l'), ['type "ls -l"']],
    [
      'that a terminal does not echo is a secret',
      'hunter2',
      screen('Password: '),
      screen('Password: '),
      SECRET,
    ],
    [
      'that a terminal shows as stars is a secret',
      'hunter2',
      screen('PIN: '),
      screen('PIN: *******'),
      SECRET,
    ],
    ['in a window with no tree is a secret', 'hunter2', [], [], SECRET],
    ['that works a calculator is kept', '12+3', [node('Text', '0')], [node('Text', '3')], ['type "12+3"']],
    [
      'that a prompt of the system took is no step',
      'hunter2',
      field({ value: '' }),
      field({ value: '' }),
      [],
    ],
    [
      'in a password field that was uncovered is a secret',
      'hunter2',
      field({ password: true }),
      field({ value: 'hunter2' }),
      ['type a secret into Edit "Key"'],
    ],
    [
      'at the end of a document adds to it',
      'PS',
      field({ multiLine: true, value: 'Dear\n' }),
      field({ multiLine: true, value: 'Dear\nPS' }),
      ['add "PS" to Edit "Key"'],
    ],
  ])('%s', (_name, text, before, after, expected) => expect(typed(text, before, after)).toEqual(expected));
});

test('where no input is seen, only what has the focus counts as set', () => {
  const form = new Form();
  const { pause, outcomes } = rig(() => form.nodes(), { unaided: true });
  const changes = [
    () => (form.values.Name = 'A'),
    () => Object.assign(form.values, { Name: 'Ada', City: 'by the application' }),
    () => form.click('Password'),
    () => form.click('Gift'),
  ];
  pause();
  for (const change of changes) {
    change();
    pause();
  }
  expect(lines(outcomes())).toEqual([
    'type "Ada" into Edit "Name"',
    'type a secret into Edit "Code word"',
    'select CheckBox "Gift"',
  ]);
});

test('where no input is seen, a change counts though the focus is reported a reading later', () => {
  const form = new Form();
  const { pause, outcomes } = rig(() => form.nodes(), { unaided: true });
  pause();
  form.click('Gift');
  form.focus = '';
  pause();
  form.focus = 'Gift';
  pause();
  pause();
  expect(lines(outcomes())).toEqual(['select CheckBox "Gift"']);
});
