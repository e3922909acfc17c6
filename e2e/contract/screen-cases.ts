import {
  centerOf,
  containsPoint,
  enclosingRect,
  parseKeys,
  textToStrokes,
} from '@terminator-kit/accessibility';
import assert from 'node:assert/strict';
import { causes, type ContractCase, element, mainWindow } from './subject.ts';

export const windowCases: ContractCase[] = [
  {
    name: 'lists the native window, pairs it with its tree, and finds it by a point',
    async run(subject, progress) {
      const { driver, pid } = subject;
      const { handle } = await mainWindow(subject, progress);
      await driver.windows.command(handle, 'activate', progress);
      const { bounds, active } = await mainWindow(subject, progress);
      assert.ok(active);
      assert.equal(driver.windows.at(centerOf(bounds))?.handle, handle);
      assert.ok((await driver.tree.windows(pid, progress)).some(({ native }) => native?.handle === handle));
      assert.ok(driver.ownerOf(pid).processName);
    },
  },
  {
    name: 'maximizes, restores, minimizes and activates a window',
    async run(subject, progress) {
      const { handle } = await mainWindow(subject, progress);
      const expected = [
        ['maximize', { maximized: true, minimized: false }],
        ['unmaximize', { maximized: false, minimized: false }],
        ['minimize', { maximized: false, minimized: true }],
        ['activate', { maximized: false, minimized: false }],
      ] as const;
      for (const [command, state] of expected) {
        await subject.driver.windows.command(handle, command, progress);
        const { maximized, minimized } = await mainWindow(subject, progress);
        assert.deepEqual({ command, maximized, minimized }, { command, ...state });
      }
      await subject.driver.windows.drain(handle, progress);
    },
  },
];

export const inputCases: ContractCase[] = [
  {
    name: 'lands a click on the bounds that the tree gave',
    async run(subject, progress) {
      const { input } = subject.driver;
      const at = centerOf((await element(subject, progress, ['Button', 'Inert'], ['bounds'])).bounds!);
      await causes(subject, progress, ['Inert', true], () => input.click(at, 'left', 1, progress));
      assert.deepEqual({ ...input.pointerPosition() }, at);
    },
  },
  {
    name: 'types any text, and named keys, into the focused field',
    async run(subject, progress) {
      const { input, tree } = subject.driver;
      const field = await element(subject, progress, ['Edit', 'Customer']);
      assert.ok(await tree.perform(field, { kind: 'focus' }, progress));
      await element(subject, progress, ['Edit', 'Customer'], [], ({ focused }) => focused);
      await causes(subject, progress, ['Customer', 'Añ 東🙂{11'], () =>
        input.sendKeys(textToStrokes('Añ 東🙂{11'), progress),
      );
      await causes(subject, progress, ['Customer', 'Añ 東🙂{1!'], () =>
        input.sendKeys(parseKeys('{Backspace}!'), progress),
      );
    },
  },
  {
    name: 'sets aside a held modifier, where it can, and puts it back',
    async run(subject, progress) {
      const { input } = subject.driver;
      if (!input.neutralize) return;
      assert.ok(subject.holdShift);
      const letGo = subject.holdShift();
      const type = (text: string, result: string) =>
        causes(subject, progress, ['Customer', `Añ 東🙂{1!${result}`], () =>
          input.sendKeys(textToStrokes(text), progress),
        );
      try {
        const restore = input.neutralize();
        await type('ab', 'ab');
        restore();
        await type('c', 'abC');
      } finally {
        letGo();
      }
    },
  },
];

export const screenCases: ContractCase[] = [
  {
    name: 'captures the pixels of an area, cut to the screen',
    async run(subject, progress) {
      const { screen } = subject.driver;
      const monitors = screen.monitors();
      assert.equal(monitors.filter(({ primary }) => primary).length, 1);
      const { bounds } = await mainWindow(subject, progress);
      assert.ok(monitors.some((monitor) => containsPoint(monitor, centerOf(bounds))));
      const { width, height, data } = await screen.capture({ ...bounds, width: 61, height: 41 }, progress);
      assert.deepEqual([width, height, data.length, data[3]], [61, 41, 61 * 41 * 4, 255]);
      const { x } = enclosingRect(monitors);
      const { y } = monitors.find((monitor) => monitor.x === x)!;
      assert.equal((await screen.capture({ x: x - 10, y, width: 30, height: 20 }, progress)).width, 20);
    },
  },
  {
    name: 'keeps overlays out of window lists and captures',
    async run(subject, progress) {
      const { overlays, screen, windows } = subject.driver;
      const { bounds, handle } = await mainWindow(subject, progress);
      const before = windows.list().length;
      const shown = [overlays.showBoxes([{ bounds, color: 0xfe01fd }]), overlays.showBanner('Working')];
      try {
        const { data } = await screen.capture(bounds, progress);
        assert.ok(!Buffer.from(data).includes(Buffer.from([0xfe, 0x01, 0xfd, 0xff])));
        assert.equal(windows.list().length, before);
        assert.equal(windows.at(centerOf(bounds))?.handle, handle);
      } finally {
        for (const overlay of shown) overlay.close();
      }
    },
  },
  {
    name: 'reads back what it put on the clipboard',
    async run({ driver: { clipboard } }, progress) {
      for (const text of ['Zoë 東京 🙂\nsecond line', '']) {
        await clipboard.write(text, progress);
        assert.equal(await clipboard.read(progress), text);
      }
    },
  },
];
