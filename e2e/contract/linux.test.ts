import { Progress } from '@terminator-kit/core';
import { openLinuxDriver } from '@terminator-kit/driver-linux';
import { execFileSync } from 'node:child_process';
import { temporaryHome } from '../support/index.ts';
import { DRIVER_CONTRACT, runCase, type Subject } from './index.ts';
import { gtkSubject } from './linux-subject.ts';

let subject: Subject;

beforeAll(() =>
  Progress.run({ timeoutMs: 60_000 }, async (progress) => {
    const driver = await openLinuxDriver({ display: 'private', env: temporaryHome().env }, progress);
    subject = {
      ...(await gtkSubject(driver, progress)),
      holdShift() {
        const shift = (way: string) =>
          execFileSync('xdotool', [way, 'Shift_L'], { env: driver.launcher.environment() });
        shift('keydown');
        return () => shift('keyup');
      },
    };
  }),
);

afterAll(() => subject.driver.close());

describe('the Linux driver, on a GTK application,', () => {
  for (const contractCase of DRIVER_CONTRACT) test(contractCase.name, () => runCase(contractCase, subject));
});
