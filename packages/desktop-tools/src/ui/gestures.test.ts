import { table } from '@terminator-kit/driver-memory';
import { resolve } from 'node:path';
import { toolsOn } from '../testing/memory-desktop.ts';

const buttons = ['Left', 'Right'].map((name) => ({ role: 'Button', name }) as const);

test('a click carries its modifiers, and a hover presses nothing', async () => {
  const { call, app, driver } = toolsOn(...buttons);
  await call('click_element', { selector: 'name:Left', modifiers: ['control', 'Shift'] });
  await call('click_element', { selector: 'name:Right', click_type: 'hover' });
  expect(app.received).toMatchObject([{ kind: 'click', control: 'Left', held: ['Ctrl', 'Shift'] }]);
  expect(app.windows[0].controlAt(driver.display.pointer).name).toBe('Right');
});

test('a drag goes from one element to another, and is not begun towards one that is missing', async () => {
  const { call, app } = toolsOn(...buttons);
  const drag = (more) => call('mouse_drag', { selector: 'name:Left', timeout_ms: 0, ...more });
  await expect(drag({ to_selector: 'name:Bin' })).rejects.toMatchObject({ code: 'ElementNotFound' });
  await expect(drag({ to_selector: 'name:Right', end_x: 3 })).rejects.toThrow('Give either');
  await expect(drag({ to_selector: 'name:Left' })).rejects.toThrow('Both ends');
  expect(app.received).toEqual([]);
  app.onInput = () => (app.control('Right').name = 'Full');
  expect((await drag({ to_selector: 'name:Right' })).effect).toBe('confirmed');
  expect([app.received[0].control, app.windows[0].controlAt(app.received[0].to).name]).toEqual([
    'Left',
    'Full',
  ]);
});

test('a path goes only to a file dialog, which must then close', async () => {
  const { call, app } = toolsOn({ role: 'Edit', name: 'Message' });
  await expect(call('choose_file', { path: 'a.txt', timeout_ms: 0 })).rejects.toThrow('is no file dialog');
  expect(app.received).toEqual([]);
  const controls = [
    { role: 'Edit', name: 'Name' },
    { role: 'List', name: 'Files' },
  ] as const;
  const dialog = app.open({ title: 'Save', modalFor: app.windows[0], controls });
  let saved;
  app.onInput = ({ stroke }) => {
    if (stroke?.key !== 'Enter') return;
    saved = app.control('Name').text;
    app.close(dialog);
  };
  expect((await call('choose_file', { path: 'a.txt' })).closed_windows).toEqual(['Save']);
  expect(saved).toBe(resolve('a.txt'));
});

test('all_matches selects nothing in a list that could not be read whole', async () => {
  const rows = Array.from({ length: 50 }, (_, row) => [`file${row}.pdf`]);
  const { call, app } = toolsOn(table('Files', ['Name'], rows, { selected: false }));
  await expect(
    call('set_selected', { selector: 'name:0.pdf', state: true, all_matches: true }),
  ).rejects.toThrow('too long for every match');
  expect(app.received).toEqual([]);
});

test('a tree that was read in part proves no absence, and displaces no warning', async () => {
  const { call, app, driver } = toolsOn({ role: 'Edit', name: 'Code', filter: (text) => text.toUpperCase() });
  const { snapshot } = driver.tree;
  driver.tree.snapshot = async (...args) =>
    (await snapshot(...args)).map((window) => ({ ...window, node: { ...window.node, partial: true } }));
  const { warnings } = await call('set_value', { selector: 'name:Code', value: 'ab' });
  expect([app.control('Code').text, warnings]).toEqual([
    'AB',
    [expect.stringContaining('shows "AB"'), expect.stringContaining('only in part')],
  ]);
  expect((await call('validate_element', { selector: 'name:Zip', timeout_ms: 0 })).exists).toBeNull();
});
