import { describeReply } from './replies.ts';

const clicked = (lines: string[], more = {}) =>
  describeReply('click_element', {
    effect: 'confirmed',
    element: { role: 'Button', name: 'Go' },
    has_ui_changes: true,
    ui_diff: lines.join('\n'),
    ...more,
  }).text.split('\n');
const FOCUS = ['- [Button] Go (focusable)', '+ [Button] Go (focused, focusable)'];

test('a move of the focus is told only when it is all that happened', () => {
  expect(clicked([...FOCUS, '- [Text] 1', '+ [Text] 2'])).toEqual([
    'ok: [Button] Go',
    '- [Text] 1',
    '+ [Text] 2',
  ]);
  expect(clicked(FOCUS, { effect: 'unconfirmed' })).toEqual([
    expect.stringMatching(/^unconfirmed/),
    '+ [Button] Go (focused)',
  ]);
});

test('a window that closed is named, and its parts are not listed', () => {
  const diff = ['- [Text] 1', '+ [Text] 2', '- [Window] Sure?', '- [Button] Yes'];
  expect(clicked(diff, { closed_windows: ['Sure?'] }).slice(1)).toEqual([
    'closed: Sure?',
    ...diff.slice(0, 2),
  ]);
});

test("an application's text cannot pass for an index, a row or a cell", () => {
  expect(describeReply('get_window_tree', { ui_tree: '- [Window] #1\n #1 [Edit] #2' }).listing).toBe(
    '- [Window] #1\n @1 [Edit] #2',
  );
  expect(describeReply('read_table', { range: 'A1:B1', rows: [['a\tb', 'c\nd']] }).text).toBe(
    'range: A1:B1\na\\tb\tc\\nd',
  );
});

test('words in pixels cannot be taken for controls of the same number', () => {
  const reply = { ui_tree: '#1 [Button] A', ocr_tree: '#1 [OcrWord] "B"' };
  expect(describeReply('get_window_tree', reply).listing).toBe('@1 [Button] A\n@o1 [OcrWord] "B"');
});

test.each([
  ['find_elements', { count: 0, elements: [] }],
  ['validate_element', { status: 'failed', exists: false }],
  ['run_command', { status: 'success', exit_status: 3 }],
])('%s fails the command with %j', (tool, reply) => expect(describeReply(tool, reply).failed).toBe(true));

test('advice names the flag that replaces a file', () => {
  const hint = 'Choose another path, or set overwrite.';
  expect(describeReply('save_sequence', { path: 'a.yml', hint }).warnings).toEqual([
    'Choose another path, or set --overwrite.',
  ]);
});
