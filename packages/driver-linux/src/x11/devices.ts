import type { Connection } from './connection.ts';
import { bytes } from './wire.ts';

const [LIST_DEVICES, QUERY_DEVICE_STATE] = [2, 30];
const STATE_CLASSES = ['key', 'button'] as const;
/** The uses of a listed device that is a real one, and not the sum of several. */
const FIRST_REAL_USE = 2;

export interface Held {
  device: number;
  kind: 'key' | 'button';
  code: number;
}

/** The numbers of the bits that are set. */
export function setBits(mask: Buffer): number[] {
  return [...mask].flatMap((byte, index) =>
    byte ? [0, 1, 2, 3, 4, 5, 6, 7].filter((bit) => (byte >> bit) & 1).map((bit) => 8 * index + bit) : [],
  );
}

/** What is down on each keyboard and mouse, XTEST's own included. */
export function heldOnDevices(x: Connection): Held[] {
  const xinput = x.requireExtension('XInputExtension');
  const list = x.call(xinput, LIST_DEVICES);
  return Array.from({ length: list.readUInt8(8) }, (_, index) => list.subarray(32 + 8 * index))
    .filter((entry) => entry.readUInt8(6) >= FIRST_REAL_USE)
    .flatMap((entry) => {
      const device = entry.readUInt8(4);
      const state = x.ask(xinput, QUERY_DEVICE_STATE, bytes(device, 0, 0, 0))();
      const held: Held[] = [];
      for (
        let index = 0, at = 32;
        state && index < state.readUInt8(8);
        index++, at += state.readUInt8(at + 1)
      ) {
        const kind = STATE_CLASSES[state.readUInt8(at)];
        if (kind)
          held.push(...setBits(state.subarray(at + 4, at + 36)).map((code) => ({ device, kind, code })));
      }
      return held;
    });
}
