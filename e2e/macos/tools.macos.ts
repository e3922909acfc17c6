import { packageRoot, Scope, ToolRegistry } from '@terminator-kit/core';
import { Desktop } from '@terminator-kit/desktop';
import { desktopTools } from '@terminator-kit/desktop-tools';
import { executeSequenceTool } from '@terminator-kit/workflow';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { buildMac, soon } from './mac.ts';

const mac = buildMac();
const desktop = new Desktop(mac.open());
const registry = new ToolRegistry(desktopTools({ desktop: async () => desktop }));
registry.add(executeSequenceTool(registry));
const connection = new Scope();

async function call(name, args = {}) {
  const run = new Scope();
  const calling = soon((progress) => registry.call(name, args, { progress, connection, run, emit() {} }));
  return (await calling.finally(() => run.close())).data;
}
const on = (selector, more = {}) => ({ process: 'Widgets', selector, timeout_ms: 20_000, ...more });
const last = () => mac.events().at(-1);

beforeAll(() => call('open_application', { app_name: 'widgets' }));

afterAll(async () => {
  await desktop.close();
  expect([mac.leaks(), mac.faults()]).toEqual([[], []]);
});

test('typing replaces a text with Command-A, and is confirmed', async () => {
  await call('set_value', on('role:Edit && name:Customer', { value: 'old' }));
  const typed = await call(
    'type_into_element',
    on('role:Edit && name:Customer', { text_to_type: 'Zoë 1🙂' }),
  );
  expect([typed.effect, last()]).toEqual(['confirmed', ['Customer', 'Zoë 1🙂']]);
});

test('a passage is replaced, and the rest of the text stays', async () => {
  const field = (more) => on('role:Edit && name:Customer', more);
  await call('set_value', field({ value: '🙂 Ada King, Ada' }));
  const { effect } = await call('select_text', field({ text: 'King', replace_with: 'Lovelace' }));
  expect([effect, last()]).toEqual(['confirmed', ['Customer', '🙂 Ada Lovelace, Ada']]);
  expect((await call('select_text', field({ text: 'Lovelace' }))).effect).toBe('confirmed');
});

test('a password is in no reply', async () => {
  const typed = await call('type_into_element', on('name:Passphrase', { text_to_type: 'swordfish' }));
  expect(last()).toEqual(['Passphrase', 'swordfish']);
  expect(JSON.stringify([typed, await call('get_window_tree', { process: 'Widgets' })])).not.toContain(
    'swordfish',
  );
});

test('a button that changes nothing is not confirmed', async () => {
  const { effect } = await call('click_element', on('name:Inert'));
  expect([effect, last()]).toEqual(['unconfirmed', ['Inert', true]]);
});

test('the menu bar is part of the main window, less the Apple menu', async () => {
  await call('invoke_element', on('role:Window >> role:MenuItem && attr:AcceleratorKey=Shift+Cmd+S'));
  expect(last()).toEqual(['Save', true]);
  await call('click_element', on('role:MenuItem && name:File'));
  expect(last()).toEqual(['File', true]);
  await expect(call('invoke_element', on('name:Shut Down', { timeout_ms: 1 }))).rejects.toMatchObject({
    code: 'ElementNotFound',
  });
});

test('closed menus are read only for a selector that can be in one', async () => {
  const read = mac.watch('menu item read');
  await call('get_window_tree', { process: 'Widgets' });
  await call('invoke_element', on('name:Express'));
  await expect(call('invoke_element', on('role:Button && name:Save', { timeout_ms: 1 }))).rejects.toThrow();
  expect(read()).toEqual([]);
  await call('invoke_element', on('name:Save'));
  expect(last()).toEqual(['Save', true]);
});

test("an Electron application's first tree has its page, and a menu behind it still works", async () => {
  const switchedOn = mac.watch('switched on');
  const pid = Number(mac.control('launch', 'Chat'));
  expect(JSON.stringify(await call('get_window_tree', { process: 'Chat' }))).toContain('Send');
  expect(switchedOn()).toEqual([pid]);
  const before = mac.events().length;
  await call('invoke_element', on('role:MenuItem && name:Save'));
  expect(mac.events().slice(before)).toEqual([['Save', true]]);
  mac.control('quit', pid);
});

test('a pop-up button is opened to choose from it', async () => {
  const { effect } = await call('select_option', on('name:Colour', { option_name: 'Blue' }));
  expect([effect, last()]).toEqual(['confirmed', ['Blue', true]]);
});

test('a sheet is a dialog of its own, which blocks its window', async () => {
  expect((await call('invoke_element', on('name:Attach'))).opened_windows).toEqual(['attachments']);
  await expect(call('invoke_element', on('name:Inert', { timeout_ms: 1 }))).rejects.toThrow(
    'blocked by the dialog',
  );
  expect((await call('click_element', on('role:dialog >> name:Confirm'))).closed_windows).toEqual([
    'attachments',
  ]);
  expect(mac.events().filter(([name]) => name === 'Attach')).toHaveLength(1);
});

test('a long table lists the rows that show, and gives any other on request', async () => {
  const { tree } = desktop.driver;
  const [{ node }] = await soon(async (progress) =>
    tree.snapshot((await tree.applications(progress))[0].pid, progress),
  );
  const table = node.children.find(({ nativeRole }) => nativeRole === 'AXScrollArea').children[0];
  expect([table.childCount, table.children.length, table.children[1].children[1].cell]).toEqual([
    251,
    6,
    { row: 2, column: 1 },
  ]);
  expect(await call('read_table', on('name:Orders', { range: '249:250' }))).toMatchObject({
    headers: ['Order', 'Amount'],
    rows: [
      ['Order 000249', '747'],
      ['Order 000250', '750'],
    ],
  });
});

test('a range of cells is selected', async () => {
  const before = mac.events().length;
  expect((await call('click_element', on('name:Orders >> cell:A3:B4'))).effect).toBe('confirmed');
  expect(mac.events().slice(before)).toEqual(
    ['Order 000003', '9', 'Order 000004', '12'].map((text) => ['cell', text]),
  );
});

test('a file panel is given its path through Go to Folder, to open and to save', async () => {
  for (const [button, path] of [
    ['Import', join(mac.root, 'events')],
    ['Export', join(mac.root, 'new report.txt')],
  ]) {
    await call('invoke_element', on(`name:${button}`));
    await call('choose_file', { process: 'Widgets', path, timeout_ms: 20_000 });
    expect(last()).toEqual(['file', path]);
  }
});

test('a window is moved and resized', async () => {
  const boundsNow = async () => (await call('validate_element', on('role:Window'))).element.bounds;
  const [before, frame] = [await boundsNow(), { x: 300, y: 120, width: 1200, height: 1000 }];
  await call('activate_element', on('role:Window', frame));
  expect(await boundsNow()).toEqual(frame);
  await call('activate_element', on('role:Window', before));
});

test('a click carries its modifiers', async () => {
  const held = mac.watch('held');
  await call('click_element', on('name:Inert', { modifiers: ['Cmd', 'Shift'] }));
  expect(held()).toEqual([0x120000]);
});

test('a control under the Dock is not clicked', async () => {
  const mouse = mac.watch('mouse');
  await expect(call('click_element', on('name:"Low"'))).rejects.toThrow('covered by the Dock');
  const MOVED = 5;
  expect(mouse().map(([type]) => type)).toEqual([MOVED]);
});

test('the Calculator example passes, on a second display', async () => {
  const { steps, selectors } = parse(
    readFileSync(join(packageRoot(), 'examples/calculator-macos.yml'), 'utf8'),
  );
  expect(await call('execute_sequence', { steps, selectors })).toMatchObject({ status: 'success' });
  expect(mac.events().slice(-2)).toEqual([
    ['Add', true],
    ['Equals', true],
  ]);
});

test('a frozen application is listed as such, and the others go on', async () => {
  const pid = mac.control('launch', 'Calculator');
  mac.control('frozen', 1, pid);
  expect(JSON.stringify(await call('get_applications_and_windows_list'))).toMatch(/not_responding/);
  expect((await call('invoke_element', on('name:Express'))).effect).toBe('confirmed');
  mac.control('frozen', 0, pid);
});
