import koffi from 'koffi';
import { closeSync, readSync } from 'node:fs';
import { loadLibrary } from '../host/libraries.ts';
import type { WaylandClient } from './transport/client.ts';

export const XKBCOMMON = 'libxkbcommon.so.0';

const [CAPABILITIES, GET_KEYBOARD, KEYMAP] = [0, 1, 0];
const [POINTER, KEYBOARD] = [1, 2];
const EVDEV_OFFSET = 8;
/** Plain and with Shift. Compositors disagree on how to reach the others. */
const LEVELS = 2;

/** How a character is typed. A compositor drops without a word any symbol that the active layout lacks. */
export interface LayoutKey {
  keysym: number;
  /** The key's evdev code, in the first layout that has it. */
  code: number;
  shifted: boolean;
  /** No client is told which layout is active, so only these are sure to arrive. */
  inEveryLayout: boolean;
}

/** The user's keyboard and pointer, as any client sees them. */
export class Seat {
  readonly id: number;
  readonly #client: WaylandClient;
  #capabilities = 0;
  #keymap = '';
  #keys: Map<string, LayoutKey> | undefined;
  #watching = false;

  constructor(client: WaylandClient) {
    this.#client = client;
    this.id = client.bind('wl_seat', 1, (opcode, body) => {
      if (opcode === CAPABILITIES) this.#capabilities = body.readUInt32LE(0);
      this.#watching &&= Boolean(this.#capabilities & KEYBOARD);
    });
  }

  /** A machine with no screen has neither device, until one is made for us. */
  get isEquipped(): boolean {
    this.#client.sync();
    return (this.#capabilities & (POINTER | KEYBOARD)) === (POINTER | KEYBOARD);
  }

  keys(): Map<string, LayoutKey> {
    const client = this.#client;
    client.sync();
    if (!this.#watching && this.#capabilities & KEYBOARD) {
      this.#watching = true;
      const keyboard = client.create(
        (opcode, body) => opcode === KEYMAP && this.#readKeymap(body.readUInt32LE(4)),
      );
      client.send(this.id, GET_KEYBOARD, [keyboard]);
      client.sync();
    }
    return (this.#keys ??= keysOf(this.#keymap));
  }

  #readKeymap(size: number): void {
    const descriptor = this.#client.descriptors.shift() as number;
    const text = Buffer.alloc(size);
    readSync(descriptor, text, 0, size, 0);
    closeSync(descriptor);
    this.#keymap = text.toString().replace(/\0+$/, '');
    this.#keys = undefined;
  }
}

/** By character, from the text of an XKB keymap. */
export function keysOf(text: string): Map<string, LayoutKey> {
  const xkb = loadLibrary(XKBCOMMON, 'Typing under Wayland');
  const symbolsAt = xkb.func(
    'int xkb_keymap_key_get_syms_by_level(void *, uint32_t, uint32_t, uint32_t, _Out_ void **)',
  );
  const codePointOf = xkb.func('uint32_t xkb_keysym_to_utf32(uint32_t)');
  const context: unknown = xkb.func('void *xkb_context_new(int)')(0);
  const keymap: unknown =
    text && xkb.func('void *xkb_keymap_new_from_string(void *, const char *, int, int)')(context, text, 1, 0);
  const count = keymap ? (xkb.func('uint32_t xkb_keymap_num_layouts(void *)')(keymap) as number) : 0;
  const layouts = Array.from({ length: count }, (_, layout) => {
    const keys = new Map<string, Omit<LayoutKey, 'inEveryLayout'>>();
    const met = new Set<number>();
    for (let keycode = EVDEV_OFFSET; keycode < 256; keycode++) {
      for (let level = 0; level < 2 * LEVELS; level++) {
        const symbols = [null];
        if (symbolsAt(keymap, keycode, layout, level, symbols) !== 1) continue;
        const keysym = koffi.decode(symbols[0], 'uint32_t') as number;
        const character = String.fromCodePoint(codePointOf(keysym) as number);
        // The compositor takes the first key that has the symbol. A keypad's depends on Num Lock.
        const usable = level < LEVELS && !met.has(keysym) && keysym >> 8 !== 0xff && character >= ' ';
        met.add(keysym);
        if (usable && !keys.has(character))
          keys.set(character, { keysym, code: keycode - EVDEV_OFFSET, shifted: level > 0 });
      }
    }
    return keys;
  });
  if (keymap) xkb.func('void xkb_keymap_unref(void *)')(keymap);
  xkb.func('void xkb_context_unref(void *)')(context);
  const everyKey = layouts.toReversed().flatMap((keys) => [...keys]);
  return new Map(
    everyKey.map(([character, key]) => [
      character,
      { ...key, inEveryLayout: layouts.every((keys) => keys.get(character)?.keysym === key.keysym) },
    ]),
  );
}
