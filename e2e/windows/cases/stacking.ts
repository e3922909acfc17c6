import { centerOf } from '@terminator-kit/accessibility';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mainWindow } from '../../contract/subject.ts';
import { eventually, tool, within } from './support.ts';
import { startWidgets, withDouble } from './widgets.ts';

test('activate_element uncovers a window, by the time that it says so', async (t) => {
  const { env } = withDouble();
  const subject = await startWidgets(env);
  const { windows, screen, launcher } = subject.driver;
  const notepad = await within((progress) => launcher.launch('notepad', [], progress));
  t.after(() => (process.kill(notepad.pid), subject.kill(), subject.driver.close()));
  const cover = await eventually(() => windows.list().find(({ pid }) => pid === notepad.pid));
  await within((progress) => windows.command(cover.handle, 'activate', progress));
  const point = centerOf((await within((progress) => mainWindow(subject, progress))).bounds);
  const colour = async () =>
    (await within((progress) => screen.capture({ ...point, width: 1, height: 1 }, progress))).data.join();
  await eventually(async () => (await colour()) === '255,255,255,255');

  const { effect } = await tool('activate_element', { pid: subject.pid, selector: 'role:Window' }, env);
  assert.deepEqual([effect, windows.at(point)?.title], ['confirmed', 'Widgets']);
  await eventually(async () => (await colour()) === '10,120,240,255');
});
