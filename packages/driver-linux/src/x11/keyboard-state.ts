import type { Connection } from './connection.ts';
import { bytes, Op, shorts } from './wire.ts';

export const Xkb = { UseExtension: 0, GetState: 4, LatchLockState: 5, GetMap: 8, SetMap: 9 };
export const CORE_KEYBOARD = 0x100;
/** X.Org always gives its XTEST keyboard this id. Its layout can differ from the real keyboard's. */
export const XTEST_KEYBOARD = 5;
export const Mask = { Shift: 1, CapsLock: 2, Control: 4, Alt: 8, NumLock: 16, Super: 64 };

/** Masks of modifiers that are on with no key down: until further notice, or for the next key. */
interface Locks {
  locked: number;
  latched: number;
}

export function readKeyboardState(x: Connection): Locks & { group: number; buttonIsDown: boolean } {
  const xkb = x.requireExtension('XKEYBOARD');
  const enabled = x.ask(xkb, Xkb.UseExtension, shorts(1, 0));
  const state = x.call(xkb, Xkb.GetState, CORE_KEYBOARD);
  enabled();
  return {
    latched: state.readUInt8(10),
    locked: state.readUInt8(11),
    group: state.readUInt8(12),
    buttonIsDown: state.readUInt16LE(24) !== 0,
  };
}

export function setLocks(x: Connection, { locked, latched }: Locks, on: boolean): void {
  x.send(
    x.requireExtension('XKEYBOARD'),
    Xkb.LatchLockState,
    shorts(CORE_KEYBOARD),
    bytes(locked, on ? locked : 0, 0, 0),
    bytes(latched, on ? latched : 0, 0, 0),
    shorts(0),
  );
}

export function readModifierKeys(x: Connection): { keycode: number; mask: number }[] {
  const modifiers = x.call(Op.GetModifierMapping, 0);
  return [...modifiers.subarray(32)]
    .map((keycode, index) => ({ keycode, mask: 1 << Math.floor(index / modifiers.readUInt8(1)) }))
    .filter(({ keycode }) => keycode !== 0);
}
