import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, type Mcp, startMcp } from '../support/index.ts';
import { open, openWidgets, quietHome } from './testing/applications.ts';

const home = quietHome();
let mcp: Mcp;
beforeAll(async () => {
  mcp = await startMcp({ env: home.env });
});
afterAll(() => mcp.close());

test('mousepad takes text, a menu command and Save As through its file dialog', async () => {
  const file = join(home.path, 'my notes.txt');
  const app = await open(mcp, 'mousepad');
  await app.call('type_into_element', 'role:Edit', { text_to_type: 'déjà vu\n日本 {ok}' });
  await app.call('press_key', 'role:Edit', { key: '{Ctrl}a' });
  for (const item of ['Edit', 'Convert', 'To Uppercase'])
    await app.call('click_element', `role:MenuItem && name:"${item}"`);
  await app.call('click_element', 'role:MenuItem && name:"File"');
  await app.call('click_element', 'role:MenuItem && name:Save As');
  await app.call('set_value', 'role:dialog >> role:Edit && name:Name', { value: '', timeout_ms: 30_000 });
  await app.call('type_into_element', 'role:dialog >> role:Edit && name:Name', {
    text_to_type: `${file}{Enter}`,
  });
  await eventually(() => existsSync(file) && readFileSync(file, 'utf8') !== '');
  expect(readFileSync(file, 'utf8')).toBe('DÉJÀ VU\n日本 {OK}');
});

test('data with a tab is added at the end, and refused where the caret is elsewhere', async () => {
  const { pid, call } = await open(mcp, 'mousepad');
  const target = { pid, selector: 'role:Edit' };
  const addAfter = (key) =>
    mcp.call('execute_sequence', {
      inputs: { cell: 'a\tb' },
      steps: [
        { tool_name: 'press_key', arguments: { ...target, key } },
        {
          tool_name: 'type_into_element',
          arguments: { ...target, text_to_type: '${{ cell }}', clear_before_typing: false },
        },
      ],
    });
  await call('type_into_element', 'role:Edit', { text_to_type: 'one ' });
  const outcome = (key) => addAfter(key).then(JSON.stringify, String);
  expect(await outcome('{Ctrl}{Home}')).toContain('cannot be put at the caret');
  expect(await outcome('{Ctrl}{End}')).not.toContain('cannot be put');
  expect((await call('validate_element', 'role:Edit')).element.text).toBe('one a\tb');
});

test('a list of 100,000 rows shows those in sight and its total, and a far row is found and opened', async () => {
  const app = await openWidgets(mcp, 3, 100_000);
  const tree = await app.tree();
  expect(tree).toMatch(/\[Table\] Orders .*100000 rows/);
  expect(tree).toContain('Order 000003');
  expect(tree).not.toContain('Order 000100');
  expect(await app.call('read_table', 'name:Orders', { range: '70000:70001' })).toMatchObject({
    row_count: 100_000,
    headers: ['Order', 'Amount'],
    rows: [
      ['Order 070000', '210000'],
      ['Order 070001', '210003'],
    ],
  });
  await app.call('click_element', 'name:Order 087654', { click_type: 'double', timeout_ms: 30_000 });
  await eventually(() => app.reports('Opened').length > 0);
  expect(app.reports('Opened')).toEqual(['Order 087654']);
});
