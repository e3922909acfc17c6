import { openWindowsDriver } from '@terminator-kit/driver-windows';
import { Struct, WIN, win } from '@terminator-kit/win32';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Subject } from '../../contract/index.ts';
import { mainWindow } from '../../contract/subject.ts';
import { double, jsonLines, temporaryFolder, within } from './support.ts';

/** An environment in which UI Automation is the double, and the totals of each process that used it. */
export function withDouble(env = process.env) {
  const path = join(temporaryFolder(), 'ledger');
  writeFileSync(path, '');
  return { env: { ...env, UIA_DOUBLE_LEDGER: path, OANOCACHE: '1' }, ledger: () => jsonLines(path) };
}

/** A key that is held repeats. */
function holdShift(): () => void {
  const send = (flags: number) => {
    const { bytes } = new Struct('INPUT', {
      type: WIN.INPUT_KEYBOARD,
      'ki.wVk': WIN.VK_LSHIFT,
      'ki.dwFlags': flags,
    });
    win.SendInput(1, bytes, bytes.length);
  };
  send(0);
  const repeating = setInterval(send, 1, 0);
  return () => (clearInterval(repeating), send(WIN.KEYEVENTF_KEYUP));
}

export function startWidgets(env: NodeJS.ProcessEnv, program = 'widgets.exe'): Promise<Subject> {
  return within(async (progress) => {
    const log = join(temporaryFolder(), 'events');
    writeFileSync(log, '');
    const driver = await openWindowsDriver({ env }, progress);
    const { pid } = await driver.launcher.launch(double(program), [log], progress);
    const subject = {
      driver,
      pid,
      title: 'Widgets',
      rows: 60,
      events: () => jsonLines(log),
      freeze() {
        writeFileSync(`${log}.frozen`, '');
        return () => rmSync(`${log}.frozen`);
      },
      holdShift,
      kill: () => process.kill(pid),
    };
    await mainWindow(subject, progress);
    return subject;
  });
}
