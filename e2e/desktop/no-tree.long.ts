import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellSession, tkForm } from '../applications/tasks/no-tree.ts';
import { doTask } from '../applications/tasks/task.ts';
import { type Mcp, startMcp, temporaryFolder } from '../support/index.ts';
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

test.each(rounds)('xterm is opened, typed into, read, scrolled, resized and closed (%i)', (round) =>
  doTask(shellSession, round),
);

test.each(rounds)('a Tk form is filled in, saved and exported by its text alone (%i)', (round) =>
  doTask(tkForm, round),
);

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
