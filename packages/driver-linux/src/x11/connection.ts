import { AutomationError, type Progress } from '@terminator-kit/core';
import { setImmediate } from 'node:timers/promises';
import type { Pointer } from '../host/libraries.ts';
import { dial } from './dial.ts';
import { bytesAt, libxcb, RequestMemory } from './libxcb.ts';
import { type Field, Op, pack, packedLength, padded, shorts, writeFields } from './wire.ts';

/** How long the server may say nothing before it counts as frozen. */
const SILENCE_MS = 5000;
const REQUEST_CHECKED = 1;
const POLLIN = 1;
/** A request up to this size is made in the same memory as the last. */
const USUAL_REQUEST_BYTES = 1024;
const REPLY_HEAD_BYTES = 32;
const EAGER_ROUNDS = 20;

/** Waits for a request's reply. Gives undefined for an X error, which mostly means that a window has gone. */
export type Reply = () => Buffer | undefined;

/**
 * A connection to an X server. libxcb only carries the bytes: unlike Xlib it never exits the process on an
 * error, and polling for replies here keeps a frozen server from blocking us for good.
 */
export class Connection {
  readonly root: number;
  readonly depth: number;
  readonly keycodes: { first: number; last: number };
  readonly #xcb = libxcb();
  readonly #memory = new RequestMemory(USUAL_REQUEST_BYTES);
  /** A `struct pollfd`. */
  readonly #watched = pack([0, shorts(POLLIN, 0)]);
  readonly #display: string;
  readonly #atoms = new Map<string, number>();
  readonly #extensions = new Map<string, number | undefined>();
  readonly #listeners = new Set<(event: Buffer) => void>();
  #handle: Pointer | undefined;
  /** The request that a frozen server has yet to answer. */
  #overdue: number | undefined;

  private constructor(handle: Pointer, display: string) {
    this.#handle = handle;
    this.#display = display;
    const start = this.#xcb.setup(handle);
    const setup = bytesAt(start, 8 + 4 * bytesAt(start, 8).readUInt16LE(6));
    const screenNumber = Math.min(Number(/:\d+\.(\d+)$/.exec(display)?.[1] ?? 0), setup.readUInt8(28) - 1);
    let screen = 40 + padded(setup.readUInt16LE(24)) + 8 * setup.readUInt8(29);
    for (let skipped = 0; skipped < screenNumber; skipped++) {
      let depths = setup.readUInt8(screen + 39);
      for (screen += 40; depths > 0; depths--) screen += 8 + 24 * setup.readUInt16LE(screen + 2);
    }
    this.root = setup.readUInt32LE(screen);
    this.depth = setup.readUInt8(screen + 38);
    this.keycodes = { first: setup.readUInt8(34), last: setup.readUInt8(35) };
  }

  static async open(env: NodeJS.ProcessEnv, progress: Progress): Promise<Connection> {
    const display = env.DISPLAY ?? '';
    const limit = { timeoutMs: SILENCE_MS, what: `Connecting to the display ${display}` };
    return new Connection(await progress.within(limit, (part) => dial(env, part)), display);
  }

  get isOpen(): boolean {
    return this.#handle !== undefined && !this.#xcb.hasError(this.#handle);
  }

  /** Queues a request that has no reply. `detail` is its second byte: an extension's minor opcode. */
  send(opcode: number, detail: number, ...fields: Field[]): void {
    this.#request(opcode, detail, fields, 'nothing');
  }

  /** Queues a request, so that many can share a round trip. The reply must be collected. */
  ask(opcode: number, detail: number, ...fields: Field[]): Reply {
    const sequence = this.#request(opcode, detail, fields, 'reply');
    return () => this.#awaitReply(sequence);
  }

  /** Makes a request that is answered again and again. The result gives the next reply, if one has come. */
  askRepeatedly(opcode: number, detail: number, ...fields: Field[]): () => Buffer | undefined {
    const sequence = this.#request(opcode, detail, fields, 'reply');
    this.flush();
    return () => {
      const answer = this.#takeReply(sequence);
      if (answer && !answer.reply) throw this.#refused(opcode, detail);
      return answer?.reply;
    };
  }

  /** Makes a request that cannot fail on a working server. */
  call(opcode: number, detail: number, ...fields: Field[]): Buffer {
    const reply = this.ask(opcode, detail, ...fields)();
    if (reply) return reply;
    throw this.#refused(opcode, detail);
  }

  /** Makes a request that has no reply, and throws if the server refuses it. */
  command(opcode: number, detail: number, ...fields: Field[]): void {
    const sequence = this.#request(opcode, detail, fields, 'error');
    this.flush();
    this.sync();
    if (this.#takeReply(sequence)?.refused) throw this.#refused(opcode, detail);
  }

  flush(): void {
    this.#xcb.flush(this.#live());
  }

  /** Returns once the server has carried out every request so far. */
  sync(): void {
    this.call(Op.GetInputFocus, 0);
  }

  newId(): number {
    return this.#xcb.generateId(this.#live());
  }

  atom(name: string): number {
    const atom =
      this.#atoms.get(name) ??
      this.call(Op.InternAtom, 0, shorts(name.length, 0), Buffer.from(name)).readUInt32LE(8);
    this.#atoms.set(name, atom);
    return atom;
  }

  /** An extension's opcode, if the server has it. */
  extension(name: string): number | undefined {
    if (!this.#extensions.has(name)) {
      const reply = this.call(Op.QueryExtension, 0, shorts(name.length, 0), Buffer.from(name));
      this.#extensions.set(name, reply.readUInt8(8) ? reply.readUInt8(9) : undefined);
    }
    return this.#extensions.get(name);
  }

  requireExtension(name: string): number {
    const opcode = this.extension(name);
    if (opcode !== undefined) return opcode;
    throw new AutomationError(
      'UnsupportedOperation',
      `The display ${this.#display} lacks the ${name} extension`,
    );
  }

  /** Listeners run inside `dispatchEvents`. Call the result to stop. */
  listen(listener: (event: Buffer) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  dispatchEvents(): void {
    this.flush();
    for (let pointer; (pointer = this.#xcb.pollForEvent(this.#live()));) {
      const event = bytesAt(pointer, 32);
      this.#xcb.free(pointer);
      // The top bit only says that another client sent it.
      event.writeUInt8(event.readUInt8(0) & 0x7f, 0);
      for (const listener of this.#listeners) listener(event);
    }
  }

  /** Waits for an event that `matches`, from now on. Gives undefined if `hopeless` comes true first. */
  async nextEvent(
    matches: (event: Buffer) => boolean,
    progress: Progress,
    hopeless?: () => boolean,
  ): Promise<Buffer | undefined> {
    let found: Buffer | undefined;
    const stop = this.listen((event) => (found ??= matches(event) ? event : undefined));
    try {
      for (let round = 0; ; round++) {
        this.dispatchEvents();
        if (found || (round % 5 === 4 && hopeless?.())) return found;
        if (round >= EAGER_ROUNDS) await progress.sleep(5);
        else {
          // Most answers come sooner than the shortest timer, and an action waits for half a dozen.
          this.#awaitInput(1);
          await progress.race(setImmediate());
        }
      }
    } finally {
      stop();
    }
  }

  close(): void {
    if (this.#handle !== undefined) this.#xcb.disconnect(this.#handle);
    this.#handle = undefined;
  }

  #live(): Pointer {
    if (this.#handle !== undefined && !this.#xcb.hasError(this.#handle)) return this.#handle;
    throw new AutomationError('PlatformError', `The connection to the display ${this.#display} has ended`);
  }

  #request(opcode: number, detail: number, fields: Field[], awaited: 'reply' | 'error' | 'nothing'): number {
    const hasReply = awaited === 'reply';
    if (hasReply && this.#overdue !== undefined) {
      if (!this.#takeReply(this.#overdue)) throw this.#frozen();
      this.#overdue = undefined;
    }
    const length = 4 + packedLength(fields);
    const memory = length <= USUAL_REQUEST_BYTES ? this.#memory : new RequestMemory(length);
    memory.bytes.writeUInt32LE(0, length - 4);
    memory.bytes.writeUInt32LE(opcode | (detail << 8), 0);
    writeFields(memory.bytes, 4, fields);
    return memory.send(this.#live(), awaited === 'nothing' ? 0 : REQUEST_CHECKED, length, hasReply);
  }

  #takeReply(sequence: number): { reply?: Buffer; refused?: boolean } | undefined {
    const [replies, errors]: [(Pointer | null)[], (Pointer | null)[]] = [[null], [null]];
    if (!this.#xcb.pollForReply(this.#live(), sequence, replies, errors)) return undefined;
    if (errors[0]) this.#xcb.free(errors[0]);
    const [pointer] = replies;
    if (!pointer) {
      this.#live();
      return { refused: Boolean(errors[0]) };
    }
    const head = bytesAt(pointer, REPLY_HEAD_BYTES);
    const more = 4 * head.readUInt32LE(4);
    const reply = more === 0 ? head : bytesAt(pointer, REPLY_HEAD_BYTES + more);
    this.#xcb.free(pointer);
    return { reply };
  }

  #awaitReply(sequence: number): Buffer | undefined {
    this.flush();
    for (let heardAt = performance.now(); ;) {
      const answer = this.#takeReply(sequence);
      if (answer) return answer.reply;
      if (performance.now() - heardAt > SILENCE_MS) {
        this.#overdue = sequence;
        throw this.#frozen();
      }
      if (this.#awaitInput(100)) heardAt = performance.now();
    }
  }

  /** Blocks until the server has sent something, and gives whether it has. */
  #awaitInput(timeoutMs: number): boolean {
    this.#watched.writeInt32LE(this.#xcb.descriptor(this.#live()));
    return this.#xcb.poll(this.#watched, 1, timeoutMs) > 0;
  }

  #refused(opcode: number, detail: number): AutomationError {
    return new AutomationError(
      'PlatformError',
      `The display ${this.#display} refused request ${opcode}.${detail}`,
    );
  }

  #frozen(): AutomationError {
    return new AutomationError('PlatformError', `The display ${this.#display} is not responding`);
  }
}
