import { parseKeys, textToStrokes } from '@terminator-kit/accessibility';
import { checkMac } from '@terminator-kit/driver-macos';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { element, mainWindow } from '../contract/subject.ts';
import { eventually, temporaryFolder } from '../support/index.ts';
import { buildMac, soon, widgetsOn } from './mac.ts';

const mac = buildMac();
const driver = mac.open();
const subject = widgetsOn(mac, driver);
const { input, launcher, overlays, screen, tree, windows } = driver;
const [SHIFT, COMMAND] = [0x20000, 0x100000];

const find = (role, name, details = []) =>
  soon((progress) => element(subject, progress, [role, name], details));
const press = (keys) => soon((progress) => input.sendKeys(parseKeys(keys), progress));

async function whileSet(name, work, ...more) {
  mac.control(name, 1, ...more);
  try {
    await work();
  } finally {
    mac.control(name, 0, ...more);
  }
}

afterAll(async () => {
  await driver.close();
  expect([mac.leaks(), mac.faults()]).toEqual([[], []]);
});

describe('coordinates', () => {
  test('are Retina pixels on every display, and a mirror is no monitor', async () => {
    expect(screen.monitors()).toMatchObject([
      { x: 0, y: 0, width: 2880, height: 1800, scaleFactor: 2, primary: true },
      { x: -2048, y: 0, width: 2048, height: 1536, scaleFactor: 2, primary: false },
    ]);
    expect((await find('Edit', 'Customer', ['bounds'])).bounds).toEqual({
      x: 641,
      y: 280,
      width: 300,
      height: 40,
    });
  });

  test('reach the system as points', async () => {
    const mouse = mac.watch('mouse');
    await soon((progress) => input.click({ x: -101, y: 1000 }, 'right', 2, progress));
    const events = [5, 3, 4, 3, 4].map((type, at) => [type, -50.5, 500, Math.ceil(at / 2)]);
    expect(mouse()).toEqual(events);
  });

  test('a capture across two displays, from an odd pixel, has every point in its place', async () => {
    const { data, width } = await soon((progress) =>
      screen.capture({ x: -3, y: 21, width: 6, height: 2 }, progress),
    );
    const pixel = (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
    expect([0, 1, 2, 3, 4, 5].map((x) => pixel(x, 0))).toEqual([
      [254, 10, 1],
      [255, 10, 1],
      [255, 10, 1],
      [0, 10, 2],
      [0, 10, 2],
      [1, 10, 2],
    ]);
    expect(pixel(5, 1)).toEqual([1, 11, 2]);
  });

  test('an overlay is drawn where its box is, leaves for a capture and comes back', async () => {
    const [patches, counts, policies] = ['patch', 'overlays', 'policy'].map(mac.watch);
    const label = { text: 'Save', position: 'TopLeft', size: 10, bold: true, color: 0xffffff };
    const overlay = overlays.showBoxes([
      { bounds: { x: -400, y: 200, width: 100, height: 60 }, color: 0x102030, label },
    ]);
    await eventually(() => counts().length > 0);
    expect(patches()).toEqual([
      [-200, 100, 50, 2, 0x102030, ''],
      [-200, 128, 50, 2, 0x102030, ''],
      [-200, 100, 2, 30, 0x102030, ''],
      [-152, 100, 2, 30, 0x102030, ''],
      [-200, 88, 26, 12, 0x102030, 'Save'],
    ]);
    const { data } = await soon((progress) => screen.capture({ x: 8, y: 8, width: 1, height: 1 }, progress));
    expect([...data]).toEqual([4, 4, 2, 255]);
    await eventually(() => counts().length === 3);
    overlay.close();
    await eventually(() => counts().length === 4);
    expect([counts(), policies()]).toEqual([[1, 0, 1, 0], [1]]);
  });
});

describe('input', () => {
  test('a shortcut uses the key that the layout gives its letter, and releases all that it pressed', async () => {
    const keys = mac.watch('key');
    await whileSet('french', () => press('Cmd+Shift+A'));
    expect(keys()).toEqual([
      ['down', 0x37, COMMAND],
      ['down', 0x38, COMMAND | SHIFT],
      ['down', 0x0c, COMMAND | SHIFT],
      ['up', 0x0c, COMMAND | SHIFT],
      ['up', 0x38, COMMAND],
      ['up', 0x37, 0],
    ]);
  });

  test('an arrow key carries the flags that system shortcuts look for', async () => {
    const keys = mac.watch('key');
    await press('Ctrl+Left');
    const [CONTROL, FUNCTION_AND_PAD] = [0x40000, 0xa00000];
    expect(keys()[1]).toEqual(['down', 0x7b, CONTROL | FUNCTION_AND_PAD]);
  });

  test('text is exact under a French layout', async () => {
    const field = await find('Edit', 'Customer');
    await soon((progress) => tree.perform(field, { kind: 'focus' }, progress));
    await whileSet('french', () => soon((progress) => input.sendKeys(textToStrokes('aQ1é^{東'), progress)));
    expect(mac.events().at(-1)).toEqual(['Customer', 'aQ1é^{東']);
  });

  test.each([
    ['abc{Insert}', 'A Mac has no Insert key'],
    ['abc{Cmd}東', 'No key of this keyboard layout has "東"'],
  ])('%s is refused before any key is sent', async (keys, message) => {
    const sent = mac.watch('key');
    await expect(press(keys)).rejects.toThrow(message);
    expect(sent()).toEqual([]);
  });

  test('a drag that is cancelled lets go of the button', async () => {
    const mouse = mac.watch('mouse');
    const stop = new AbortController();
    const dragging = soon((progress) =>
      progress.within({ signal: stop.signal }, (part) =>
        input.drag({ x: 10, y: 100 }, { x: 130, y: 100 }, part),
      ),
    );
    await soon((progress) => progress.poll(1, () => mouse().some(([type]) => type === 6)));
    stop.abort();
    await expect(dragging).rejects.toMatchObject({ code: 'Cancelled' });
    expect(
      mouse()
        .map(([type]) => type)
        .join(''),
    ).toMatch(/^516+2$/);
  });

  test('closing a driver lets go of a held button', async () => {
    const [other, mouse] = [mac.open(), mac.watch('mouse')];
    await soon((progress) => other.input.setButton('middle', true, progress));
    await other.close();
    expect(mouse().map(([type]) => type)).toEqual([25, 26]);
  });

  test('nothing is pressed where the pointer cannot go', async () => {
    const mouse = mac.watch('mouse');
    await expect(soon((progress) => input.click({ x: 9000, y: 10 }, 'left', 1, progress))).rejects.toThrow(
      'pointer stopped',
    );
    expect(mouse().map(([type]) => type)).toEqual([5]);
  });

  test('the wheel turns in the direction asked for', async () => {
    const wheel = mac.watch('wheel');
    for (const direction of ['down', 'left'])
      await soon((progress) => input.wheel({ x: 10, y: 100 }, direction, 1, progress));
    expect(wheel()).toEqual([
      [0, -38],
      [38, 0],
    ]);
  });
});

describe('windows', () => {
  test('maximizing fills the screen between the menu bar and the Dock, and is undone exactly', () =>
    soon(async (progress) => {
      const { handle, bounds } = await mainWindow(subject, progress);
      await windows.command(handle, 'maximize', progress);
      expect((await mainWindow(subject, progress)).bounds).toEqual({
        x: 0,
        y: 50,
        width: 2880,
        height: 1610,
      });
      await windows.command(handle, 'unmaximize', progress);
      expect((await mainWindow(subject, progress)).bounds).toEqual(bounds);
    }));

  test('two with one frame are told apart, and titled, without the Screen Recording permission', () =>
    whileSet('no_recording', () =>
      soon(async (progress) => {
        const { handle } = windows.list()[0];
        await tree.perform(await find('Button', 'Twin'), { kind: 'invoke' }, progress);
        await windows.command(handle, 'activate', progress);
        const [main, twin] = windows.list();
        expect([main, twin]).toMatchObject([
          { title: 'Widgets', handle, active: true },
          { title: 'Twin', active: false },
        ]);
        await expect(windows.command(twin.handle, 'maximize', progress)).rejects.toMatchObject({
          code: 'NoEffect',
        });
        await windows.command(twin.handle, 'close', progress);
        expect(windows.list().map(({ title }) => title)).toEqual(['Widgets']);
      }),
    ));

  test('an application that stops taking messages does not seem to have closed its windows', async () => {
    await find('Button', 'Inert');
    const read = () =>
      soon((progress) => progress.within({ timeoutMs: 500 }, (part) => tree.snapshot(subject.pid, part)));
    await whileSet(
      'unreachable',
      () => expect(read()).rejects.toMatchObject({ code: 'Timeout' }),
      subject.pid,
    );
  });

  test('an element that one process found can be used by the next', async () => {
    const [button, other] = [await find('Button', 'Inert'), mac.open()];
    await soon((progress) => other.tree.perform(button, { kind: 'invoke' }, progress)).finally(() =>
      other.close(),
    );
    expect(mac.events().at(-1)).toEqual(['Inert', true]);
  });
});

describe('launching', () => {
  const bundle = join(mac.root, 'Applications/Widgets.app');
  const file = join(temporaryFolder(), 'a $(note).txt');
  writeFileSync(file, '');
  const finished = async (starting) => {
    const launched = await soon(starting);
    expect(await eventually(() => launched.exit())).toBe(0);
    return launched;
  };

  test.each([
    ['widgets', [], []],
    ['org.example.Widgets', [file, 'https://example.test/'], [file, 'https://example.test/']],
    [bundle, ['--flag', file], ['-n', '--args', '--flag', file]],
  ])('finds an application by name, identifier or path (%#)', async (name, args, passed) => {
    const launched = await finished((progress) => launcher.launch(name, args, progress));
    expect(mac.opened()).toEqual(['-a', bundle, ...passed]);
    expect([launched.names, launched.owns(subject.pid), launched.owns(subject.pid - 1)]).toEqual([
      ['Widgets'],
      true,
      false,
    ]);
  });

  test('opens a file in its own application', async () => {
    await finished((progress) => launcher.open(file, progress));
    expect(mac.opened()).toEqual(['-a', bundle, file]);
  });

  test('starts a plain program, and keeps its last words', async () => {
    const launched = await soon((progress) => launcher.launch('sh', ['-c', 'echo no >&2; exit 3'], progress));
    expect([await eventually(() => launched.exit()), launched.stderr()]).toEqual([3, 'no']);
  });

  test('says what cannot be found', async () => {
    await expect(soon((progress) => launcher.launch('Nonesuch', [], progress))).rejects.toThrow(
      'is called "Nonesuch"',
    );
    await expect(soon((progress) => launcher.open('odd:thing', progress))).rejects.toThrow(
      'No application is set to open',
    );
  });
});

describe('permissions', () => {
  const steps = (pane) => ({
    code: 'PermissionDenied',
    hint: expect.stringContaining(`System Settings > Privacy & Security > ${pane}`),
  });
  const check = (repair) =>
    checkMac({ root: mac.root, env: { PATH: temporaryFolder() }, repair }).map(
      ({ name, status }) => `${name}: ${status}`,
    );

  test('without Accessibility, macOS is asked once, and reading and input give the steps to grant it', () =>
    whileSet('untrusted', async () => {
      const prompts = mac.watch('prompt');
      for (const work of [
        (progress) => tree.applications(progress),
        (progress) => tree.snapshot(subject.pid, progress),
        (progress) => input.click({ x: 1, y: 1 }, 'left', 1, progress),
        (progress) => input.sendKeys(parseKeys('a'), progress),
      ])
        await expect(soon(work)).rejects.toMatchObject(steps('Accessibility'));
      expect(prompts()).toEqual(['Accessibility']);
      await expect(soon((progress) => tree.applications(progress))).rejects.toMatchObject({
        hint: expect.stringContaining(process.execPath),
      });
    }));

  test('without Screen Recording, a capture gives the steps rather than an empty desktop', () =>
    whileSet('no_recording', () =>
      expect(soon((progress) => screen.capture(screen.monitors()[0], progress))).rejects.toMatchObject(
        steps('Screen Recording'),
      ),
    ));

  test('doctor reports both, and only setup has macOS ask for them', async () => {
    const prompts = mac.watch('prompt');
    expect(check(true)).toEqual([
      'OCR: warning',
      'Python: warning',
      'Display: ok',
      'Accessibility: ok',
      'Screen Recording: ok',
    ]);
    await whileSet('untrusted', () =>
      whileSet('no_recording', () => {
        expect([check(false).slice(3), prompts()]).toEqual([
          ['Accessibility: failure', 'Screen Recording: warning'],
          [],
        ]);
        check(true);
        expect(prompts()).toEqual(['Accessibility', 'Screen Recording']);
      }),
    );
  });

  test('at a locked screen, no input is sent', () =>
    whileSet('locked', async () => {
      const sent = [mac.watch('key'), mac.watch('mouse')];
      for (const work of [
        (progress) => input.click({ x: 1, y: 1 }, 'left', 1, progress),
        (progress) => input.sendKeys(parseKeys('a'), progress),
      ])
        await expect(soon(work)).rejects.toThrow('The screen is locked');
      expect(sent.flatMap((read) => read())).toEqual([]);
    }));

  test('with no graphical session, or when a hidden display is asked for, the driver does not open', async () => {
    expect(() => mac.open({ env: { TERMINATOR_HEADLESS: 'true' } })).toThrow('no private displays');
    await whileSet('no_session', () => {
      expect(() => mac.open()).toThrow('not in a graphical session');
      expect(check(false).at(-1)).toBe('Desktop session: failure');
    });
  });
});
