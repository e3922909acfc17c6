import { parseKeys, textToStrokes } from '@terminator-kit/accessibility';
import { callOf } from './calls.ts';
import { boundsOf, Form, node, rig } from './testing/form.ts';

const lines = (outcomes) => outcomes.map((outcome) => callOf(outcome).line);

test('a menu that is left by a click on the desktop is no step, and does not split a correction', () => {
  const form = new Form();
  const bounds = { x: 110, y: 400, width: 50, height: 20 };
  const bar = () => node('MenuBar', '', { bounds, children: [node('MenuItem', 'File', { bounds })] });
  const { machine, pause, click, key, outcomes } = rig(() => [...form.nodes(), bar()]);
  const type = (text: string) => {
    for (const stroke of textToStrokes(text)) {
      key(stroke);
      form.key(stroke);
    }
    pause();
  };
  pause();
  type('Ad');
  click(bounds);
  pause();
  machine.feed({ kind: 'elsewhere', dismisses: true });
  pause();
  click(boundsOf('Name'));
  pause();
  type('a');
  expect(lines(outcomes())).toEqual(['type "Ada" into Edit "Name"']);
});

test('a drop-down that is named after its choice goes by the label beside it', () => {
  const { pause, key, outcomes } = rig(() => [
    node('Text', 'Floor', { bounds: { x: 110, y: 110, width: 40, height: 30 } }),
    node('ComboBox', value, {
      ref: 'floor',
      value,
      focused: true,
      bounds: { x: 160, y: 110, width: 90, height: 30 },
    }),
  ]);
  let value = 'Ground';
  pause();
  key({ key: 'Down', modifiers: [] });
  value = 'First';
  pause();
  expect(lines(outcomes())).toEqual(['choose "First" in ComboBox "Floor"']);
});

test('the keys that select old text in a window with no tree are kept, and what is typed is not', () => {
  const { pause, key, outcomes } = rig(() => []);
  pause();
  for (const stroke of parseKeys('{End}{Shift}{Home}Bern')) key(stroke);
  pause();
  expect(lines(outcomes())).toEqual(['press {End}{Shift}{Home}', 'type a secret into the window of form']);
});

test.each([
  ['is one entry', 'Bo', 'Bo', ['enter "Bo" in A2, and press {Enter}']],
  ['has the completion that was accepted', 'bo', 'Bolts', ['enter "Bolts" in A2, and press {Enter}']],
  ['has its formula', '=1+2', '3', ['enter "=1+2" in A2, and press {Enter}']],
  ['stays keys if no editor was seen', '{F2}s', 'Nuts', ['press {F2}', 'press s', 'press {Enter}']],
])('typing in a spreadsheet %s', (_name, keys, result, expected) => {
  let [value, draft] = ['', ''];
  const cell = () =>
    node('DataItem', 'A2', { cell: { row: 1, column: 0 }, value, focused: true, editable: true });
  const { pause, key, outcomes } = rig(() => [
    node('Text', draft, { ref: 'formula bar' }),
    node('Table', 'Sheet', { sheet: true, children: [cell()] }),
  ]);
  pause();
  for (const stroke of keys.startsWith('{') ? parseKeys(keys) : textToStrokes(keys)) {
    key(stroke);
    draft += stroke.character ?? '';
    pause();
  }
  key({ key: 'Enter', modifiers: [] });
  [value, draft] = [result, ''];
  pause();
  expect(lines(outcomes())).toEqual(expected);
});

test.each([
  ['text', 'Nut', 's', 'Nuts', ['enter "Nuts" in A2, and press {Enter}']],
  ['a formula', '=1', '+2', '3', ['enter "=1+2" in A2, and press {Enter}']],
  ['a format', 'Nut', '{Ctrl}b', 'Nut', ['press {F2}', 'press {Ctrl}b', 'press {Enter}']],
])('an edit by F2 of %s keeps all that was done', (_name, old, keys, result, expected) => {
  let [value, draft]: (string | undefined)[] = [old, undefined];
  const { pause, key, outcomes } = rig(() => {
    const cell = node('DataItem', 'A2', { cell: { row: 1, column: 0 }, value, focused: true });
    const line = node('Text', '', { ref: 'line', value: draft, editable: true, focused: true });
    const editor = draft === undefined ? [] : [node('Group', 'Cell A2', { children: [line] })];
    const children = [node('Table', 'Sheet', { sheet: true, children: [cell] }), ...editor];
    return [node('Document', 'Book', { editable: true, children })];
  });
  pause();
  for (const stroke of parseKeys(`{F2}${keys}`)) {
    key(stroke);
    draft = (draft ?? old) + (stroke.modifiers.length === 0 ? (stroke.character ?? '') : '');
    pause();
  }
  key({ key: 'Enter', modifiers: [] });
  [value, draft] = [result, undefined];
  pause();
  expect(lines(outcomes())).toEqual(expected);
});

test('typing replaces the text of a dialog that a click elsewhere opened, though it closes unread', () => {
  let fields = [node('Edit', 'Name', { editable: true, focused: true, value: 'Sheet1' })];
  const { pause, click, key, outcomes } = rig(() => fields);
  const bounds = { x: 600, y: 0, width: 50, height: 50 };
  pause();
  click(bounds, 'left', { handle: 2, pid: 7, bounds, frame: bounds, popup: true });
  pause();
  for (const stroke of parseKeys('Stock{Enter}')) key(stroke);
  fields = [];
  pause();
  expect(outcomes().find(({ kind }) => kind === 'text').value).toBe('Stock');
});

test('an address is what was typed, though its bar was last read with a suggestion in it', () => {
  let value = '';
  const owner = { pid: 7, processName: 'chromium', applicationName: 'Chromium' };
  const { pause, read, key, outcomes } = rig(() => [
    node('Edit', 'Address', { owner, editable: true, focused: true, value }),
  ]);
  pause();
  for (const stroke of textToStrokes('shop')) key(stroke);
  value = 'shop - Search';
  read();
  for (const stroke of parseKeys('.test/a{Enter}')) key(stroke);
  value = '';
  pause();
  expect(lines(outcomes())).toEqual(['go to "shop.test/a"']);
});
