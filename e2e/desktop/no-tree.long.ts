import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, type Mcp, startMcp, temporaryFolder } from '../support/index.ts';
import { fixture, fixtureLog, indexOf, open, quietHome } from './testing/applications.ts';
import { rounds } from './testing/rounds.ts';

const PATIENT = { timeout_ms: 30_000, verify_timeout_ms: 30_000 };
let mcp: Mcp;
beforeEach(async () => {
  mcp = await startMcp({ env: quietHome().env });
});
afterEach(() => mcp.close());

async function openStock() {
  const { log, reports } = fixtureLog();
  return { ...(await open(mcp, '/usr/bin/python3', fixture('stock.py'), log)), reports };
}

test.each(rounds)('xterm is opened, typed into, read, scrolled, resized and closed (%i)', async () => {
  const folder = temporaryFolder();
  const app = await open(mcp, 'xterm', '-fa', 'DejaVu Sans Mono', '-T', 'Ledger shell', '-e', 'sh');
  const window = 'role:Window && name:"Ledger shell"';
  const type = (text_to_type: string) => mcp.call('type_into_element', { selector: window, text_to_type });
  await type(`cd ${folder}; echo 'naïve 100' > note; clear{Enter}`);
  await eventually(() => existsSync(join(folder, 'note')));
  const listed = await type(`printf 'first %s\\n' marker; seq 40; printf 'last %s\\n' marker{Enter}`);
  expect([listed.effect, readFileSync(join(folder, 'note'), 'utf8')]).toEqual(['confirmed', 'naïve 100\n']);

  // Another window now covers it.
  await open(mcp, 'xterm', '-maximized', '-T', 'Other', '-e', 'sh');
  await mcp.call('wait_for_element', { selector: `${window} >> ocr:"last marker"`, timeout_ms: 30_000 });
  const unseen = await app.call('validate_element', 'ocr:"first marker"', { timeout_ms: 0 });
  expect(unseen.exists).toBeNull();
  const up = { direction: 'up', amount: 3, verify_element_exists: 'ocr:"first marker"', ...PATIENT };
  await app.call('scroll_element', undefined, up);

  await app.call('activate_element', undefined, { x: 40, y: 60, width: 500, height: 300 });
  await type('xdotool getactivewindow getwindowgeometry --shell > size{Enter}');
  const size = await eventually(
    () => existsSync(join(folder, 'size')) && readFileSync(join(folder, 'size'), 'utf8'),
  );
  expect(Math.abs(Number(/WIDTH=(\d+)/.exec(size)[1]) - 490)).toBeLessThanOrEqual(10);
  await app.call('activate_element', undefined, {
    window_state: 'closed',
    verify_element_not_exists: window,
  });
  await eventually(() => !existsSync(`/proc/${app.pid}`));
});

test.each(rounds)('a Tk form is filled in, saved and exported by its text alone (%i)', async () => {
  const app = await openStock();
  for (const [name, text_to_type] of [
    ['Customer', 'Anna Müller'],
    ['Town', 'Bern'],
  ])
    await app.call('type_into_element', `role:Edit && rightof:ocr:"${name}"`, { text_to_type, ...PATIENT });
  await app.call('click_element', 'ocr:"Order" && rightof:ocr:"Pears"', PATIENT);
  await app.call('click_element', 'ocr:"Alder"', PATIENT);
  await app.call('click_element', 'ocr:"Cedar"', { modifiers: ['Ctrl'], ...PATIENT });
  await app.call('scroll_element', 'ocr:"Beech"', { verify_element_exists: 'ocr:"Walnut"', ...PATIENT });
  const saved = await app.call('click_element', 'role:Window && name:Stock >> ocr:"Save"', PATIENT);
  expect([saved.effect, app.reports('Order'), app.reports('Save')]).toEqual([
    'confirmed',
    ['Pears'],
    [{ Customer: 'Anna Müller', Town: 'Bern', Trees: ['Alder', 'Cedar'] }],
  ]);

  const path = join(temporaryFolder(), 'stock list.csv');
  writeFileSync(path, 'old');
  for (const name of ['File', 'Export']) await app.call('click_element', `ocr:"${name}"`, PATIENT);
  await app.call('choose_file', undefined, { path, overwrite: true, ...PATIENT });
  await eventually(() => app.reports('Export').length > 0);
  expect(app.reports('Export')).toEqual([path]);
});

test('text for a caption goes to no field, and the refusal names the one beside it', async () => {
  const app = await openStock();
  const type = (text_to_type: string) => ({ text_to_type, ...PATIENT });
  await app.call('type_into_element', 'role:Edit && rightof:ocr:"Customer"', type('Anna'));
  const { hint } = await app.refused('type_into_element', 'ocr:"Town"', type('Bern'));
  await app.call('type_into_element', hint.replace(/.* is /, ''), type('Chur'));
  expect((await app.refused('type_into_element', 'ocr:"Remark"', type('late'))).hint).toContain('below:');
  await app.call('click_element', 'ocr:"Save"', PATIENT);
  expect(app.reports('Save')).toMatchObject([{ Customer: 'Anna', Town: 'Chur' }]);
});

test('neither a clock nor a lit button confirms a click, and nothing unseen counts as absent', async () => {
  const app = await openStock();
  expect((await app.call('click_element', 'ocr:"Save nothing"', PATIENT)).effect).toBe('unconfirmed');
  const missed = await app.refused('wait_for_element', 'ocr:"Saved"', { timeout_ms: 0 });
  expect(JSON.stringify(missed)).toContain('ocr:\\"Not saved\\"');
  await app.refused('click_element', 'ocr:"Save"', { verify_element_not_exists: 'ocr:Error' });
  await app.refused('type_into_element', 'ocr:"Save"', { text_to_type: 'x', ...PATIENT });
  expect(app.reports('Save')).toEqual([]);
  const blind = await app.refused('activate_element', undefined, { verify_element_not_exists: 'name:Error' });
  expect(JSON.stringify(blind)).toContain('shows no tree');
  expect((await mcp.attempt('get_window_tree', { title: 'Stock' })).text).toContain('include_ocr');
});

test('clicks on text are saved as ocr: selectors, and replay with another value', async () => {
  const app = await openStock();
  await app.call('click_element', 'ocr:"Order" && rightof:ocr:"Pears"', {
    verify_element_exists: 'ocr:"Pears"',
  });
  const { ocr_tree } = await mcp.call('get_window_tree', { title: 'Stock', include_ocr: true });
  await mcp.call('click_element', { index: indexOf(ocr_tree, '[OcrWord] "Beech"'), vision_type: 'ocr' });
  await app.call('close_element');
  const path = join(temporaryFolder(), 'order.yml');
  await mcp.call('save_sequence', { path, variables: { fruit: 'Pears' } });
  expect(readFileSync(path, 'utf8')).toMatch(
    /ocr:"Order" && rightof:ocr:"\$\{\{ fruit \}\}"[^]*>> ocr:"Beech"/,
  );
  await mcp.call('execute_sequence', { url: `file://${path}`, inputs: { fruit: 'Apples' } });
  await mcp.attempt('execute_sequence', { url: `file://${path}`, inputs: { fruit: 'Plums" || ocr:"Order' } });
  expect(app.reports('Order')).toEqual(['Pears', 'Apples']);
});
