import type { Connection } from './connection.ts';
import { type Held, heldOnDevices, setBits } from './devices.ts';
import { Mask, readKeyboardState, readModifierKeys, setLocks, XTEST_KEYBOARD } from './keyboard-state.ts';
import { Op } from './wire.ts';
import { fakeKey, fakeOnDevice } from './xtest.ts';

/** Sets aside what a person holds, has latched or has locked with sticky keys. */
export class Neutral {
  readonly #x: Connection;
  readonly #owed = new Set<() => void>();

  constructor(x: Connection) {
    this.#x = x;
  }

  enter({ keepButtons }: { keepButtons: boolean }): () => void {
    const x = this.#x;
    const keymap = x.ask(Op.QueryKeymap, 0);
    const state = readKeyboardState(x);
    const keysDown = setBits(keymap()?.subarray(8, 40) ?? Buffer.alloc(0));
    const locks = { latched: state.latched, locked: state.locked & ~(Mask.CapsLock | Mask.NumLock) };
    const freeButtons = state.buttonIsDown && !keepButtons;
    if (keysDown.length === 0 && !freeButtons && !locks.latched && !locks.locked) return () => undefined;

    const held = heldOnDevices(x).filter(({ kind }) => kind === 'key' || freeButtons);
    const modifierKeys = readModifierKeys(x).filter(
      ({ mask }) => mask !== Mask.CapsLock && mask !== Mask.NumLock,
    );
    const isModifier = ({ kind, code }: Held): boolean =>
      kind === 'key' && modifierKeys.some(({ keycode }) => keycode === code);
    const modifiers = held.filter((key) => isModifier(key) && keysDown.includes(key.code));
    const masks = modifierKeys.filter(({ keycode }) => keysDown.includes(keycode)).map(({ mask }) => mask);
    /** Alt or Win, pressed and released with no key between, opens a menu. */
    const spoilLoneTap = (): void => {
      const control = modifierKeys.find(({ mask }) => mask === Mask.Control);
      if (!control || masks.includes(Mask.Control) || !masks.some((mask) => mask > Mask.Control)) return;
      for (const down of [true, false]) fakeKey(x, control.keycode, down);
    };

    for (const { device, kind, code } of held.filter((key) => !isModifier(key)))
      fakeOnDevice(x, device, kind, code, false);
    spoilLoneTap();
    // Released through XTEST, a modifier stays down on its own keyboard, which tells later whether it still is.
    for (const { code } of modifiers) fakeKey(x, code, false);
    // With sticky keys, those releases have latched their modifiers.
    setLocks(x, { locked: locks.locked, latched: 0xff }, false);
    x.sync();

    const restore = (): void => {
      if (!this.#owed.delete(restore) || !x.isOpen) return;
      const stillHeld = heldOnDevices(x);
      const back = modifiers.filter(
        ({ device, code }) =>
          device === XTEST_KEYBOARD ||
          stillHeld.some((key) => key.kind === 'key' && key.device === device && key.code === code),
      );
      // The server drops the press of a modifier that is already down on its device.
      for (const { device, code } of back)
        for (const down of [false, true]) fakeOnDevice(x, device, 'key', code, down);
      if (back.length > 0) spoilLoneTap();
      setLocks(x, locks, true);
      x.sync();
    };
    this.#owed.add(restore);
    return restore;
  }

  restoreAll(): void {
    for (const restore of this.#owed) restore();
  }
}
