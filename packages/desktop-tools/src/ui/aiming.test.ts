import { toolsOn } from '../testing/memory-desktop.ts';
import { desktopTools } from '../tool-table.ts';

const fields = ['Customer', 'Notes'].map((name) => ({ role: 'Edit', name }) as const);

test('every tool that takes a selector takes an index', () => {
  const lacking = desktopTools({}).filter(
    ({ input: { properties } }) => properties.selector && !properties.index,
  );
  expect(lacking.map(({ name }) => name)).toEqual([]);
});

test('an index reaches its own element, and none once that has changed', async () => {
  const { call, app } = toolsOn(...fields);
  await call('get_window_tree', {});
  await call('type_into_element', { index: 2, text_to_type: 'hi' });
  expect((await call('validate_element', { index: 2 })).element.text).toBe('hi');
  await expect(call('set_value', { index: 2, selector: 'name:Customer', value: 'x' })).rejects.toThrow(
    'exactly one',
  );
  app.control('Notes').name = 'Total';
  await expect(call('set_value', { index: 2, value: 'x' })).rejects.toMatchObject({ code: 'StaleIndex' });
  expect([app.control('Customer').text, app.control('Total').text]).toEqual(['', 'hi']);
});

test('keys with no target go to the window in front, though it has no tree', async () => {
  const { call, app, driver } = toolsOn(...fields);
  const front = Object.assign(driver.start('paint'), { accessible: false });
  front.open({ title: 'Paint', controls: fields });
  expect((await call('press_key_global', { key: '{Home}ab' })).effect).toBe('confirmed');
  expect([front.control('Customer').text, app.received]).toEqual(['ab', []]);
});
