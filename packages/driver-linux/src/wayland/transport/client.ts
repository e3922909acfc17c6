import { AutomationError } from '@terminator-kit/core';
import { resolve } from 'node:path';
import { FdSocket } from './fd-socket.ts';

const [DISPLAY, SYNC, GET_REGISTRY, BIND] = [1, 0, 1, 0];
const [ERROR, GLOBAL] = [0, 0];

export type Listener = (opcode: number, body: Buffer) => void;

interface Global {
  name: number;
  kind: string;
  version: number;
}

export function stringAt(body: Buffer, offset: number): string {
  return body.toString('utf8', offset + 4, offset + 3 + body.readUInt32LE(offset));
}

function encode(argument: number | string): Buffer {
  if (typeof argument === 'number') return Buffer.from(new Uint32Array([argument]).buffer);
  const length = Buffer.byteLength(argument) + 1;
  const padded = Buffer.alloc((length + 3) & ~3);
  padded.write(argument);
  return Buffer.concat([encode(length), padded]);
}

/** A connection to the compositor, which shows no surface. */
export class WaylandClient {
  /** Those that came with events, for a listener to take in order. */
  readonly descriptors: number[] = [];
  readonly #socket: FdSocket;
  readonly #listeners = new Map<number, Listener>();
  readonly #globals = new Map<number, Global>();
  readonly #freeIds: number[] = [];
  readonly #registry: number;
  #lastId = DISPLAY;
  #unread = Buffer.alloc(0);
  #complaint: string | undefined;

  constructor({ WAYLAND_DISPLAY = '', XDG_RUNTIME_DIR = '/' }: NodeJS.ProcessEnv) {
    this.#socket = new FdSocket(resolve(XDG_RUNTIME_DIR, WAYLAND_DISPLAY), 'the Wayland compositor');
    this.#socket.onData = (data, descriptors) => {
      this.descriptors.push(...descriptors);
      this.#dispatch(data);
    };
    this.#listeners.set(DISPLAY, (opcode, body) => {
      if (opcode === ERROR) this.#complaint = stringAt(body, 8);
      else if (this.#listeners.delete(body.readUInt32LE(0))) this.#freeIds.push(body.readUInt32LE(0));
    });
    this.#registry = this.create((opcode, body) => {
      const name = body.readUInt32LE(0);
      const version = body.readUInt32LE(body.length - 4);
      if (opcode === GLOBAL) this.#globals.set(name, { name, kind: stringAt(body, 4), version });
      else this.#globals.delete(name);
    });
    this.send(DISPLAY, GET_REGISTRY, [this.#registry]);
    this.sync();
  }

  offered(kind: string): Global[] {
    return [...this.#globals.values()].filter((global) => global.kind === kind);
  }

  /** Gives the id for a request that makes an object. */
  create(listener: Listener = () => undefined): number {
    const id = this.#freeIds.pop() ?? ++this.#lastId;
    this.#listeners.set(id, listener);
    return id;
  }

  bind(wanted: Global | string, newest: number, listener?: Listener): number {
    const global = typeof wanted === 'string' ? this.offered(wanted)[0] : wanted;
    if (!global)
      throw new AutomationError(
        'UnsupportedOperation',
        `The Wayland compositor offers no ${wanted as string}`,
      );
    const id = this.create(listener);
    this.send(this.#registry, BIND, [global.name, global.kind, Math.min(global.version, newest), id]);
    return id;
  }

  send(object: number, opcode: number, args: (number | string)[] = [], descriptors?: number[]): void {
    const body = Buffer.concat(args.map(encode));
    const head = [object, ((body.length + 8) << 16) | opcode].map(encode);
    this.#socket.write(Buffer.concat([...head, body]), descriptors);
  }

  /** Returns once the compositor has dealt with all that was sent. */
  sync(): void {
    let done = false;
    this.send(DISPLAY, SYNC, [this.create(() => (done = true))]);
    this.#socket.readUntil(() => done || this.#complaint !== undefined);
    if (this.#complaint !== undefined)
      throw new AutomationError('PlatformError', `The Wayland compositor objected: ${this.#complaint}`);
  }

  close(): void {
    this.#socket.close();
  }

  #dispatch(data: Buffer): void {
    this.#unread = Buffer.concat([this.#unread, data]);
    while (this.#unread.length >= 8 && this.#unread.length >= this.#unread.readUInt16LE(6)) {
      const event = this.#unread.subarray(0, this.#unread.readUInt16LE(6));
      this.#unread = this.#unread.subarray(event.length);
      this.#listeners.get(event.readUInt32LE(0))?.(event.readUInt16LE(4), event.subarray(8));
    }
  }
}
