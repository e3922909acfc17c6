import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, type Mcp, startMcp } from '../support/index.ts';
import { open, quietHome } from './testing/applications.ts';

const home = quietHome();
let mcp: Mcp;
beforeAll(async () => {
  mcp = await startMcp({ env: home.env });
});
afterAll(() => mcp.close());

test('LibreOffice Calc gives a tree within budget, and near and far cells are written and read', async () => {
  const file = join(home.path, 'stock.csv');
  writeFileSync(file, 'bolts,12\n');
  const app = await open(
    mcp,
    'soffice',
    '--calc',
    '--norestore',
    '--nologo',
    '--infilter=CSV:44,34,76',
    file,
  );
  const { text, json } = await mcp.attempt('get_window_tree', { pid: app.pid });
  expect(text.length).toBeLessThanOrEqual(40_000);
  expect(json.ui_tree).toMatch(/\[DataItem\] A1 .*value: bolts/);

  const focus = async () =>
    (await app.call('validate_element', 'role:DataItem && attr:HasKeyboardFocus')).element.name;
  await app.call('click_element', 'cell:C5');
  expect(await focus()).toBe('C5');
  // The sheet offers to complete this to the text above it.
  await app.call('type_into_element', 'cell:A2', { text_to_type: 'bolt' });
  await app.call('set_value', 'cell:B1', { value: '' });
  expect((await app.refused('set_value', 'cell:A3', { value: '007' })).message).toContain('holds "7"');

  const values = { B7: 'washers', C7: '2.5', AZ9000: 'far', BA9001: '42' };
  for (const [cell, value] of Object.entries(values))
    await app.call('set_value', `cell:${cell}`, { value, timeout_ms: 20_000 });
  expect((await app.call('read_table', 'role:Table', { range: 'AZ9000:BA9001' })).rows).toEqual([
    ['far', ''],
    ['', '42'],
  ]);
  await app.call('press_key', undefined, { key: '{Ctrl}s' });
  const saved = () => readFileSync(file, 'utf8').split('\n');
  await eventually(() => saved().length > 9001);
  const cell = (row: number, column: number) => saved()[row - 1].split(',')[column - 1];
  expect([cell(2, 1), cell(1, 2)]).toEqual(['bolt', '']);
  expect([cell(7, 2), cell(7, 3), cell(9000, 52), cell(9001, 53)]).toEqual(Object.values(values));
});
