import { Progress } from '@terminator-kit/core';
import { openLinuxDriver } from '@terminator-kit/driver-linux';
import { DRIVER_CONTRACT, runCase, type Subject } from '../contract/index.ts';
import { gtkSubject } from '../contract/linux-subject.ts';
import { mainWindow } from '../contract/subject.ts';
import { allowInput, startMutter, startSway, type WaylandDesktop } from './testing/compositors.ts';

const DESKTOPS = {
  mutter: () => startMutter().then(allowInput),
  'mutter at 200%': () => startMutter({ scale: 2 }).then(allowInput),
  sway: () => startSway(),
  'sway at 200%, floating': () => startSway({ scale: 2, config: 'for_window [title=".*"] floating enable' }),
};

describe.each(Object.entries(DESKTOPS))('the Linux driver on %s', (_, startDesktop) => {
  let desktop: WaylandDesktop;
  let subject: Subject;

  beforeAll(async () => {
    desktop = await startDesktop();
    await Progress.run({ timeoutMs: 60_000 }, async (progress) => {
      const driver = await openLinuxDriver({ env: desktop.env }, progress);
      subject = await gtkSubject(driver, progress);
      // As open_application does.
      await driver.windows.command((await mainWindow(subject, progress)).handle, 'activate', progress);
    });
  });
  afterAll(async () => {
    await subject?.driver.close();
    await desktop.close();
  });

  for (const contractCase of DRIVER_CONTRACT.filter(({ name }) => !name.includes('overlays')))
    test(contractCase.name, () => runCase(contractCase, subject));

  test('refuses overlays', () => {
    expect(() => subject.driver.overlays.showBanner('Working')).toThrow(
      /not possible on this Wayland desktop/,
    );
  });
});
