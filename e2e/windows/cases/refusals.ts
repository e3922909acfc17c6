import { centerOf, textToStrokes } from '@terminator-kit/accessibility';
import { openWindowsDriver } from '@terminator-kit/driver-windows';
import { LAYOUTS, memoryAt, sizeOf, Struct, WIN, win, writeMemory } from '@terminator-kit/win32';
import assert from 'node:assert/strict';
import { after, describe, test, type TestContext } from 'node:test';
import { causes, element, mainWindow } from '../../contract/subject.ts';
import { within } from './support.ts';
import { startWidgets, withDouble } from './widgets.ts';

const MEDIUM_INTEGRITY = 0x2000;

const subject = await startWidgets(withDouble().env);
const { driver, pid } = subject;
after(() => (subject.kill(), driver.close()));

/** Wine has no elevation, lock screen or session 0, so these cases change what one call answers. */
function answer(t: TestContext, name: keyof typeof win, replacement): void {
  const real = win[name];
  win[name] = (...args) => replacement(real, ...args);
  t.after(() => void (win[name] = real));
}

function sessionIs(t: TestContext, fields): void {
  const address = win.GlobalAlloc(WIN.GMEM_FIXED, sizeOf('WTSINFOEXW'));
  writeMemory(address, new Struct('WTSINFOEXW', fields).bytes);
  answer(
    t,
    'WTSQuerySessionInformationW',
    (_real, _server, _id, _kind, out) => ((out[0] = BigInt(address)), 1),
  );
  answer(t, 'WTSFreeMemory', () => 0);
}

/** Keys and a click are refused with that message, and the application gets neither. */
function refusesInput(message: RegExp): Promise<void> {
  return within(async (progress) => {
    const earlier = subject.events().length;
    const expected = { code: 'PermissionDenied', message };
    await assert.rejects(driver.input.click(inert, 'left', 1, progress), expected);
    await assert.rejects(driver.input.sendKeys(textToStrokes('abc'), progress), expected);
    await assert.rejects(driver.windows.command(window.handle, 'activate', progress), expected);
    await driver.windows.drain(window.handle, progress);
    assert.equal(subject.events().length, earlier);
  });
}

const [window, inert] = await within(async (progress) => {
  const main = await mainWindow(subject, progress);
  await driver.windows.command(main.handle, 'activate', progress);
  const point = centerOf((await element(subject, progress, ['Button', 'Inert'])).bounds!);
  await causes(subject, progress, ['Inert', true], () => driver.input.click(point, 'left', 1, progress));
  return [main, point] as const;
});

describe('the cause is named', () => {
  test('for an elevated application', async (t) => {
    let own = false;
    answer(
      t,
      'OpenProcessToken',
      (real, process, ...rest) => ((own = win.GetProcessId(process) !== pid), real(process, ...rest)),
    );
    answer(t, 'GetTokenInformation', (real, token, kind, address, ...rest) => {
      const result = real(token, kind, address, ...rest);
      const sid = new Struct('TOKEN_MANDATORY_LABEL', memoryAt(address, 16)).get('Label.Sid');
      if (own)
        writeMemory(
          sid + LAYOUTS.SID[1]['SubAuthority[0]'][0],
          Buffer.from(Int32Array.of(MEDIUM_INTEGRITY).buffer),
        );
      return result;
    });
    await refusesInput(/widgets\.exe \(pid \d+\) is elevated/);
    await assert.rejects(
      within((progress) => driver.tree.snapshot(pid, progress)),
      { code: 'PermissionDenied' },
    );
    assert.deepEqual(await within((progress) => driver.tree.applications(progress)), []);
    assert.match(driver.accessibilityHint(driver.ownerOf(pid)), /runs as administrator/);
  });

  test('for a locked desktop, whose trees can still be read', async (t) => {
    sessionIs(t, { 'Data.WTSInfoExLevel1.SessionFlags': WIN.WTS_SESSIONSTATE_LOCK });
    await refusesInput(/The desktop is locked/);
    await assert.rejects(
      within((progress) => driver.screen.capture(window.bounds, progress)),
      /cannot be captured/,
    );
    await within((progress) => element(subject, progress, ['Button', 'Inert']));
  });

  test('for a disconnected remote session', async (t) => {
    sessionIs(t, { 'Data.WTSInfoExLevel1.SessionState': WIN.WTSDisconnected });
    await refusesInput(/The remote session is disconnected/);
  });

  test('for the secure desktop', async (t) => {
    answer(t, 'OpenInputDesktop', () => 0);
    await refusesInput(/User Account Control/);
  });

  test('for session 0', async (t) => {
    answer(t, 'ProcessIdToSessionId', (_real, _pid, out) => ((out[0] = 0), 1));
    await assert.rejects(
      within((progress) => openWindowsDriver({}, progress)),
      /runs in session 0/,
    );
  });

  test('for a private display, while TERMINATOR_HEADLESS only earns a notice', async () => {
    await assert.rejects(
      within((progress) => openWindowsDriver({ display: 'private' }, progress)),
      /Windows has no private display/,
    );
    const notices = [];
    const options = {
      env: { ...process.env, TERMINATOR_HEADLESS: 'true' },
      notify: (text) => notices.push(text),
    };
    await (await within((progress) => openWindowsDriver(options, progress))).close();
    assert.match(notices.join(), /starts no display on Windows/);
  });
});
