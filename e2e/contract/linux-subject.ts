import type { Driver } from '@terminator-kit/accessibility';
import { packageRoot, type Progress } from '@terminator-kit/core';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../support/index.ts';
import type { Subject } from './subject.ts';

const WIDGETS = join(packageRoot(), 'e2e/desktop/fixtures/widgets.py');

/** A GTK 3 application on that driver's desktop. */
export async function gtkSubject(driver: Driver, progress: Progress): Promise<Subject> {
  const log = join(temporaryFolder(), 'events');
  writeFileSync(log, '');
  const { pid } = await driver.launcher.launch('/usr/bin/python3', [WIDGETS, '3', log, '60'], progress);
  return {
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
    kill: () => process.kill(pid, 'SIGKILL'),
  };
}
