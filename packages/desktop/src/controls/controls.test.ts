import { table } from '@terminator-kit/driver-memory';
import { locate } from '../find/locate.ts';
import { at, got, PATIENT_MS, scene } from '../testing/scene.ts';
import { openApplication } from './launch.ts';
import { setRangeValue } from './numbers.ts';
import { listOptions, selectOption } from './options.ts';
import { invoke } from './press.ts';
import { readTable } from './read-table.ts';
import { setValue } from './set-value.ts';
import { setState } from './states.ts';

const sizes = (item = {}) => ({
  role: 'ComboBox',
  name: 'Size',
  children: ['Small', 'Large'].map((name) => ({ role: 'ListItem', name, ...item })),
});

test.each([
  [[], 'action', 'invoke Pay'],
  [['invoke'], 'pointer', 'click Pay'],
])('a button that lacks %j is pressed once, by %s', async (lacks, method, receipt) => {
  const { run, app } = scene({ role: 'Button', name: 'Pay', lacks });
  expect((await run(invoke, at('name:Pay'), {})).method).toBe(method);
  expect(got(app)).toEqual([receipt]);
});

test.each([
  [[], 'action'],
  [['setText'], 'keyboard'],
])('a field that lacks %j gets its value by %s', async (lacks, method) => {
  const { run, app } = scene({ role: 'Edit', name: 'City', text: 'Oslo', lacks });
  expect(await run(setValue, at('name:City'), 'Bern', {})).toMatchObject({ method, effect: 'confirmed' });
  expect(app.control('City').text).toBe('Bern');
});

test('a disabled field is not written, though the API would allow it', async () => {
  const { run, app } = scene({ role: 'Edit', name: 'City', enabled: false });
  await expect(run(setValue, at('name:City'), 'Bern', {})).rejects.toMatchObject({
    code: 'ElementNotEnabled',
  });
  expect(got(app)).toEqual([]);
});

test('a slider takes a number within its range, and nothing else', async () => {
  const { run, app } = scene({ role: 'Slider', name: 'Volume' });
  await run(setValue, at('name:Volume'), '42', {});
  await expect(run(setRangeValue, at('name:Volume'), 101, {})).rejects.toThrow('from 0 to 100, not 101');
  await expect(run(setValue, at('name:Volume'), 'loud', {})).rejects.toThrow('takes a number');
  expect(app.events).toEqual([['Volume', 42]]);
});

test('a cell takes a number directly, and a code with a leading zero by keys', async () => {
  const { run, app } = scene(
    table(
      'Sheet',
      ['A', 'B'],
      [
        ['', ''],
        ['', ''],
      ],
      { editable: true },
    ),
  );
  expect((await run(setValue, at('cell:A1'), '12.5', {})).method).toBe('action');
  expect((await run(setValue, at('cell:B1'), '007', {})).method).toBe('keyboard');
  expect(app.events).toEqual([
    ['0,0', '12.5'],
    ['0,1', '007'],
  ]);
});

test('a check box is pressed only when it has to change', async () => {
  const { run, app } = scene({ role: 'CheckBox', name: 'Express' });
  const methods = [];
  for (const state of [true, true, false])
    methods.push((await run(setState, at('name:Express'), 'toggled', state, {})).method);
  expect(methods).toEqual(['action', 'already_set', 'action']);
  expect(app.events).toEqual([
    ['Express', true],
    ['Express', false],
  ]);
});

test('a radio button cannot be cleared by itself', async () => {
  const { run, app } = scene({ role: 'RadioButton', name: 'Post', toggled: true });
  await expect(run(setState, at('name:Post'), 'selected', false, {})).rejects.toThrow(
    'choosing another button',
  );
  expect(got(app)).toEqual([]);
});

test.each([
  [[], ['select Large']],
  [['select'], ['click Size', 'click Large']],
])('an option that lacks %j is chosen by %j', async (lacks, receipts) => {
  const { run, app } = scene(sizes({ lacks }));
  expect((await run(selectOption, at('name:Size'), 'Large', {})).effect).toBe('confirmed');
  expect([got(app), app.control('Size').text]).toEqual([receipts, 'Large']);
});

test('the Escape that closes a list is not sent to a dialog that has come meanwhile', async () => {
  const { run, app, window } = scene(sizes({ lacks: ['select'] }));
  app.control('Size').onPress = () => void app.open({ title: 'Reminder', modalFor: window });
  await expect(run(selectOption, at('name:Size'), 'Large', {})).rejects.toThrow('blocked by the dialog');
  expect(got(app)).toEqual(['click Size']);
});

test.each([
  [false, ['click Size', 'Escape Size']],
  [true, ['click Size']],
])('after a failure, a list that has closed by itself (%s) gives %j', async (closes, receipts) => {
  const { run, app, driver } = scene(sizes({ lacks: ['select'] }));
  const hitWindow = driver.windows.at;
  driver.windows.at = (point) => {
    if (!app.control('Size').expanded || got(app).length === 0) return hitWindow(point);
    app.control('Size').expanded = !closes;
    driver.windows.at = hitWindow;
    throw new Error('Out of reach');
  };
  await expect(run(selectOption, at('name:Size'), 'Large', {})).rejects.toThrow('Out of reach');
  expect(got(app)).toEqual(receipts);
});

test('options are listed, also to one who asks for an absent one', async () => {
  const { run, app } = scene(sizes());
  expect(await run(listOptions, await run(locate, at('name:Size'), {}), 0)).toEqual(['Small', 'Large']);
  await expect(run(selectOption, at('name:Size'), 'Larg', {})).rejects.toMatchObject({
    message: expect.stringContaining('Did you mean "Large"?'),
    data: { options: ['Small', 'Large'] },
  });
  expect(got(app)).toEqual([]);
});

test('a table is read by range, out of sight too', async () => {
  const { run } = scene(
    table(
      'Orders',
      ['Id', 'Sum'],
      Array.from({ length: 80 }, (_, row) => [`#${row + 1}`, `${row * 2}`]),
    ),
  );
  const window = await run(locate, at('role:Window'), {});
  expect(await run(readTable, window, { range: '70:71' })).toMatchObject({
    headers: ['Id', 'Sum'],
    rows: [
      ['#70', '138'],
      ['#71', '140'],
    ],
  });
  expect(await run(readTable, window, {})).toMatchObject({ range: 'A1:B50', nextRange: 'A51:B80' });
});

test('a launch ends with the new window, or with how the program failed', async () => {
  const { run, driver } = scene();
  driver.programs.set('mail', (app, [title]) =>
    app.after(30, () => app.open({ title, controls: [{ role: 'Edit' }] })),
  );
  driver.programs.set('broken', (app) => app.exit(3));
  expect((await run(openApplication, 'mail', ['Inbox'], PATIENT_MS)).node.name).toBe('Inbox');
  await expect(run(openApplication, 'broken', [], PATIENT_MS)).rejects.toThrow('broken exited with code 3');
});
