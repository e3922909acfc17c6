import { type Mcp, startMcp } from '../support/index.ts';
import { openWidgets, quietHome, type Widgets } from './testing/applications.ts';

const PATIENT = { timeout_ms: 30_000 };
let mcp: Mcp;
let app: Widgets;
beforeAll(async () => {
  mcp = await startMcp({ env: quietHome().env });
  app = await openWidgets(mcp, 'qt');
});
afterAll(() => mcp.close());

test('a combo box goes by its label, and its options are listed and chosen', async () => {
  const box = 'role:ComboBox && name:Colour';
  expect((await app.call('list_options', box)).options).toEqual(['Red', 'Green', 'Blue']);
  await app.call('select_option', box, { option_name: 'Blue' });
  expect(app.reports('Colour')).toEqual(['Blue']);
  expect(await app.tree()).not.toMatch(/#\d+ \[ListItem\] Green/);
});

test("typing replaces a spin box's number, and a password stays secret", async () => {
  await app.call('type_into_element', 'role:Spinner', { text_to_type: '5' });
  const typed = await app.call('type_into_element', 'role:Edit && name:Pass', { text_to_type: 'swordfish' });
  expect([app.reports('Quantity').at(-1), app.reports('Passphrase').at(-1)]).toEqual([5, 'swordfish']);
  expect(JSON.stringify(typed) + (await app.tree())).not.toContain('swordfish');
});

test("a value and a check box are set as a person would, so the application's handlers run", async () => {
  const set = await app.call('set_value', 'role:Edit && name:Reference', { value: 'R-200' });
  expect([set.effect, app.reports('Reference').at(-1)]).toEqual(['confirmed', 'R-200']);
  await app.call('set_value', 'role:Spinner', { value: '42' });
  expect(app.reports('Ordered').at(-1)).toBe(42);
  await app.call('set_selected', 'name:Half', { state: false });
  expect(app.reports('Half')).toEqual([2, 0]);
});

test('a blank option, and a menu item that opens a modal dialog, are successes', async () => {
  await app.call('select_option', 'role:ComboBox && name:Plan', { option_name: '' });
  expect(app.reports('Plan')).toEqual([0]);
  expect((await app.call('invoke_element', 'name:Revert')).opened_windows).toEqual(['Sure']);
  await app.call('click_element', 'role:Button && name:No');
});

test('a button that is scrolled away is brought into view, not clicked through', async () => {
  for (const name of ['Item 05', 'Item 25']) await app.call('click_element', `name:${name}`, PATIENT);
  expect(app.reports('Pressed')).toEqual(['Item 05', 'Item 25']);
});

test('a far cell and a far row are scrolled to and clicked', async () => {
  await app.call('click_element', 'cell:K200', PATIENT);
  await app.call('set_selected', 'role:TabItem && name:Names', { state: true });
  await app.call('click_element', 'name:Name 150', PATIENT);
  expect(['Cell', 'Name'].map(app.reports)).toEqual([[[200, 11]], ['Name 150']]);
});

test("text for a cell goes to the cell's editor", async () => {
  await app.call('set_selected', 'role:TabItem && name:Grid', { state: true });
  await app.call('type_into_element', 'cell:J199', { text_to_type: 'Elm', ...PATIENT });
  expect(app.reports('Edited')).toEqual([[199, 'Elm']]);
});
