import type { KeyStroke, Modifier } from '@terminator-kit/accessibility';
import { AutomationError, Progress } from '@terminator-kit/core';
import type { Connection } from './connection.ts';
import type { Drain } from './drain.ts';
import { Mask, setLocks } from './keyboard-state.ts';
import { type Binding, bindKeys, type Fingering, type Keymap, readKeymap } from './keymap.ts';
import { keysymOfCharacter, keysymOfKey, LEVEL3_SHIFT } from './keysyms.ts';
import { fakeKey } from './xtest.ts';

/** Strokes sent before waiting for the application, so that a cancelled call leaves little in its queue. */
const BATCH = 24;
/** How long a cancelled call waits for its last keys to be read, before it takes their symbols away. */
const LAST_KEYS_PATIENCE_MS = 500;

const keysymOf = (stroke: KeyStroke): number =>
  'key' in stroke ? keysymOfKey(stroke.key) : keysymOfCharacter(stroke.character);
const isCapsLock = (stroke: KeyStroke): boolean => 'key' in stroke && stroke.key === 'CapsLock';

/**
 * Types on the active layout. A symbol that it lacks is bound to a spare key for the moment; applications look
 * a key up only when they come to its event, so the binding stays until they have.
 */
export class Keyboard {
  readonly #x: Connection;
  readonly #drain: Drain;
  /** Keycodes by the keysym that they have been lent to. */
  readonly #borrowed = new Map<number, number>();
  #capsLockLifted = false;
  /** The modifiers that are down for a gesture of the pointer. */
  readonly #down: number[] = [];
  /** Empties the keys that have been lent. */
  #unbind: (() => void) | undefined;

  constructor(x: Connection, drain: Drain) {
    this.#x = x;
    this.#drain = drain;
  }

  async sendKeys(
    strokes: readonly KeyStroke[],

    progress: Progress,
  ): Promise<void> {
    progress.throwIfEnded();
    const x = this.#x;
    let keymap = readKeymap(x);
    let target = x.root;
    try {
      for (let next = 0; next < strokes.length;) {
        if (next > 0) await this.#awaitTaken(target, progress);
        target = this.#drain.focusedWindow();
        const batch = this.#prepareBatch(strokes.slice(next, next + BATCH), keymap);
        for (const stroke of batch) {
          progress.throwIfEnded();
          this.#press(stroke, keymap);
          if (isCapsLock(stroke)) keymap = { ...keymap, capsLock: !keymap.capsLock };
        }
        x.sync();
        next += batch.length;
      }
      if (this.#borrowed.size > 0) await this.#awaitTaken(target, progress);
    } catch (error) {
      const patience = { timeoutMs: LAST_KEYS_PATIENCE_MS };
      if (this.#borrowed.size > 0)
        await Progress.run(patience, (last) => this.#awaitTaken(target, last)).catch(() => undefined);
      throw error;
    } finally {
      this.restore();
    }
  }

  async holding(modifiers: readonly Modifier[], gesture: () => Promise<void>): Promise<void> {
    if (modifiers.length === 0) return gesture();
    const keymap = readKeymap(this.#x);
    this.#down.push(...modifiers.map((modifier) => modifierKeycode(modifier, keymap)));
    try {
      for (const keycode of this.#down) fakeKey(this.#x, keycode, true);
      await gesture();
    } finally {
      this.restore();
    }
  }

  /** Puts the modifiers, the layout and Caps Lock back as they were. */
  restore(): void {
    const unbind = this.#unbind;
    this.#unbind = undefined;
    this.#borrowed.clear();
    if (!this.#x.isOpen) return;
    for (const keycode of this.#down.splice(0).reverse()) fakeKey(this.#x, keycode, false);
    this.#restoreCapsLock();
    this.#x.flush();
    unbind?.();
  }

  /** A Tab or a shortcut among the keys may have moved the focus to another window. */
  async #awaitTaken(target: number, progress: Progress): Promise<void> {
    await this.#drain.window(target, progress);
    const focused = this.#drain.focusedWindow();
    if (focused !== target) await this.#drain.window(focused, progress);
  }

  /** Gives as many of the strokes as there are spare keys for, with those keys bound. */
  #prepareBatch(strokes: KeyStroke[], keymap: Keymap): KeyStroke[] {
    const { fingerings, spareKeycodes } = keymap;
    const lacking = new Map<number, KeyStroke>();
    const batch: KeyStroke[] = [];
    for (const stroke of strokes) {
      const keysym = keysymOf(stroke);
      if (!fingerings.has(keysym) && !lacking.has(keysym)) {
        if (lacking.size === spareKeycodes.length) break;
        lacking.set(keysym, stroke);
      }
      batch.push(stroke);
    }
    if (batch.length === 0) {
      throw new AutomationError(
        'UnsupportedOperation',
        'The keyboard layout lacks a character to type, and has no spare key for it',
        {
          hint: 'Use set_value, which needs no keys.',
        },
      );
    }
    if ([...lacking.keys()].some((keysym) => !this.#borrowed.has(keysym)))
      this.#borrow([...lacking.values()], keymap);
    return batch;
  }

  #borrow(strokes: KeyStroke[], keymap: Keymap): void {
    const bindings = new Map<number, Binding | undefined>(
      [...this.#borrowed.values()].map((keycode) => [keycode, undefined]),
    );
    this.#borrowed.clear();
    for (const [index, stroke] of strokes.entries()) {
      const [keycode, keysym] = [keymap.spareKeycodes[index] as number, keysymOf(stroke)];
      const capital = 'character' in stroke ? stroke.character.toUpperCase() : '';
      bindings.set(keycode, [keysym, [...capital].length === 1 ? keysymOfCharacter(capital) : keysym]);
      this.#borrowed.set(keysym, keycode);
    }
    this.#unbind = () =>
      bindKeys(this.#x, keymap, new Map([...bindings.keys()].map((keycode) => [keycode, undefined])));
    bindKeys(this.#x, keymap, bindings);
  }

  /** Every release leaves in the same write as its press, so nothing that happens to us can leave a key down. */
  #press(stroke: KeyStroke, keymap: Keymap): void {
    const keysym = keysymOf(stroke);
    const { keycode, held }: Fingering = keymap.fingerings.get(keysym) ?? {
      keycode: this.#borrowed.get(keysym) ?? 0,
      held: [],
    };
    const keycodes = [
      ...new Set([
        ...stroke.modifiers.map((modifier) => modifierKeycode(modifier, keymap)),
        ...held,
        keycode,
      ]),
    ];
    if (isCapsLock(stroke)) this.#restoreCapsLock();
    else if (keymap.capsLock && !this.#capsLockLifted) {
      setLocks(this.#x, { locked: Mask.CapsLock, latched: 0 }, false);
      this.#capsLockLifted = true;
    }
    for (const key of keycodes) fakeKey(this.#x, key, true);
    for (const key of keycodes.reverse()) fakeKey(this.#x, key, false);
    this.#x.flush();
  }

  #restoreCapsLock(): void {
    if (this.#capsLockLifted) setLocks(this.#x, { locked: Mask.CapsLock, latched: 0 }, true);
    this.#capsLockLifted = false;
  }
}

function modifierKeycode(modifier: Modifier, { fingerings }: Keymap): number {
  // On many layouts the right Alt key is AltGr.
  const fingering =
    fingerings.get(keysymOfKey(modifier)) ?? (modifier === 'RAlt' ? fingerings.get(LEVEL3_SHIFT) : undefined);
  if (fingering) return fingering.keycode;
  throw new AutomationError('UnsupportedOperation', `The keyboard layout has no ${modifier} key`);
}
