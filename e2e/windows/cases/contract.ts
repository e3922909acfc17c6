import { centerOf, parseKeys } from '@terminator-kit/accessibility';
import { openWindowsDriver } from '@terminator-kit/driver-windows';
import { pointerFrom, runningSince, win } from '@terminator-kit/win32';
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { DRIVER_CONTRACT, runCase } from '../../contract/index.ts';
import { causes, type ContractCase, element, mainWindow, nodesOf } from '../../contract/subject.ts';
import { treeCases } from '../../contract/tree-cases.ts';
import { startWidgets, withDouble } from './widgets.ts';

const WM_COUNT_READS = 0x8002;

/** What the contract leaves to each platform. */
const OWN_CASES: ContractCase[] = [
  {
    name: 'reads a whole window, with every detail, in one round trip',
    async run(subject, progress) {
      const { handle } = await mainWindow(subject, progress);
      const reads = () =>
        pointerFrom((out) => win.SendMessageTimeoutW(handle, WM_COUNT_READS, 0, 0, 0, 30_000, out));
      const earlier = reads();
      const nodes = await nodesOf(subject, progress);
      await subject.driver.tree.describe(nodes, ['bounds', 'identity', 'actions'], progress);
      assert.deepEqual([nodes.length, reads() - earlier], [22, 1]);
    },
  },
  {
    name: 'opens and closes a drop-down, and reads and changes its choice',
    async run(subject, progress) {
      const { tree } = subject.driver;
      const box = () => element(subject, progress, ['ComboBox', 'Colour'], ['value']);
      const states = [];
      const green = await element(subject, progress, ['ListItem', 'Green']);
      for (const [node, action] of [
        [await box(), { kind: 'invoke' }],
        [green, { kind: 'select', selected: true }],
        [await box(), { kind: 'invoke', name: 'Collapse' }],
        [green, { kind: 'select', selected: false }],
      ] as const) {
        assert.ok(await tree.perform(node, action, progress));
        const { expanded, value } = await box();
        states.push(`${expanded} ${value}`);
      }
      assert.deepEqual(states, ['true Red', 'true Green', 'false Green', 'false ']);
    },
  },
  {
    name: 'reaches the Scroll, ScrollItem, Text, Window and legacy patterns',
    async run(subject, progress) {
      for (const [target, action, event] of [
        [['DataGrid', 'Orders'], { kind: 'invoke', name: 'scroll_down' }, ['scrolled', 1]],
        [['DataGrid', 'Orders'], { kind: 'invoke', name: 'scroll_up' }, ['scrolled', -1]],
        [['ListItem', 'Green'], { kind: 'scrollIntoView' }, ['revealed', 'Green']],
        [['Document', 'Notes'], { kind: 'caretToEnd' }, ['caret', 7]],
        [['Window', 'Widgets'], { kind: 'invoke', name: 'maximize' }, ['shown', 1]],
        [['Window', 'Widgets'], { kind: 'invoke', name: 'close' }, ['closing', true]],
        [['Button', 'Old'], { kind: 'invoke' }, ['Old', true]],
      ] as const) {
        const node = await element(subject, progress, [...target]);
        await causes(subject, progress, [...event], () =>
          subject.driver.tree.perform(node, action, progress),
        );
      }
      const { value, editable, textBox } = await element(subject, progress, ['Document', 'Notes'], ['value']);
      assert.deepEqual([value, editable, textBox], ['one\rtwo', true, true]);
      assert.equal((await element(subject, progress, ['DataGrid', 'Orders'])).scrollable, true);
    },
  },
  {
    name: 'claims no press of an element without an action, and no length of a hidden password',
    async run(subject, progress) {
      const { tree } = subject.driver;
      const pin = await element(subject, progress, ['Edit', 'PIN']);
      assert.equal(await tree.perform(pin, { kind: 'invoke' }, progress), false);
      assert.equal(await tree.textLength(pin, progress), undefined);
      const late = await element(subject, progress, ['Button', 'Late']);
      await assert.rejects(tree.perform(late, { kind: 'invoke' }, progress), { code: 'ElementNotEnabled' });
    },
  },
  {
    name: 'presses once, and lists the dialog once, when the press blocks until its dialog closes',
    async run(subject, progress) {
      const { tree } = subject.driver;
      const inert = await element(subject, progress, ['Button', 'Inert']);
      assert.ok(
        await tree.perform(await element(subject, progress, ['Button', 'Ask']), { kind: 'invoke' }, progress),
      );
      // The blocked child has been killed, so this ref is found again by a new one.
      delete inert.bounds;
      await tree.describe([inert], ['bounds'], progress);
      assert.ok(inert.bounds);
      const confirms = (await nodesOf(subject, progress)).filter(({ name }) => name === 'Confirm');
      assert.equal(confirms.length, 1);
      await causes(subject, progress, ['answered', true], () =>
        tree.perform(confirms[0]!, { kind: 'invoke' }, progress),
      );
      assert.equal(subject.events().filter(([name]) => name === 'Ask').length, 1);
    },
  },
  {
    name: 'sends right and double clicks, a drag, the wheel and chords',
    async run(subject, progress) {
      const { input, tree, windows } = subject.driver;
      const { bounds, handle } = await mainWindow(subject, progress);
      await windows.command(handle, 'activate', progress);
      const at = { x: bounds.x + 300, y: bounds.y + 300 };
      await causes(subject, progress, ['right', true], () => input.click(at, 'right', 1, progress));
      await causes(subject, progress, ['with Ctrl', true], () =>
        input.click(at, 'middle', 1, progress, ['Ctrl']),
      );
      await causes(subject, progress, ['with Ctrl', false], () => input.click(at, 'middle', 1, progress));
      await causes(subject, progress, ['double', true], () => input.click(at, 'left', 2, progress));
      await causes(subject, progress, ['released', 380], () =>
        input.drag({ ...at, y: at.y + 50 }, { ...at, x: at.x + 80 }, progress),
      );
      await causes(subject, progress, ['wheel', -120], () => input.wheel(at, 'down', 1, progress));
      const field = await element(subject, progress, ['Edit', 'Customer']);
      await input.click(centerOf(field.bounds!), 'left', 1, progress);
      await tree.perform(field, { kind: 'setText', text: 'abcd' }, progress);
      await causes(subject, progress, ['Customer', 'abX'], () =>
        input.sendKeys(parseKeys('{End}{Shift}({Left}{Left}){Shift}x'), progress),
      );
      await assert.rejects(input.click({ x: -5000, y: 0 }, 'left', 1, progress), { code: 'InvalidArgument' });
    },
  },
  {
    name: "captures a window's colour, and draws an overlay that the screen shows until it is closed",
    async run(subject, progress) {
      const { overlays } = subject.driver;
      const { bounds } = await mainWindow(subject, progress);
      const box = { x: bounds.x + 260, y: bounds.y + 100, width: 100, height: 60 };
      // A second driver hides only its own overlays.
      const onlooker = await openWindowsDriver({}, progress);
      const corner = async ({ screen }) =>
        (await screen.capture({ ...box, width: 1, height: 1 }, progress)).data.join();
      const label = { text: 'Zoë', position: 'Top', size: 14, bold: true, color: 0xffffff } as const;
      const overlay = overlays.showBoxes([{ bounds: box, color: 0xc81432, label }]);
      try {
        await progress.poll(20, async () => (await corner(onlooker)) === '200,20,50,255');
      } finally {
        overlay.close();
        await onlooker.close();
      }
      await progress.poll(20, async () => (await corner(subject.driver)) === '10,120,240,255');
    },
  },
];

const { env, ledger } = withDouble();

for (const [title, cases] of [
  ['keeps the contract', DRIVER_CONTRACT],
  ['on its own', OWN_CASES],
] as const) {
  describe(`the Windows driver, on the UI Automation double, ${title}:`, () => {
    let subject;
    before(async () => void (subject = await startWidgets(env)));
    after(async () => {
      if (runningSince(subject.pid)) subject.kill();
      await subject.driver.close();
    });
    for (const one of cases) test(one.name, () => runCase(one, subject));
  });
}

test('every COM reference, BSTR, VARIANT and SAFEARRAY is released', async () => {
  // A child that is killed writes no totals, so the cases that kill none run again in one that lives.
  const subject = await startWidgets(env);
  const earlier = ledger().length;
  try {
    for (const one of [...OWN_CASES, ...treeCases].filter(({ name }) => !/dialog|clicks|overlay/.test(name)))
      await runCase(one, subject);
  } finally {
    subject.kill();
    await subject.driver.close();
  }
  assert.equal(ledger().length, earlier + 1);
  assert.ok(ledger().at(-1).made > 500);
  for (const { made: _, ...left } of ledger()) assert.deepEqual(left, { objects: 0, blocks: 0, misuses: 0 });
});
