import { scene } from '../testing/scene.ts';
import { monitorOf, takePicture } from './window-picture.ts';

test('a window whose place is unknown has no picture, but its monitor has', async () => {
  const { desktop, run } = scene();
  const window = { ...desktop.driver.windows.list()[0], unplaced: true };
  await expect(run(takePicture, window.bounds, window)).rejects.toThrow('does not tell where');
  const monitor = monitorOf(desktop);
  expect((await run(takePicture, monitor, window)).pixels.width).toBe(monitor.width);
});
