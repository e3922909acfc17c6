import { toolsOn } from '../testing/memory-desktop.ts';

/** A program with no tree, behind one that has a tree. */
function withPaint() {
  const tools = toolsOn({ role: 'Edit', name: 'City' });
  const paint = Object.assign(tools.driver.start('paint'), { accessible: false });
  const window = paint.open({ title: 'Sketch 1', controls: [{ role: 'Edit', name: 'Caption' }] });
  tools.driver.display.raise(tools.app.windows[0]);
  return { ...tools, paint, window };
}

test('it is found by title or process, and is activated, placed and closed', async () => {
  const { call, driver, window, paint } = withPaint();
  const { applications } = await call('get_applications_and_windows_list', {});
  expect(applications[1]).toMatchObject({ state: 'not_accessible', windows: ['Sketch 1'] });
  await call('activate_element', { selector: 'role:Window && name:Sketch' });
  expect(driver.display.active).toBe(window);
  await call('activate_element', { process: 'paint', x: 5, width: 300 });
  expect(window.bounds).toEqual({ x: 5, y: 100, width: 300, height: 600 });
  await expect(call('activate_element', { process: 'paint', x: 9000 })).rejects.toThrow('on no monitor');
  await call('activate_element', { process: 'paint', window_state: 'closed' });
  expect(paint.status).toBe(0);
});

test('a bare name never means its title', async () => {
  const { call, paint } = withPaint();
  await expect(call('click_element', { selector: 'name:Sketch', timeout_ms: 0 })).rejects.toMatchObject({
    code: 'ElementNotFound',
  });
  expect(paint.received).toEqual([]);
});

test('a key that repaints nothing is unconfirmed, and nothing in it counts as absent', async () => {
  const { call, paint } = withPaint();
  expect((await call('press_key', { process: 'paint', key: 'F9' })).effect).toBe('unconfirmed');
  expect(paint.received).toHaveLength(1);
  const check = { verify_element_not_exists: 'name:Error', verify_timeout_ms: 0 };
  await expect(call('activate_element', { process: 'paint', ...check })).rejects.toThrow('shows no tree');
  await expect(call('get_window_tree', { title: 'Sketch' })).rejects.toMatchObject({
    hint: expect.stringContaining('ocr:"Save"'),
  });
});

test.each([
  [{ verify_element_not_exists: 'ocr:Error' }],
  [{ verify_element_exists: 'role:Window && !has:ocr:Error' }],
])('an OCR miss cannot be asked to prove anything: %j', async (check) => {
  const { call, app } = withPaint();
  await expect(call('click_element', { selector: 'name:City', ...check })).rejects.toThrow('OCR misses');
  expect(app.received).toEqual([]);
});
