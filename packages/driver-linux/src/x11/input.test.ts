import { parseKeys, textToStrokes } from '@terminator-kit/accessibility';
import { Progress } from '@terminator-kit/core';
import { openX11 } from './open-x11.ts';
import { openStage, soon, type Stage, type Witness } from './testing/witness.ts';

const HAN = Array.from({ length: 60 }, (_, index) => String.fromCodePoint(0x4e00 + 7 * index)).join('');
const SAMPLE = `Zany qwm 0189 {a}[b](c) @#|\\~^\`'"<> éÉèàçñüÜßøŁ €→ Привет e\u0301 ${HAN} 😀👩‍💻\n\tend`;

let stage: Stage;
let witness: Witness;
const press = (keys: string) => soon((progress) => stage.input.sendKeys(parseKeys(keys), progress));
const type = (text: string) => soon((progress) => stage.input.sendKeys(textToStrokes(text), progress));
const keymap = () => stage.run('xkbcomp', '-xkb', stage.session.env.DISPLAY!, '-');
const capsLockIsOn = async () => {
  await press('{Ctrl}a{Delete}');
  await witness.events();
  await soon((progress) => stage.input.click(witness.pad(), 'left', 1, progress));
  return (await witness.events()).find(({ kind }) => kind === 'button-press').capsLock;
};

beforeAll(async () => {
  stage = await openStage();
  witness = await stage.openWitness();
});
afterAll(() => stage.close());
beforeEach(async () => {
  await press('{Ctrl}a{Delete}');
  await witness.events();
});

describe('keys', () => {
  afterEach(() => stage.run('setxkbmap', 'us'));

  test.each(['us', 'de', 'fr', 'ru,us'])(
    'text is exact under the %s layout, which is left as it was',
    async (layout) => {
      stage.run('setxkbmap', layout);
      const before = keymap();
      await type(SAMPLE);
      expect(await witness.text()).toBe(SAMPLE);
      expect(keymap()).toBe(before);
    },
  );

  test('text is exact with Caps Lock on, and it stays on', async () => {
    stage.run('setxkbmap', 'fr');
    await press('CapsLock');
    await type('aB1 éÉñ');
    expect(await witness.text()).toBe('aB1 éÉñ');
    expect(await capsLockIsOn()).toBe(true);
    await press('CapsLock');
    expect(await capsLockIsOn()).toBe(false);
  });

  test('modifiers hold for their key or group, and keys that the layout lacks arrive too', async () => {
    await press('{Shift}(aé)c{Ctrl}{F5}{F24}');
    const events = await witness.events();
    expect(events.findLast(({ kind }) => kind === 'text').text).toBe('AÉc');
    expect(events.filter(({ down, name }) => down && /^F\d/.test(name))).toMatchObject([
      { name: 'F5', state: 4 },
      { name: 'F24', state: 0 },
    ]);
  });

  test('a call that times out on a frozen application sends no more, and leaves no key down or bound', async () => {
    const before = keymap();
    process.kill(witness.pid, 'SIGSTOP');
    const typing = Progress.run({ timeoutMs: 300 }, (progress) =>
      stage.input.sendKeys(textToStrokes('A日'.repeat(500)), progress),
    );
    await expect(typing).rejects.toMatchObject({ code: 'Timeout' });
    process.kill(witness.pid, 'SIGCONT');
    const keys = (await witness.events()).filter(({ kind }) => kind === 'key');
    expect(keys.length).toBeLessThan(100);
    expect(keys.filter(({ down }) => down).length).toBe(keys.length / 2);
    expect(keymap()).toBe(before);
  });
});

describe('the pointer', () => {
  const buttonEvents = async () =>
    (await witness.events())
      .filter(({ button }) => button)
      .map(({ kind, button, x, y }) => [kind, button, x, y]);

  test('clicks land where they are aimed, in order', async () => {
    const points = Array.from({ length: 20 }, (_, index) => ({
      x: witness.pad().x + 20 * index,
      y: witness.pad().y + 10,
    }));
    for (const point of points) await soon((progress) => stage.input.click(point, 'right', 1, progress));
    expect(await buttonEvents()).toEqual(
      points.flatMap(({ x, y }) => [
        ['button-press', 3, x, y],
        ['button-release', 3, x, y],
      ]),
    );
    expect(stage.input.pointerPosition()).toEqual(points.at(-1));
  });

  test('a double click, the wheel and a drag arrive as such', async () => {
    const from = witness.pad();
    await soon((progress) => stage.input.click(from, 'middle', 2, progress));
    expect((await buttonEvents()).map(([kind]) => kind)).toContainEqual(
      expect.stringMatching(/^(2|double-)button-press$/),
    );
    await soon((progress) => stage.input.wheel(from, 'left', 2, progress));
    expect((await witness.events()).map(({ direction }) => direction)).toEqual(['left', 'left']);
    await soon((progress) => stage.input.drag(from, { x: from.x + 200, y: from.y + 9 }, progress));
    expect(await buttonEvents()).toEqual([
      ['button-press', 1, from.x, from.y],
      ['button-release', 1, from.x + 200, from.y + 9],
    ]);
  });

  test('a point off the screen is refused, not moved to the edge', async () => {
    await expect(
      soon((progress) => stage.input.click({ x: 5000, y: 10 }, 'left', 1, progress)),
    ).rejects.toThrow('outside the 1920x1080 screen');
  });

  test('a cancelled drag lets go of the button', async () => {
    const from = { x: witness.pad().x + 50, y: witness.pad().y };
    const stop = new AbortController();
    const watch = setInterval(() => stage.input.pointerPosition().x > from.x && stop.abort(), 1);
    const dragging = Progress.run({ signal: stop.signal }, (progress) =>
      stage.input.drag(from, { ...from, x: from.x + 300 }, progress),
    );
    await expect(dragging).rejects.toMatchObject({ code: 'Cancelled' });
    clearInterval(watch);
    const events = await buttonEvents();
    expect(events.map(([kind]) => kind)).toEqual(['button-press', 'button-release']);
    expect(events[1]![2]).toBeLessThan(from.x + 300);
  });

  test('closing lets go of a held button', async () => {
    await soon(async (progress) => {
      const other = await openX11(stage.session, progress);
      await other.input.movePointer(witness.pad(), progress);
      await other.input.setButton('right', true, progress);
      other.close();
    });
    expect((await buttonEvents()).map(([kind]) => kind)).toEqual(['button-press', 'button-release']);
  });
});
