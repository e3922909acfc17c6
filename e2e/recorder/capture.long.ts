import { soon, userDesktop, witness } from '../native/witness.ts';
import { eventually, run, start, succeeded } from '../support/index.ts';

let user: Awaited<ReturnType<typeof userDesktop>>;
beforeEach(async () => (user = await userDesktop()));
afterEach(() => user.person.close());

const xdotool = (...args: string[]) => succeeded(run('xdotool', args, { env: user.env }));

/** What was captured up to a closing Escape, in short. */
async function captured(act: () => Promise<unknown>): Promise<string[]> {
  const capture = await soon((progress) => user.person.capture!.start('F8', progress));
  await act();
  await xdotool('key', 'Escape');
  const seen: string[] = [];
  await eventually(async () => {
    for (const { stroke, button, down, direction, modifiers = stroke?.modifiers ?? [] } of await soon(
      capture.take,
    ))
      seen.push(
        [
          ...modifiers,
          stroke?.key ?? stroke?.character ?? direction ?? `${button} ${down ? 'down' : 'up'}`,
        ].join('+'),
      );
    return seen.at(-1) === 'Escape';
  });
  await capture.close();
  return seen.slice(0, -1);
}

test('keys come as they were typed, in any layout, and the hotkey reaches no window', async () => {
  const window = witness();
  const shown = start(window.open.app_name, window.open.arguments, { env: user.env });
  await eventually(() => user.person.windows.list().some(({ active }) => active));
  const keys = ['a', 'shift+a', 'ctrl+shift+s', 'shift+Tab', 'KP_Enter', 'F8', 'F7'];
  expect(
    await captured(() =>
      xdotool('key', ...keys, 'keydown', 'ctrl', 'click', '3', 'keyup', 'ctrl', 'click', '5'),
    ),
  ).toEqual([
    ...['a', 'A', 'Ctrl+Shift+s', 'Shift+Tab', 'Enter', 'F8', 'F7'],
    ...['Ctrl+right down', 'Ctrl+right up', 'down'],
  ]);
  await eventually(() => JSON.stringify(window.events('key')).includes('F7'));
  expect(JSON.stringify(window.events('key'))).not.toContain('F8');
  await succeeded(run('setxkbmap', ['de'], { env: user.env }));
  expect(await captured(() => xdotool('key', '29', '47', '21'))).toEqual(['z', 'ö', '\uFFFD']);
  await shown.stop();
});

test('the display outlives many captures, with the hotkey and changes of layout among their input', async () => {
  for (let round = 0; round < 20; round++) {
    const seen = await captured(() =>
      xdotool('key', '--delay', '0', 'F8', 'a', 'F8', 'type', '--delay', '0', 'xλ€y'.repeat(20)),
    );
    expect(seen).toHaveLength(83);
  }
  expect(user.person.windows.list()).toEqual([]);
});
