import { Progress } from '@terminator-kit/core';
import { at, got, PATIENT_MS, scene } from '../testing/scene.ts';
import { withInputLock } from './lock.ts';
import { click } from './pointer.ts';
import { clickAt, drag } from './points.ts';
import { scroll } from './scroll.ts';
import { changeWindow } from './windows.ts';

const save = { role: 'Button', name: 'Save' } as const;
const rows = Array.from({ length: 30 }, (_, row) => ({ role: 'Button', name: `Row ${row}.` }) as const);

test('a click reaches its element once, in a window that had to be raised, and the pointer goes back', async () => {
  const { run, app, other, driver } = scene({ role: 'Button', name: 'Open' }, save);
  const mail = other('mail');
  await run(click, at('process:shop >> name:Save'), { restoreCursor: true });
  expect([got(app), got(mail), app.events]).toEqual([['click Save'], [], [['Save', true]]]);
  expect(driver.display.pointer).toEqual({ x: 0, y: 0 });
});

test('a click waits for its element to be enabled', async () => {
  const { run, app } = scene({ ...save, enabled: false });
  app.after(30, () => (app.control('Save').enabled = true));
  await run(click, at('name:Save', PATIENT_MS), {});
  expect([got(app), app.events]).toEqual([['click Save'], [['Save', true]]]);
});

test.each([
  ['disabled', 'ElementNotEnabled', ({ app }) => (app.control('Save').enabled = false)],
  ['hidden', 'ElementNotVisible', ({ app }) => (app.control('Save').visible = false)],
  [
    'behind a modal dialog',
    'ElementObscured',
    ({ app, window }) => app.open({ title: 'Sure?', modalFor: window }),
  ],
  [
    'under another control',
    'ElementObscured',
    ({ app }) => (app.control('Banner').bounds = { x: 0, y: 0, width: 400, height: 50 }),
  ],
])('nothing is sent to an element that is %s', async (_, code, arrange) => {
  const stage = scene(save, { role: 'Text', name: 'Banner' });
  arrange(stage);
  await expect(stage.run(click, at('name:Save'), {})).rejects.toMatchObject({ code });
  expect(got(stage.app)).toEqual([]);
});

test('a control whose middle is covered is clicked in a free corner', async () => {
  const { run, app } = scene(save, {
    role: 'Text',
    name: 'Tip',
    bounds: { x: 150, y: 0, width: 100, height: 24 },
  });
  await run(click, at('name:Save'), {});
  expect(got(app)).toEqual(['click Save']);
});

test('an element that is scrolled away is brought into sight first', async () => {
  const { run, app } = scene({ role: 'Pane', viewHeight: 100, children: rows });
  await run(click, at('name:Row 25.'), {});
  expect(got(app)).toEqual(['scrollIntoView Row 25.', 'click Row 25.']);
});

test('scrolling is confirmed by movement, and not at the end', async () => {
  const { run, app } = scene({ role: 'Pane', name: 'List', viewHeight: 100, children: rows });
  expect((await run(scroll, at('name:List'), 'up', 1, {})).effect).toBe('unconfirmed');
  expect((await run(scroll, at('name:List'), 'down', 1, {})).effect).toBe('confirmed');
  expect(app.control('List').scrollTop).toBeGreaterThan(0);
});

test('input at a point is watched in the window there, and refused off the screen', async () => {
  const { run, app } = scene({ role: 'Slider', name: 'Volume' });
  expect((await run(drag, { x: 101, y: 110 }, { x: 300, y: 110 }, {})).effect).toBe('confirmed');
  expect((await run(clickAt, { x: 5, y: 5 }, {})).warnings).toEqual([
    expect.stringContaining('No accessible window'),
  ]);
  await expect(run(clickAt, { x: 5000, y: 5 }, {})).rejects.toMatchObject({ code: 'InvalidArgument' });
  expect(app.events).toEqual([['Volume', 50]]);
});

test('a window that asks before closing has answered, and one that closes is reported', async () => {
  const { run, app } = scene();
  app.open({ title: 'Draft', onCloseRequest: (window) => app.open({ title: 'Keep it?', modalFor: window }) });
  expect(await run(changeWindow, at('name:Draft'), 'close', {})).toMatchObject({
    openedWindows: ['Keep it?'],
    warnings: [expect.stringContaining('still open')],
  });
  expect((await run(changeWindow, at('name:Shop'), 'close', {})).closedWindows).toEqual(['Shop']);
});

test('the input lock is held in order of arrival, and one who gives up lets nobody in early', async () => {
  const { desktop } = scene();
  const order: string[] = [];
  const hold = (name: string, timeoutMs?: number) =>
    Progress.run({ timeoutMs }, (progress) =>
      withInputLock(desktop, progress, async () => {
        order.push(`${name} in`);
        await progress.sleep(40);
        order.push(`${name} out`);
      }),
    );
  const results = await Promise.allSettled([hold('first'), hold('hasty', 5), hold('last')]);
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(order).toEqual(['first in', 'first out', 'last in', 'last out']);
});

test('on a page whose positions come late, a click that leaves the focus on a neighbour is in doubt', async () => {
  const goesAstray = () => {
    window.focus = app.control('Decoy');
    app.control('Idle').name = 'Done';
  };
  const { run, app, window } = scene({
    role: 'Document',
    page: true,
    children: [
      { role: 'Button', name: 'Go', onPress: goesAstray },
      { role: 'Button', name: 'Decoy' },
      { role: 'Text', name: 'Idle' },
    ],
  });
  app.pacing = { ...app.pacing, layoutLagMs: 1 };
  expect(await run(click, at('name:Go'), {})).toMatchObject({
    effect: 'unconfirmed',
    warnings: [expect.stringContaining('Button "Decoy" has the focus')],
  });
});
