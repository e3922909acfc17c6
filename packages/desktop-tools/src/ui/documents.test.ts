import { table } from '@terminator-kit/driver-memory';
import { toolsOn } from '../testing/memory-desktop.ts';

const notes = (more = {}) => ({
  role: 'Edit',
  name: 'Notes',
  multiLine: true,
  text: '😀 one “two” one',
  ...more,
});
const stock = () =>
  table(
    'Stock',
    ['Id', 'Qty'],
    [
      ['a', '1'],
      ['b', '2'],
      ['c', '3'],
    ],
    { editable: true },
  );
const held = (app) => app.control('Stock').children.map(({ text }) => text);

test("read_text gives a window's text, or where a passage occurs, and never a password", async () => {
  const { call } = toolsOn(notes(), { role: 'Edit', name: 'PIN', password: true, text: '1234' });
  expect((await call('read_text', {})).text).toBe('😀 one “two” one');
  expect((await call('read_text', { find: '"two"' })).count).toBe(1);
  await expect(call('read_text', { selector: 'name:PIN' })).rejects.toThrow('password field');
});

test.each([
  [{ text: 'one', occurrence: 2 }, '😀 one “two” X'],
  [{ text: 'one', occurrence: 1, caret: 'end' }, '😀 oneX “two” one'],
  [{ caret: 'start' }, 'X😀 one “two” one'],
])('typing goes where select_text %j has put it', async (args, expected) => {
  const { call, app } = toolsOn(notes());
  await call('select_text', args);
  await call('type_into_element', { selector: 'name:Notes', text_to_type: 'X', clear_before_typing: false });
  expect(app.control('Notes').text).toBe(expected);
});

test.each([[[]], [['replaceSpan']]])(
  'every occurrence is replaced in a field that lacks %j',
  async (lacks) => {
    const { call, app } = toolsOn(notes({ lacks }));
    expect((await call('select_text', { text: 'one', replace_with: 'one more', all: true })).replaced).toBe(
      2,
    );
    expect(app.control('Notes').text).toBe('😀 one more “two” one more');
  },
);

test.each([
  [{ text: 'one', replace_with: 'x' }, {}, '2 times'],
  [{ text: 'one', occurrence: 3 }, {}, '2 times'],
  [{ text: 'One' }, {}, 'does not hold'],
  [{ replace_with: 'x' }, {}, 'Give the text'],
  [{ text: 'two', replace_with: 'x' }, { editable: false }, 'read-only'],
  [{ text: 'two', replace_with: 'x' }, { lacks: ['replaceSpan', 'selectSpan'] }, 'no way to replace'],
])('select_text %j on a field with %j changes nothing', async (args, field, message) => {
  const { call, app } = toolsOn(notes(field));
  await expect(call('select_text', { selector: 'name:Notes', ...args })).rejects.toThrow(message);
  expect(app.control('Notes').text).toBe(notes().text);
});

test('write_table fills any table that takes values, and read_table takes a range from its selector', async () => {
  const { call, app } = toolsOn(stock());
  const { range } = await call('write_table', { at: 'A2', rows: [['007', 2.5], [null]] });
  expect([range, held(app)]).toEqual(['A2:B3', ['a', '1', '007', '2.5', '', '3']]);
  expect((await call('read_table', { selector: 'cell:B:B' })).rows).toEqual([['1'], ['2.5'], ['3']]);
});

test.each([
  ['write_table', { at: 'B3', rows: [['x', 'y']] }, 'does not fit'],
  ['write_table', { at: '3B', rows: [['x']] }, 'a cell such as B2'],
  ['write_table', { rows: [['x']] }, 'Give at'],
  ['write_table', { at: 'A1', rows: [[]] }, '1 to 5000 cells'],
  ['write_table', { at: 'A1', rows: [['x', '=1+1']] }, 'as a formula'],
  ['set_value', { selector: 'cell:A1:B2', value: 'x' }, 'takes one cell'],
  ['read_table', { formulas: true }, 'does not tell its formulas'],
])('%s %j is refused before anything is sent', async (tool, args, message) => {
  const { call, app } = toolsOn(stock());
  await expect(call(tool, args)).rejects.toThrow(message);
  expect(app.received).toEqual([]);
});

test('a menu path opens each menu, and takes the item of that menu', async () => {
  const chosen = [];
  const menu = (name, ...children) => ({
    role: 'MenuItem',
    name,
    children: children.map((child) => ({ ...child, visible: false })),
    onPress: (self) => self.children.forEach((child) => (child.visible = true)),
  });
  const item = (name, id) => ({ role: 'MenuItem', name, onPress: () => chosen.push(id) });
  const { call } = toolsOn(menu('File', item('PDF…', 'outer'), menu('Export', item('PDF…', 'inner'))));
  await call('invoke_element', { menu_path: 'file > Export > PDF' });
  await expect(call('invoke_element', { menu_path: 'File > Print', timeout_ms: 0 })).rejects.toMatchObject({
    hint: 'It has: PDF…, Export',
  });
  expect(chosen).toEqual(['inner']);
});

test('the controls view lists what shows and can be worked, each with an index', async () => {
  const pay = { role: 'CheckBox', name: 'Paid' };
  const { call, app } = toolsOn(
    {
      role: 'Pane',
      children: [{ role: 'Group', name: 'Order', children: [{ role: 'Text', name: 'Hello' }, pay] }],
    },
    { role: 'Button', name: 'Hidden', visible: false },
  );
  const { ui_tree } = await call('get_window_tree', { controls_only: true });
  expect(ui_tree).toBe('- [Window] Shop (focused)\n - [Group] Order\n  #1 [CheckBox] Paid (focused)');
  await call('click_element', { index: 1 });
  expect(app.control('Paid').toggled).toBe(true);
});
