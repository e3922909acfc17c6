import { click } from '../input/pointer.ts';
import { at, got, PATIENT_MS, scene } from '../testing/scene.ts';
import { verify } from './verify.ts';

const status = { role: 'Text', name: 'Idle' } as const;

/** A window whose button Go runs `handler`. */
function withButton(handler = (_stage) => undefined) {
  const stage = scene(
    { role: 'Edit', name: 'Title' },
    { role: 'Button', name: 'Go', onPress: () => handler(stage) },
    status,
  );
  return stage;
}

const finish = ({ app }) => void (app.control('Idle').name = 'Done');

test('a change confirms an action, and is listed', async () => {
  const { effect, changes } = await withButton(finish).run(click, at('name:Go'), {});
  expect(effect).toBe('confirmed');
  expect(changes).toEqual(expect.arrayContaining(['- [Text] Idle', '+ [Text] Done']));
});

test('a button that only takes the focus is unconfirmed', async () => {
  expect((await withButton().run(click, at('name:Go'), {})).effect).toBe('unconfirmed');
});

test('an application that is slow to take the click is waited for', async () => {
  const { run, app } = withButton(finish);
  app.inputDelayMs = 60;
  expect((await run(click, at('name:Go'), {})).effect).toBe('confirmed');
});

test('a late change is waited for when the caller needs one', async () => {
  const { run } = withButton((stage) => stage.app.after(60, () => finish(stage)));
  expect((await run(click, at('name:Go'), { mustChange: true })).effect).toBe('confirmed');
});

test("a window that opens is named, be it the application's own or another's", async () => {
  const own = withButton(({ app, window }) => app.open({ title: 'Sure?', modalFor: window }));
  expect((await own.run(click, at('name:Go'), {})).openedWindows).toEqual(['Sure?']);
  const foreign = withButton(({ other }) => other('portal'));
  expect((await foreign.run(click, at('name:Go'), {})).openedWindows).toEqual(['portal']);
});

test('around a page, what a browser says of a link confirms nothing', async () => {
  const link = { role: 'Hyperlink', name: 'Go', onPress: () => finish(stage) } as const;
  const stage = scene({ role: 'Document', page: true, children: [link] }, status);
  expect((await stage.run(click, at('name:Go'), {})).effect).toBe('unconfirmed');
  expect(stage.app.control('Done').role).toBe('Text');
});

test('a check box that does not change fails the click, which is marked as sent and not repeated', async () => {
  const { run, app } = scene({ role: 'CheckBox', name: 'Agree', onPress: (box) => (box.toggled = false) });
  await expect(run(click, at('name:Agree'), {})).rejects.toMatchObject({
    code: 'NoEffect',
    message: 'CheckBox "Agree" is still unchecked',
    data: { delivered: true },
  });
  expect(got(app)).toEqual(['click Agree']);
});

test('a freeze after the click leaves its effect unknown', async () => {
  const { run } = withButton(({ app }) => app.freeze());
  expect(await run(click, at('name:Go'), {})).toMatchObject({
    effect: 'unconfirmed',
    warnings: [expect.stringContaining('is not responding, so its effect is unknown')],
  });
});

test('an application that ends is said to have no window left', async () => {
  const { run } = withButton(({ app }) => app.exit());
  expect((await run(click, at('name:Go'), {})).warnings).toEqual(['shop (pid 1000) has no window left.']);
});

test('verification waits for one thing to come and another to go', async () => {
  const stage = withButton();
  const wanted = { exists: 'name:Done', notExists: 'name:Idle' };
  await expect(stage.run(verify, {}, { ...wanted, timeoutMs: 0 })).rejects.toThrow(
    'name:Done did not appear; name:Idle is still there',
  );
  stage.app.after(30, () => finish(stage));
  expect((await stage.run(verify, {}, { ...wanted, timeoutMs: PATIENT_MS })).details).toBe(
    'name:Done exists; name:Idle does not exist',
  );
});

test('a label that held still, and began to tick between two calls, confirms no dead button', async () => {
  const { run, app } = scene({ role: 'Button', name: 'Go' }, { role: 'Text', name: 'Waited 0 s' });
  const timer = app.control('Waited 0 s');
  await run(click, at('name:Go'), { mustChange: true });
  const tick = (count: number) => {
    timer.name = `Waited ${count} s`;
    app.after(40, () => tick(count + 1));
  };
  tick(1);
  expect((await run(click, at('name:Go'), { mustChange: true })).effect).toBe('unconfirmed');
});
