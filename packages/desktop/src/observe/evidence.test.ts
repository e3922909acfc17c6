import { typeText } from '../controls/type-text.ts';
import { click } from '../input/pointer.ts';
import { at, got, scene } from '../testing/scene.ts';

const DEAD = { role: 'Button', name: 'Go' } as const;

test('a size that grows every few seconds confirms no dead button', async () => {
  const { run, app } = scene(
    { ...DEAD, onPress: () => app.after(800, () => grow(11)) },
    { role: 'Text', name: '10 kB' },
  );
  const size = app.control('10 kB');
  const grow = (kB: number) => {
    size.name = `${kB} kB`;
    app.after(1600, () => grow(kB + 1));
  };
  expect((await run(click, at('name:Go'), { mustChange: true })).effect).toBe('unconfirmed');
});

test.each([
  ['with the field', 'Hint', 'unconfirmed'],
  ['elsewhere', 'Status', 'confirmed'],
])('as a field loses the focus, a message %s (%s) leaves a click %s', async (_where, name, effect) => {
  const { run, app } = scene(
    {
      role: 'Group',
      children: [
        { role: 'Edit', name: 'Mail' },
        { role: 'Text', name: 'Hint' },
      ],
    },
    { ...DEAD, onPress: () => (app.control(name).name = 'Not an address') },
    { role: 'Text', name: 'Status' },
  );
  await run(typeText, at('name:Mail'), 'ann', {});
  expect((await run(click, at('name:Go'), {})).effect).toBe(effect);
});

test('Enter in a dialog that takes a while to close is confirmed', async () => {
  const { run, app, window } = scene(DEAD);
  const field = {
    role: 'Edit',
    name: 'File',
    onPress: () => app.after(100, () => app.close(dialog)),
  } as const;
  const dialog = app.open({ title: 'Save As', modalFor: window, controls: [field] });
  const trailingKeys = [{ key: 'Enter', modifiers: [] }];
  expect(await run(typeText, at('name:File'), 'a.txt', { trailingKeys })).toMatchObject({
    effect: 'confirmed',
    closedWindows: ['Save As'],
  });
});

describe('a click that takes the focus from a field', () => {
  /** The field's complaint goes to the label that the button writes to as well. */
  function form(onPress?: () => void) {
    const stage = scene(
      { role: 'Edit', name: 'Mail', onBlur: () => (status.name = 'Not an address') },
      { ...DEAD, onPress: () => onPress?.() },
      { role: 'Text', name: 'Status' },
    );
    const status = stage.app.control('Status');
    return { ...stage, status };
  }

  test("is not confirmed by the field's message, wherever that shows", async () => {
    const { run, app } = form();
    const { effect, changes } = await run(click, at('name:Go'), {});
    expect([effect, got(app)]).toEqual(['unconfirmed', ['click Go']]);
    expect(changes).toContain('+ [Text] Not an address');
  });

  test('is confirmed by what the button then writes in its place', async () => {
    const { run, status } = form(() => (status.name = 'Sent'));
    expect((await run(click, at('name:Go'), {})).effect).toBe('confirmed');
  });

  test('follows a button that the message pushes away', async () => {
    const { run, app, status } = form(() => (status.name = 'Sent'));
    app.control('Mail').onBlur = () => (app.control('Go').bounds = { x: 0, y: 300, width: 100, height: 24 });
    expect([(await run(click, at('name:Go'), {})).effect, got(app)]).toEqual(['confirmed', ['click Go']]);
  });

  test('is not confirmed by a dialog that the field opens, which swallows it', async () => {
    const { run, app, window } = form();
    app.control('Mail').onBlur = () => void app.open({ title: 'Bad address', modalFor: window });
    expect(await run(click, at('name:Go'), {})).toMatchObject({
      effect: 'unconfirmed',
      warnings: [expect.stringContaining('Bad address')],
    });
    expect(app.events).toEqual([]);
  });
});

describe('between the last look and the press', () => {
  function interrupted(disturb: (stage: ReturnType<typeof scene>) => unknown) {
    const stage = scene({ role: 'CheckBox', name: 'Gift' }, DEAD);
    const real = stage.driver.input.click;
    stage.driver.input.click = (...args) => (disturb(stage), real(...args));
    return stage.run(click, at('name:Go'), {});
  }

  test('a modal dialog that opens confirms nothing', async () => {
    const outcome = await interrupted(({ app, window }) => app.open({ title: 'Alarm', modalFor: window }));
    expect(outcome).toMatchObject({ effect: 'unconfirmed', warnings: [expect.stringContaining('Alarm')] });
  });

  test('nor does the button being disabled, though one that disables itself does', async () => {
    const disable = ({ app }) => (app.control('Go').enabled = false);
    expect((await interrupted(disable)).effect).toBe('unconfirmed');
    const own = await interrupted((stage) => (stage.app.control('Go').onPress = () => disable(stage)));
    expect(own.effect).toBe('confirmed');
  });
});

test('a label that has twice stepped on by itself confirms nothing, however slow it is, until it has stopped', async () => {
  const { run, app } = scene({ ...DEAD, onPress: () => pressed() }, { role: 'Text', name: '10 kB' });
  const size = app.control('10 kB');
  let [kB, skippedMs, pressed] = [10, 0, (): unknown => undefined];
  const grow = () => (size.name = `${++kB} kB`);
  const realNow = performance.now.bind(performance);
  performance.now = () => realNow() + skippedMs;
  const clickAfter = async (ms: number, meanwhile?: () => unknown) => {
    skippedMs += ms;
    meanwhile?.();
    return (await run(click, at('name:Go'), {})).effect;
  };
  try {
    await clickAfter(0);
    await clickAfter(20_000, grow);
    await clickAfter(20_000, grow);
    // Its next step falls just after a click, and it then holds still for longer than any click waits.
    pressed = () => (grow(), app.after(20, () => (skippedMs += 5600)));
    expect(await clickAfter(20_000)).toBe('unconfirmed');
    pressed = () => undefined;
    await clickAfter(60_000);
    pressed = grow;
    expect(await clickAfter(1000)).toBe('confirmed');
  } finally {
    performance.now = realNow;
  }
});
