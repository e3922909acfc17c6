import type { Modifier, NamedKey } from '@terminator-kit/accessibility';
import { CGEventFlags } from '../native/enums.ts';

export const MODIFIER_FLAGS: Record<Modifier, number> = {
  Shift: CGEventFlags.Shift,
  RShift: CGEventFlags.Shift,
  Ctrl: CGEventFlags.Control,
  RCtrl: CGEventFlags.Control,
  Alt: CGEventFlags.Alternate,
  RAlt: CGEventFlags.Alternate,
  Win: CGEventFlags.Command,
  RWin: CGEventFlags.Command,
};

/** The kVK_ codes of Events.h that mean the same under every layout. */
export const KEY_CODES: Partial<Record<NamedKey, number>> = {
  Enter: 0x24,
  Tab: 0x30,
  Backspace: 0x33,
  Escape: 0x35,
  RWin: 0x36,
  Win: 0x37,
  Shift: 0x38,
  CapsLock: 0x39,
  Alt: 0x3a,
  Ctrl: 0x3b,
  RShift: 0x3c,
  RAlt: 0x3d,
  RCtrl: 0x3e,
  Home: 0x73,
  PageUp: 0x74,
  Delete: 0x75,
  End: 0x77,
  PageDown: 0x79,
  Left: 0x7b,
  Right: 0x7c,
  Down: 0x7d,
  Up: 0x7e,
  F1: 0x7a,
  F2: 0x78,
  F3: 0x63,
  F4: 0x76,
  F5: 0x60,
  F6: 0x61,
  F7: 0x62,
  F8: 0x64,
  F9: 0x65,
  F10: 0x6d,
  F11: 0x67,
  F12: 0x6f,
  F13: 0x69,
  F14: 0x6b,
  F15: 0x71,
  F16: 0x6a,
  F17: 0x40,
  F18: 0x4f,
  F19: 0x50,
  F20: 0x5a,
};

/** What a real keyboard sends with the key. System shortcuts such as Ctrl+Left are not recognised without it. */
export function keyFlags(key: NamedKey): number {
  if (['Left', 'Right', 'Up', 'Down'].includes(key))
    return CGEventFlags.SecondaryFn | CGEventFlags.NumericPad;
  return /^(F\d+|Home|End|PageUp|PageDown|Delete)$/.test(key) ? CGEventFlags.SecondaryFn : 0;
}
