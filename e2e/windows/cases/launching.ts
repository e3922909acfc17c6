import { openWindowsDriver } from '@terminator-kit/driver-windows';
import { win } from '@terminator-kit/win32';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { double, eventually, run, temporaryFolder, tool, within } from './support.ts';
import { withDouble } from './widgets.ts';

const driver = await within((progress) => openWindowsDriver({}, progress));
after(() => driver.close());

const launch = (name: string, ...args: string[]) =>
  within((progress) => driver.launcher.launch(name, args, progress));
const open = (location: string) => within((progress) => driver.launcher.open(location, progress));

function file(name: string, text: string): string {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, text);
  return path;
}

describe('launching', () => {
  test('finds a registered program, hands it its arguments unchanged, and reports its exit code', async () => {
    const key = 'HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\App Paths\\registered.exe';
    await run('reg', ['add', key, '/f', '/ve', '/d', process.execPath]);
    const script = file(
      'save.cjs',
      "require('fs').writeFileSync(__filename, JSON.stringify(process.argv.slice(2))); process.exit(5)",
    );
    const args = ['two words', '', 'say "hi" & more', 'C:\\a b\\', '東京'];
    const launched = await launch('registered', script, ...args);
    assert.equal(await eventually(() => launched.exit()), 5);
    assert.deepEqual(JSON.parse(readFileSync(script, 'utf8')), args);
  });

  test('owns the window of a program that a batch file starts, and no other process', async () => {
    const launched = await launch(file('start it.cmd', '@notepad.exe\r\n'));
    const { pid } = await eventually(() =>
      driver.windows.list().find(({ className }) => className === 'Notepad'),
    );
    const owned = [pid, process.pid].map((one) => launched.owns(one));
    process.kill(pid);
    assert.deepEqual(owned, [true, false]);
  });

  test('opens a document in the application for its type', async () => {
    await run('reg', ['add', 'HKCR\\.txt', '/f', '/ve', '/d', 'txtfile']);
    const launched = await open(file('my letter.txt', 'Dear Zoë'));
    const { pid } = await eventually(() =>
      driver.windows.list().find(({ title }) => title.includes('my letter')),
    );
    const { names } = launched;
    process.kill(pid);
    assert.deepEqual([launched.owns(pid), names], [true, ['notepad.exe']]);
  });

  test("waits for Explorer's window, although the program that was started exits with 1", async (t) => {
    const { env } = withDouble();
    const explorer = join(temporaryFolder(), 'explorer.exe');
    copyFileSync(double('widgets.exe'), explorer);
    const shell = spawn(explorer, [file('events', '')], { stdio: 'ignore' });
    t.after(() => (shell.kill(), once(shell, 'exit')));
    await eventually(() => win.FindWindowExW(0, 0, 'Widgets', 'Folder') || false);
    const opening = tool('open_application', { app_name: explorer }, env);
    assert.equal((await opening).application.process_id, shell.pid);
  });

  test("takes Windows Terminal's new window for a console program's, and for no other's", async (t) => {
    const stay = file('stay.cjs', 'setTimeout(() => {}, 120_000)');
    const programs = [await launch(process.execPath, stay), await launch('notepad')];
    const terminal = spawn(double('WindowsTerminal.exe'), { stdio: 'ignore' });
    t.after(() => [terminal, ...programs].forEach(({ pid }) => process.kill(pid!)));
    await eventually(() => driver.windows.list().some(({ pid }) => pid === terminal.pid));
    assert.deepEqual(
      programs.map(({ names }) => names.includes('WindowsTerminal.exe')),
      [true, false],
    );
  });

  test('says why something cannot be opened', async () => {
    await assert.rejects(open(file('a.unheard-of', '')), /no application is set to open it/);
    await assert.rejects(open('C:\\no\\such.txt'), { code: 'NotFound' });
    await assert.rejects(launch('no such thing'), /No application is named "no such thing"/);
  });
});
