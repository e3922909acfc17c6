import {
  parseKeys,
  type Pixels,
  type Rect,
  textToStrokes,
  type WindowCommand,
} from '@terminator-kit/accessibility';
import { Progress } from '@terminator-kit/core';
import { readdirSync, readFileSync } from 'node:fs';
import { createLauncher } from '../launch/launcher.ts';
import { Connection } from './connection.ts';
import { openX11 } from './open-x11.ts';
import { tellWindowManager } from './properties.ts';
import { openStage, soon, type Stage, until, type Witness } from './testing/witness.ts';

const PAD_BLUE = [0x20, 0x60, 0xc0, 0xff];
const RED = [0xff, 0, 0, 0xff];

let stage: Stage;
let witness: Witness;
const command = (handle: number, name: WindowCommand) =>
  soon((progress) => stage.windows.command(handle, name, progress));
const capture = (area: Rect, ports: Pick<Stage, 'screen'> = stage) =>
  soon((progress) => ports.screen.capture(area, progress));
const firstPixel = ({ data }: Pixels) => [...data.subarray(0, 4)];
const press = (keys: string) => soon((progress) => stage.input.sendKeys(parseKeys(keys), progress));
const painted = () =>
  soon((progress) =>
    progress.poll(
      10,
      async () => firstPixel(await capture({ ...witness.pad(), width: 1, height: 1 }))[0] === PAD_BLUE[0],
    ),
  );

beforeAll(async () => {
  stage = await openStage();
  witness = await stage.openWitness('Zeugin é日');
});
afterAll(() => stage.close());

describe('windows', () => {
  test('are listed topmost first, found by point, and obey commands', async () => {
    const second = await stage.openWitness('Second');
    expect(stage.windows.list()).toMatchObject([
      { title: 'Second', active: true, pid: second.pid },
      {
        title: 'Zeugin é日',
        active: false,
        className: 'Witness.py',
        frame: { x: 200, y: 150 },
        bounds: { width: 500, height: 400 },
      },
    ]);
    expect(stage.windows.at(witness.pad())?.title).toBe('Second');
    await command(witness.handle, 'activate');
    expect(stage.windows.at({ x: 400, y: 155 })).toMatchObject({ handle: witness.handle, active: true });
    expect(stage.windows.at({ x: 5, y: 5 })).toBeUndefined();

    await command(second.handle, 'minimize');
    expect(second.window().minimized).toBe(true);
    await command(second.handle, 'maximize');
    expect(second.window()).toMatchObject({ minimized: false, bounds: { width: 1920 } });
    await command(second.handle, 'unmaximize');
    expect(second.window().bounds.width).toBe(500);
    await command(witness.handle, 'activate');
    await command(second.handle, 'maximize');
    await soon((progress) => stage.input.click({ x: 1500, y: 200 }, 'left', 1, progress));
    expect(second.window().active).toBe(true);
    await command(second.handle, 'close');
    await until(() => !second.window());
    await second.events();
    await expect(command(second.handle, 'activate')).rejects.toMatchObject({ code: 'WindowNotFound' });
  });

  test('one on another workspace says so, and activating it goes there', async () => {
    const pager = await soon((progress) => Connection.open(stage.session.env, progress));
    tellWindowManager(pager, pager.root, '_NET_NUMBER_OF_DESKTOPS', [2]);
    tellWindowManager(pager, pager.root, '_NET_CURRENT_DESKTOP', [1]);
    pager.sync();
    pager.close();
    await until(() => witness.window().onOtherWorkspace && !witness.window().active);
    await command(witness.handle, 'activate');
    expect(stage.windows.at(witness.pad())).toMatchObject({ handle: witness.handle, active: true });
    expect(witness.window().onOtherWorkspace).toBeUndefined();
  });

  test("a Qt application's input drains, but not while it is frozen", async () => {
    const { pid } = await soon((progress) => createLauncher(stage.session).launch('kcalc', [], progress));
    const { handle } = await until(() => stage.windows.list().find((window) => window.pid === pid));
    const drain = (timeoutMs: number) =>
      Progress.run({ timeoutMs }, (progress) => stage.windows.drain(handle, progress));
    await drain(30_000);
    process.kill(pid, 'SIGSTOP');
    await expect(drain(200)).rejects.toMatchObject({ code: 'Timeout' });
    const draining = drain(30_000);
    process.kill(pid, 'SIGKILL');
    await draining;
    await until(() => stage.windows.list().length === 1);
  });

  test('a menu is a popup above its window', async () => {
    await command(witness.handle, 'activate');
    await press('Shift+F10');
    expect(await until(() => stage.windows.list().find(({ popup }) => popup))).toMatchObject({
      pid: witness.pid,
      parentHandle: witness.handle,
    });
    await press('Escape');
    await until(() => stage.windows.list().length === 1);
  });
});

describe('pixels', () => {
  beforeAll(painted);

  test('a capture holds what is on screen, cut at its edge', async () => {
    expect(stage.screen.monitors()).toMatchObject([
      { x: 0, y: 0, width: 1920, height: 1080, primary: true, scaleFactor: 1 },
    ]);
    expect(firstPixel(await capture({ ...witness.pad(), width: 3, height: 3 }))).toEqual(PAD_BLUE);
    expect(await capture({ x: 1900, y: -5, width: 50, height: 10 })).toMatchObject({ width: 20, height: 5 });
    await expect(capture({ x: -50, y: 0, width: 50, height: 10 })).rejects.toMatchObject({
      code: 'ElementNotVisible',
    });
  });

  test('overlays show to a person, but in no capture or list, and take no click or focus', async () => {
    const person = await soon((progress) => openX11(stage.session, progress));
    const bounds = { ...witness.pad(), width: 120, height: 40 };
    const bannerStrip = { x: 900, y: 10, width: 120, height: 30 };
    const [clean, cleanStrip] = [await capture(bounds), await capture(bannerStrip)];
    await witness.events();
    const label = { text: 'Größe <1>', position: 'Bottom', size: 14, bold: true, color: 0 } as const;
    const overlays = [
      stage.overlays.showBoxes([{ bounds, color: 0xff0000, label }]),
      stage.overlays.showBanner('Clicking'),
    ];
    expect(firstPixel(await capture(bounds, person))).toEqual(RED);
    expect(await capture(bannerStrip, person)).not.toEqual(cleanStrip);

    // Frozen, the application cannot repaint what the overlay covered.
    process.kill(witness.pid, 'SIGSTOP');
    const during = await capture(bounds);
    process.kill(witness.pid, 'SIGCONT');
    expect(during).toEqual(clean);
    expect(await capture(bannerStrip)).toEqual(cleanStrip);
    expect(person.windows.list()).toMatchObject([{ handle: witness.handle, active: true }]);
    expect(stage.windows.at(bounds)?.handle).toBe(witness.handle);
    await soon((progress) => stage.input.click(bounds, 'left', 1, progress));
    expect((await witness.events()).map(({ kind }) => kind)).toEqual(['button-press', 'button-release']);
    expect(firstPixel(await capture(bounds, person))).toEqual(RED);

    for (const overlay of overlays) overlay.close();
    await witness.events();
    expect(await capture(bounds, person)).toEqual(clean);
    person.close();
  });
});

describe('the clipboard', () => {
  const read = () => soon((progress) => stage.clipboard.read(progress));

  test('is empty at first, and then holds what an application copied', async () => {
    expect(await read()).toBe('');
    await soon((progress) =>
      stage.input.sendKeys([...textToStrokes('né 日本'), ...parseKeys('{Ctrl}(ax)')], progress),
    );
    await witness.events();
    expect(await read()).toBe('né 日本');
  });

  test.each([
    ['short', 'ü😀\nx'],
    ['long', `${'é'.repeat(99)}\n`.repeat(1500)],
  ])('carries %s text to an application and back', async (_, text) => {
    await soon((progress) => stage.clipboard.write(text, progress));
    await press('{Ctrl}v');
    expect((await soon((progress) => progress.poll(10, witness.text))) === text).toBe(true);
    await press('!{Ctrl}(ax)');
    await witness.events();
    expect((await read()) === `${text}!`).toBe(true);
  });
});

test('a display that is frozen or lost gives errors, and neither hangs nor ends this process', async () => {
  const isOurServer = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(
        `-auth\0${stage.session.env.XAUTHORITY}\0`,
      );
    } catch {
      return false;
    }
  };
  const server = Number(readdirSync('/proc').find(isOurServer));
  process.kill(server, 'SIGSTOP');
  expect(() => stage.windows.list()).toThrow('is not responding');
  await expect(
    Progress.run({ timeoutMs: 100 }, (progress) => openX11(stage.session, progress)),
  ).rejects.toMatchObject({ code: 'Timeout' });
  process.kill(server, 'SIGCONT');
  await soon((progress) =>
    progress.poll(10, () => capture({ x: 0, y: 0, width: 1, height: 1 }).catch(() => undefined)),
  );
  await stage.session.close();
  expect(() => stage.windows.list()).toThrow('has ended');
  await expect(press('a')).rejects.toMatchObject({ code: 'PlatformError' });
});
