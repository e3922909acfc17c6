import {
  type Capture,
  type Direction,
  type HandInput,
  type KeyStroke,
  type Modifier,
  type MouseButton,
} from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { Connection } from './connection.ts';
import { Mask, readKeyboardState } from './keyboard-state.ts';
import { type KeyLookup, readKeyLookup, readKeymap } from './keymap.ts';
import { keyOfKeysym, keysymOfKey } from './keysyms.ts';
import { bytes, Op, pack, shorts } from './wire.ts';

const Record = { QueryVersion: 0, CreateContext: 1, EnableContext: 5 };
const Category = { FromServer: 0, EndOfData: 5 };
const [KEY_PRESS, BUTTON_PRESS, BUTTON_RELEASE] = [2, 4, 5];
const ALL_CLIENTS = 3;
const ASYNCHRONOUS = 1;
const EVENT_BYTES = 32;
const START_MS = 5000;
const COARSE_CLOCK_MS = 10;

const BUTTONS: Record<number, MouseButton> = { 1: 'left', 2: 'middle', 3: 'right' };
const WHEEL: Record<number, Direction> = { 4: 'up', 5: 'down', 6: 'left', 7: 'right' };
const MODIFIERS: [Modifier, number][] = [
  ['Ctrl', Mask.Control],
  ['Alt', Mask.Alt],
  ['Shift', Mask.Shift],
  ['Win', Mask.Super],
];

/**
 * Watches the devices through the RECORD extension. The server drops the context and the grab with their connection.
 * The connection that the input comes on must be sent nothing else: an event between its replies crashes X.Org 21.1.
 */
export async function startCapture(
  env: NodeJS.ProcessEnv,
  reserved: `F${number}`,
  progress: Progress,
): Promise<Capture> {
  const x = await Connection.open(env, progress);
  let opened: Connection | undefined;
  const close = async (): Promise<void> => [x, opened].forEach((connection) => connection?.close());
  try {
    const feed = (opened = await Connection.open(env, progress));
    // A client that has greeted XKB is told of no change of layout unless it asks.
    readKeyboardState(feed);
    const record = x.requireExtension('RECORD');
    x.call(record, Record.QueryVersion, shorts(1, 13));
    reserve(x, reserved);
    const context = x.newId();
    const deviceEvents = pack([Buffer.alloc(18), bytes(KEY_PRESS, BUTTON_RELEASE)], 24);
    x.command(record, Record.CreateContext, context, 0, 1, 1, ALL_CLIENTS, deviceEvents);
    const askedAt = performance.now();
    const nextReply = feed.askRepeatedly(record, Record.EnableContext, context);
    const first = await progress.within({ timeoutMs: START_MS, what: 'Starting to record' }, (limited) =>
      limited.poll(1, nextReply),
    );
    const ageOf = serverClock(first.readUInt32LE(16), askedAt);
    return {
      async take() {
        x.dispatchEvents();
        const events: Buffer[] = [];
        for (let reply; (reply = nextReply());) {
          if (reply[1] === Category.EndOfData)
            throw new AutomationError('PlatformError', 'The display has ended the recording');
          if (reply[1] !== Category.FromServer) continue;
          for (let at = 32; at < reply.length; at += EVENT_BYTES) events.push(reply.subarray(at));
        }
        let lookup: KeyLookup | undefined;
        return events.flatMap((event) => {
          const input = translate(event, () => (lookup ??= readKeyLookup(x)));
          return input ? { ...input, ageMs: ageOf(event.readUInt32LE(4)) } : [];
        });
      },
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

/** A key that another program has grabbed is still recorded, so a refusal does no harm. */
function reserve(x: Connection, key: `F${number}`): void {
  const keycode = readKeymap(x).fingerings.get(keysymOfKey(key))?.keycode;
  if (keycode === undefined) return;
  for (const locks of [0, Mask.CapsLock, Mask.NumLock, Mask.CapsLock | Mask.NumLock])
    x.send(Op.GrabKey, 0, x.root, shorts(locks), bytes(keycode, ASYNCHRONOUS, ASYNCHRONOUS));
}

/**
 * Gives the age of a time on the server's clock, which read `serverStart` between `askedAt` and now. A local server
 * reads the same clock as we do. Otherwise input is rather taken for earlier than for later, when it may have
 * closed its window.
 */
function serverClock(serverStart: number, askedAt: number): (serverTime: number) => number {
  const now = performance.now();
  const ifLocal = now - ((Number(process.hrtime.bigint() / 1_000_000n) - serverStart) | 0);
  const start = ifLocal >= askedAt - COARSE_CLOCK_MS && ifLocal <= now ? ifLocal : askedAt;
  // Its milliseconds wrap at 32 bits.
  return (serverTime) => Math.max(0, performance.now() - start - ((serverTime - serverStart) | 0));
}

function translate(event: Buffer, lookup: () => KeyLookup): HandInput | undefined {
  const [type, detail, state] = [event.readUInt8(0), event.readUInt8(1), event.readUInt16LE(28)];
  const at = { x: event.readInt16LE(20), y: event.readInt16LE(22) };
  const modifiers = MODIFIERS.flatMap(([name, mask]) => (state & mask ? name : []));
  if (type === KEY_PRESS) {
    const stroke = strokeOf(detail, state, modifiers, lookup());
    return stroke && { kind: 'key', stroke, at };
  }
  if (type !== BUTTON_PRESS && type !== BUTTON_RELEASE) return undefined;
  const [button, direction, down] = [BUTTONS[detail], WHEEL[detail], type === BUTTON_PRESS];
  if (button) return { kind: 'button', button, down, modifiers, at };
  return direction && down ? { kind: 'wheel', direction, at } : undefined;
}

function strokeOf(
  keycode: number,
  state: number,
  modifiers: Modifier[],
  lookup: KeyLookup,
): KeyStroke | undefined {
  const key = keyOfKeysym(lookup(keycode, state & 0xff, (state >> 13) & 3));
  if (!key || 'key' in key) return key && { ...key, modifiers };
  if (modifiers.every((held) => held === 'Shift')) return { ...key, modifiers: [] };
  // A shortcut goes by its key's cap, in whichever of the layouts is a Latin one.
  const caps = [(state >> 13) & 3, 0, 1].map((group) => lookup(keycode, state & Mask.NumLock, group));
  return { ...(keyOfKeysym(caps.find((keysym) => keysym < 0x100) ?? 0) ?? key), modifiers };
}
