import type { Connection } from './connection.ts';
import {
  CORE_KEYBOARD,
  Mask,
  readKeyboardState,
  readModifierKeys,
  Xkb,
  XTEST_KEYBOARD,
} from './keyboard-state.ts';
import { LEVEL3_SHIFT } from './keysyms.ts';
import { bytes, pack, shorts } from './wire.ts';

const [TYPES, SYMBOLS] = [1, 2];
const TWO_LEVEL_TYPE = 1;

/** A key, and the keys to hold so that it gives the wanted symbol. */
export interface Fingering {
  keycode: number;
  held: number[];
}

export interface Keymap {
  fingerings: Map<number, Fingering>;
  /** Keys that the layout leaves without any symbol. */
  spareKeycodes: number[];
  capsLock: boolean;
  /** Each key's symbols as the server sent them, to send back. */
  records: Map<number, Buffer>;
}

/** The symbol that a key gives under a mask of modifiers. */
type KeySymbols = (modifiers: number) => number;

/** Reads the active layout afresh: the user may switch it at any time. */
export function readKeymap(x: Connection): Keymap {
  const xkb = x.requireExtension('XKEYBOARD');
  const { group, locked } = readKeyboardState(x);
  const request = (device: number): Buffer => pack([shorts(device, TYPES | SYMBOLS)], 24);
  const map =
    x.ask(xkb, Xkb.GetMap, request(XTEST_KEYBOARD))() ?? x.call(xkb, Xkb.GetMap, request(CORE_KEYBOARD));
  const { keys, records } = parseKeys(map, group);

  const modifierKeys = readModifierKeys(x);
  const shift = modifierKeys.filter(({ mask }) => mask === Mask.Shift).slice(0, 1);
  const altGr = modifierKeys.filter(({ keycode }) => keys.get(keycode)?.(0) === LEVEL3_SHIFT).slice(0, 1);

  const fingerings = new Map<number, Fingering>();
  for (const held of [[], shift, altGr, [...shift, ...altGr]]) {
    const mask = held.reduce((all, key) => all | key.mask, locked & ~Mask.CapsLock);
    for (const [keycode, symbolUnder] of keys) {
      const keysym = symbolUnder(mask);
      const known = fingerings.get(keysym);
      // Multimedia keyboards have unshifted keys for ( ) and others, which many applications do not know.
      if (keysym && (!known || (isExotic(known.keycode) && !isExotic(keycode)))) {
        fingerings.set(keysym, { keycode, held: held.map((key) => key.keycode) });
      }
    }
  }
  // Highest first, where the keys that lie between them are the same on every layout.
  const spare = [...records.keys()]
    .filter((keycode) => !keys.has(keycode) && !modifierKeys.some((key) => key.keycode === keycode))
    .reverse();
  const spareKeycodes = spare.some(isExotic) ? spare.filter(isExotic) : spare.slice(0, 1);
  return { fingerings, spareKeycodes, capsLock: (locked & Mask.CapsLock) !== 0, records };
}

/** The symbol that a key gives under a mask of modifiers, in one of the layouts. */
export type KeyLookup = (keycode: number, modifiers: number, group: number) => number;

/** For the keyboard that was used last. */
export function readKeyLookup(x: Connection): KeyLookup {
  // The server answers nothing else of this extension before it has been greeted.
  readKeyboardState(x);
  const request = pack([shorts(CORE_KEYBOARD, TYPES | SYMBOLS)], 24);
  const map = x.call(x.requireExtension('XKEYBOARD'), Xkb.GetMap, request);
  const groups: Map<number, KeySymbols>[] = [];
  return (keycode, modifiers, group) =>
    (groups[group] ??= parseKeys(map, group).keys).get(keycode)?.(modifiers) ?? 0;
}

const isExotic = (keycode: number): boolean => keycode > 135;

function parseKeys(
  map: Buffer,
  activeGroup: number,
): { keys: Map<number, KeySymbols>; records: Map<number, Buffer> } {
  let offset = 40;
  const levelsByType = Array.from({ length: map.readUInt8(15) }, () => {
    const [relevant, count, preserves] = [
      map.readUInt8(offset),
      map.readUInt8(offset + 5),
      map.readUInt8(offset + 6),
    ];
    const entries = Array.from({ length: count }, (_, index) => map.subarray(offset + 8 + 8 * index));
    offset += 8 + count * (preserves ? 12 : 8);
    return (modifiers: number) =>
      entries.find((entry) => entry[0] && entry[1] === (modifiers & relevant))?.[2] ?? 0;
  });
  const keys = new Map<number, KeySymbols>();
  const records = new Map<number, Buffer>();
  for (let index = 0; index < map.readUInt8(20); index++) {
    const key = map.subarray(offset, offset + 8 + 4 * map.readUInt16LE(offset + 6));
    offset += key.length;
    const keycode = map.readUInt8(17) + index;
    records.set(keycode, key);
    if (key.subarray(8).every((byte) => byte === 0)) continue;
    const group = activeGroup % (key.readUInt8(4) & 0x0f);
    const levelOf = levelsByType[key.readUInt8(group)];
    keys.set(keycode, (modifiers) =>
      key.readUInt32LE(8 + 4 * (group * key.readUInt8(5) + (levelOf?.(modifiers) ?? 0))),
    );
  }
  return { keys, records };
}

/** A key's symbols without and with Shift. */
export type Binding = [plain: number, shifted: number];

/**
 * Binds spare keys, or empties them again. One request spans them all, since every client reloads the layout
 * after each: openbox takes 40 ms over it.
 */
export function bindKeys(
  x: Connection,
  { records }: Keymap,
  bindings: Map<number, Binding | undefined>,
): void {
  const [first, last] = [Math.min(...bindings.keys()), Math.max(...bindings.keys())];
  const keys = [...records]
    .filter(([keycode]) => keycode >= first && keycode <= last)
    .map(([keycode, record]) => {
      const binding = bindings.get(keycode);
      return binding ? pack([bytes(TWO_LEVEL_TYPE, 0, 0, 0, 1, 2), shorts(2), ...binding]) : record;
    });
  const symbolCount = keys.reduce((sum, key) => sum + key.readUInt16LE(6), 0);
  const range = bytes(x.keycodes.first, x.keycodes.last, 0, 0, first, keys.length);
  const header = pack([shorts(CORE_KEYBOARD, SYMBOLS, 0), range, shorts(symbolCount)], 32);
  x.command(x.requireExtension('XKEYBOARD'), Xkb.SetMap, header, ...keys);
}
