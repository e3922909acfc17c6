import type { Point } from '@terminator-kit/accessibility';
import type { Connection } from './connection.ts';
import { bytes, Op, shorts } from './wire.ts';

const FAKE_INPUT = 2;
const [KEY_PRESS, KEY_RELEASE, BUTTON_PRESS, BUTTON_RELEASE, MOTION] = [2, 3, 4, 5, 6];

function fakeInput(
  x: Connection,
  type: number,
  detail: number,
  at: Point = { x: 0, y: 0 },
  device = 0,
): void {
  x.send(
    x.requireExtension('XTEST'),
    FAKE_INPUT,
    bytes(type, detail, 0, 0),
    0,
    x.root,
    0,
    0,
    shorts(at.x, at.y),
    0,
    bytes(0, 0, 0, device),
  );
}

export const fakeKey = (x: Connection, keycode: number, down: boolean): void =>
  fakeInput(x, down ? KEY_PRESS : KEY_RELEASE, keycode);

export const fakeButton = (x: Connection, button: number, down: boolean): void =>
  fakeInput(x, down ? BUTTON_PRESS : BUTTON_RELEASE, button);

export const fakeMotion = (x: Connection, to: Point): void =>
  fakeInput(x, MOTION, 0, { x: Math.round(to.x), y: Math.round(to.y) });

/** Presses or releases a key or button of one of the person's own devices. */
export function fakeOnDevice(
  x: Connection,
  device: number,
  kind: 'key' | 'button',
  code: number,
  down: boolean,
): void {
  const name = Buffer.from('XInputExtension');
  const firstEvent = x.call(Op.QueryExtension, 0, shorts(name.length, 0), name).readUInt8(10);
  // XInput numbers its events in the core's order, with the key press second.
  const type = (kind === 'key' ? KEY_PRESS : BUTTON_PRESS) + (down ? 0 : 1);
  fakeInput(x, firstEvent + 1 + type - KEY_PRESS, code, undefined, device);
}
