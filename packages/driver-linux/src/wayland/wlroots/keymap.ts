import type { KeyStroke, Modifier, NamedKey } from '@terminator-kit/accessibility';
import { keysymOfCharacter, keysymOfKey, LEVEL3_SHIFT } from '../../x11/keysyms.ts';

/** A US keyboard, by the evdev code of each run's first key. Browsers and games go by a key's place. */
const ROWS: [first: number, plain: string, shifted: string][] = [
  [2, '1234567890-=', '!@#$%^&*()_+'],
  [16, 'qwertyuiop[]', 'QWERTYUIOP{}'],
  [30, "asdfghjkl;'`", 'ASDFGHJKL:"~'],
  [43, '\\zxcvbnm,./', '|ZXCVBNM<>?'],
  [57, ' ', ' '],
];
const WRITING = ROWS.flatMap(([first, plain, shifted]) =>
  [...plain].map((character, index) => ({ code: first + index, levels: [character, shifted.charAt(index)] })),
);
/** Space is left alone, since it presses buttons. */
export const SPARE_KEYS = WRITING.length - 1;

const FUNCTION_KEYS = [
  59,
  60,
  61,
  62,
  63,
  64,
  65,
  66,
  67,
  68,
  87,
  88,
  ...Array.from({ length: 12 }, (_, index) => 183 + index),
];
const NAMED = {
  Escape: 1,
  Backspace: 14,
  Tab: 15,
  Enter: 28,
  Ctrl: 29,
  Shift: 42,
  RShift: 54,
  Alt: 56,
  CapsLock: 58,
  RCtrl: 97,
  PrintScreen: 99,
  RAlt: 100,
  Home: 102,
  Up: 103,
  PageUp: 104,
  Left: 105,
  Right: 106,
  End: 107,
  Down: 108,
  PageDown: 109,
  Insert: 110,
  Delete: 111,
  Pause: 119,
  Win: 125,
  RWin: 126,
  ...Object.fromEntries(FUNCTION_KEYS.map((code, index) => [`F${index + 1}`, code])),
} as Record<NamedKey, number>;

export const MASKS: Record<Modifier, number> = {
  Shift: 1,
  RShift: 1,
  Ctrl: 4,
  RCtrl: 4,
  Alt: 8,
  RAlt: 8,
  Win: 64,
  RWin: 64,
};
const THIRD_LEVEL = 128;
const LEVEL3_KEY = 84;
const LEFT_TAB = 0xfe20;

export const codeOf = (key: NamedKey): number => NAMED[key] as number;

export const isAscii = (character: string): boolean => character >= ' ' && character <= '~';

/** The key of a stroke, and the modifiers that choose its level. */
export function fingeringOf(stroke: KeyStroke, extras: readonly string[]): { code: number; mask: number } {
  if ('key' in stroke) return { code: codeOf(stroke.key), mask: 0 };
  const own = WRITING.find(({ levels }) => levels.includes(stroke.character));
  if (own) return { code: own.code, mask: own.levels[0] === stroke.character ? 0 : MASKS.Shift };
  return { code: WRITING[extras.indexOf(stroke.character)]?.code ?? 0, mask: THIRD_LEVEL };
}

/** An XKB keymap with `extras` on the third level, so that no other key changes its meaning when they do. */
export function keymapWith(extras: readonly string[]): string {
  const key = (code: number, type: string, keysyms: number[]): string =>
    `key <K${code}> { type = "${type}", [ ${keysyms.map((keysym) => `0x${keysym.toString(16)}`).join(', ')} ] };`;
  const writing = WRITING.map(({ code, levels }, index) =>
    key(code, 'THREE_LEVEL', [...levels, extras[index] ?? ' '].map(keysymOfCharacter)),
  );
  const named = Object.entries(NAMED).map(([name, code]) =>
    name === 'Tab'
      ? key(code, 'TWO_LEVEL', [keysymOfKey('Tab'), LEFT_TAB])
      : key(code, 'ONE_LEVEL', [keysymOfKey(name as NamedKey)]),
  );
  const codes = [...WRITING.map(({ code }) => code), ...Object.values(NAMED), LEVEL3_KEY];
  const modifier = (name: string, ...keys: number[]): string =>
    `modifier_map ${name} { ${keys.map((code) => `<K${code}>`).join(', ')} };`;
  return [
    'xkb_keymap {',
    `xkb_keycodes { minimum = 8; maximum = 255; ${codes.map((code) => `<K${code}> = ${code + 8};`).join(' ')} };`,
    'xkb_types { include "complete" };',
    'xkb_compatibility { include "complete" };',
    'xkb_symbols {',
    ...writing,
    ...named,
    key(LEVEL3_KEY, 'ONE_LEVEL', [LEVEL3_SHIFT]),
    modifier('Shift', NAMED.Shift, NAMED.RShift),
    modifier('Control', NAMED.Ctrl, NAMED.RCtrl),
    modifier('Mod1', NAMED.Alt, NAMED.RAlt),
    modifier('Mod4', NAMED.Win, NAMED.RWin),
    modifier('Mod5', LEVEL3_KEY),
    '}; };\0',
  ].join('\n');
}
