import { fit } from './fitting.ts';
import { strokeOf } from './mutter/shortcuts.ts';
import { keysOf } from './seat.ts';
import { fingeringOf, keymapWith } from './wlroots/keymap.ts';

const rect = (x, y, width, height) => ({ x, y, width, height });

describe('a window is fitted to its surface', () => {
  const shadowed = { box: rect(203, 78, 436, 563), buffer: rect(177, 55, 488, 615) };

  test.each([
    ['with its shadow', rect(0, 0, 488, 615), shadowed, [177, 55, 1]],
    ['without it', rect(0, 0, 436, 563), shadowed, [203, 78, 1]],
    ['under a title bar', rect(0, 0, 282, 667), { box: rect(50, 20, 288, 700) }, [53, 50, 1]],
    ['where X11 already gives its place', rect(53, 50, 282, 667), { box: rect(50, 20, 288, 700) }, [0, 0, 1]],
    [
      'in the middle of a tile',
      rect(0, 0, 280, 690),
      { box: rect(50, 20, 288, 700), centred: true },
      [54, 25, 1],
    ],
    ['at 200%', rect(0, 0, 436, 563), { box: rect(400, 100, 872, 1126) }, [400, 100, 2]],
  ])('%s', (_, extents, surface, [x, y, scale]) => {
    expect(fit(extents, surface, [2, 1])).toEqual({ origin: { x, y }, scale });
  });

  test.each([
    ['has been resized', rect(0, 0, 600, 563), shadowed],
    ['is far smaller', rect(0, 0, 300, 200), shadowed],
    ['has a shadow of unknown depth', rect(0, 0, 488, 615), { box: shadowed.box }],
  ])('and not when it %s', (_, extents, surface) => {
    expect(fit(extents, surface, [2, 1])).toBeUndefined();
  });
});

test.each([
  ["['<Shift><Alt>Escape']", { key: 'Escape', modifiers: ['Shift', 'Alt'] }],
  ["['<Hyper>x', '<Super>H']", { character: 'h', modifiers: ['Win'] }],
  ["['disabled']", undefined],
  ['@as []', undefined],
  ['', undefined],
])('the shortcut %s', (setting, stroke) => expect(strokeOf(setting)).toEqual(stroke));

test('our own keymap gives each ASCII character on the key that we press for it', () => {
  const keys = keysOf(keymapWith(['é', '東']).replace('\0', ''));
  for (let point = 0x20; point < 0x7f; point++) {
    const character = String.fromCodePoint(point);
    const { code, mask } = fingeringOf({ character, modifiers: [] }, []);
    // Space also fills the third level of keys that hold nothing there.
    if (character !== ' ')
      expect([character, keys.get(character)]).toMatchObject([character, { code, shifted: mask > 0 }]);
  }
});

test('a character is trusted to a key only if every layout has it without AltGr', () => {
  const keys = keysOf(`xkb_keymap {
    xkb_keycodes { include "evdev" }; xkb_types { include "complete" }; xkb_compat { include "complete" };
    xkb_symbols { include "pc+de+us:2" };
  };`);
  const trusted = [...'zZ1 ü@東'].map((character) => keys.get(character)?.inEveryLayout);
  expect(trusted).toEqual([true, true, true, true, false, false, undefined]);
});
