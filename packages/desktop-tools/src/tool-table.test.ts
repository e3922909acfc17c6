import { toolsOn } from './testing/memory-desktop.ts';

const city = { role: 'Edit', name: 'City' } as const;

test.each([
  ['click_element', { selector: 'name:City', verify_element_exists: 'rol:Text' }, 'InvalidSelector'],
  ['click_element', { selector: 'name:City', fallback_selectors: ['name:A', 'name:'] }, 'InvalidSelector'],
  ['press_key', { selector: 'name:City', key: 'a{Entr}' }, 'InvalidArgument'],
])('%s with %j sends nothing', async (tool, args, code) => {
  const { call, app } = toolsOn(city);
  await expect(call(tool, args)).rejects.toMatchObject({ code });
  expect(app.received).toEqual([]);
});

test('a tool that acts names itself on screen while it does, and warns when only a fallback matched', async () => {
  const { call, app, driver } = toolsOn(city);
  let shown;
  app.onInput = () => (shown = [...driver.shown]);
  const args = { selector: 'name:Town', fallback_selectors: ['name:City'], timeout_ms: 0, value: 'Bern' };
  expect((await call('set_value', args)).warnings).toEqual([expect.stringContaining('Only a fallback')]);
  expect([app.control('City').text, shown]).toEqual(['Bern', [{ banner: 'set_value  ·  name:Town' }]]);
});
