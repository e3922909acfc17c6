import { typeText } from '../controls/type-text.ts';
import { click } from '../input/pointer.ts';
import { at, scene } from '../testing/scene.ts';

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
