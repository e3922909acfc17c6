import { scene } from './testing/scene.ts';
import { windDown } from './wind-down.ts';

test('an application that is still too busy to answer, long after its input, is waited for', async () => {
  const { desktop, app } = scene();
  let isSaved = false;
  app.stall(100);
  app.after(50, () => (isSaved = true));
  await windDown(desktop.driver, { pid: app.owner.pid, at: performance.now() - 5000 });
  expect(isSaved).toBe(true);
});
