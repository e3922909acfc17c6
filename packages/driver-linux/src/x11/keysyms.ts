import { type NamedKey, UNKNOWN_CHARACTER } from '@terminator-kit/accessibility';

export const LEVEL3_SHIFT = 0xfe03;

const F1 = 0xffbe;
const UNICODE_KEYSYMS = 0x01000000;

const NAMED: Record<Exclude<NamedKey, `F${number}`>, number> = {
  Shift: 0xffe1,
  RShift: 0xffe2,
  Ctrl: 0xffe3,
  RCtrl: 0xffe4,
  CapsLock: 0xffe5,
  Alt: 0xffe9,
  RAlt: 0xffea,
  Win: 0xffeb,
  RWin: 0xffec,
  Backspace: 0xff08,
  Tab: 0xff09,
  Enter: 0xff0d,
  Pause: 0xff13,
  Escape: 0xff1b,
  Home: 0xff50,
  Left: 0xff51,
  Up: 0xff52,
  Right: 0xff53,
  Down: 0xff54,
  PageUp: 0xff55,
  PageDown: 0xff56,
  End: 0xff57,
  PrintScreen: 0xff61,
  Insert: 0xff63,
  Delete: 0xffff,
};

export function keysymOfKey(key: NamedKey): number {
  return key in NAMED ? NAMED[key as keyof typeof NAMED] : F1 + Number(key.slice(1)) - 1;
}

/** Latin-1 characters are their own keysyms. */
export function keysymOfCharacter(character: string): number {
  const codePoint = character.codePointAt(0) ?? 0;
  return codePoint < 0x100 ? codePoint : UNICODE_KEYSYMS + codePoint;
}

const LEFT_TAB = 0xfe20;
const KEYPAD = 0xff80;
/** The keypad's keys with Num Lock off, from `KP_Home` on. */
const KEYPAD_MOVES: (NamedKey | undefined)[] = [
  'Home',
  'Left',
  'Up',
  'Right',
  'Down',
  'PageUp',
  'PageDown',
  'End',
  undefined,
  'Insert',
  'Delete',
];
const KEYPAD_HOME = 0xff95;

/** Undefined for a key that neither types nor commands by itself, such as a modifier or a volume key. */
export function keyOfKeysym(keysym: number): { key: NamedKey } | { character: string } | undefined {
  if (keysym >= NAMED.Shift && keysym <= NAMED.RWin) return undefined;
  if (keysym === LEFT_TAB) return { key: 'Tab' };
  if (keysym === KEYPAD + 0x0d) return { key: 'Enter' };
  if (keysym >= F1 && keysym < F1 + 24) return { key: `F${keysym - F1 + 1}` };
  const named = Object.entries(NAMED).find(([, value]) => value === keysym)?.[0] as NamedKey | undefined;
  const key = named ?? KEYPAD_MOVES[keysym - KEYPAD_HOME];
  if (key) return { key };
  if (keysym >= KEYPAD + 0x2a && keysym < F1) return { character: String.fromCharCode(keysym - KEYPAD) };
  if (keysym >= 0x20 && keysym < 0x100) return { character: String.fromCharCode(keysym) };
  if (keysym >= UNICODE_KEYSYMS + 0x20 && keysym <= UNICODE_KEYSYMS + 0x10ffff)
    return { character: String.fromCodePoint(keysym - UNICODE_KEYSYMS) };
  // No symbol any more, one of the character sets from before Unicode, a dead key, or Compose.
  const types = keysym < 0xfd00 || (keysym >= 0xfe50 && keysym <= 0xfe93) || keysym === 0xff20;
  return types ? { character: UNKNOWN_CHARACTER } : undefined;
}
