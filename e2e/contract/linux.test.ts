import { packageRoot, Progress } from '@terminator-kit/core';
import { openLinuxDriver } from '@terminator-kit/driver-linux';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder, temporaryHome } from '../support/index.ts';
import { DRIVER_CONTRACT, runCase, type Subject } from './index.ts';

const WIDGETS = join(packageRoot(), 'e2e/desktop/fixtures/widgets.py');
let subject: Subject;

beforeAll(() =>
  Progress.run({ timeoutMs: 60_000 }, async (progress) => {
    const log = join(temporaryFolder(), 'events');
    writeFileSync(log, '');
    const driver = await openLinuxDriver({ display: 'private', env: temporaryHome().env }, progress);
    const { pid } = await driver.launcher.launch('/usr/bin/python3', [WIDGETS, '3', log, '60'], progress);
    subject = {
      driver,
      pid,
      title: 'Widgets 3',
      rows: 60,
      events: () =>
        readFileSync(log, 'utf8')
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line)),
      freeze() {
        process.kill(pid, 'SIGSTOP');
        return () => process.kill(pid, 'SIGCONT');
      },
      holdShift() {
        const shift = (way: string) =>
          execFileSync('xdotool', [way, 'Shift_L'], { env: driver.launcher.environment() });
        shift('keydown');
        return () => shift('keyup');
      },
      kill: () => process.kill(pid, 'SIGKILL'),
    };
  }),
);

afterAll(() => subject.driver.close());

describe('the Linux driver, on a GTK application,', () => {
  for (const contractCase of DRIVER_CONTRACT) test(contractCase.name, () => runCase(contractCase, subject));
});
