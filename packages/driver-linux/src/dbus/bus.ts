import { messageOf } from '@terminator-kit/core';
import { Decoder } from './decoder.ts';
import { Encoder } from './encoder.ts';
import { handshake } from './handshake.ts';
import { type Incoming, MessageType, type Outgoing } from './message.ts';
import { SocketTransport, type Transport } from './transport.ts';

/** The bus itself, as a service. */
export const DAEMON = {
  destination: 'org.freedesktop.DBus',
  path: '/org/freedesktop/DBus',
  interface: 'org.freedesktop.DBus',
};
export const PROPERTIES = 'org.freedesktop.DBus.Properties';

/** With this many still to come, replies are let pile up. Waking us for each costs the peer a good part of its time. */
const BATCH_REPLIES = 128;
const MAX_SERIAL = 2 ** 32 - 1;

/** The peer answered, and the answer was an error; or it has gone. */
export class BusError extends Error {
  readonly errorName: string;

  constructor(errorName: string, message: string) {
    super(message);
    this.errorName = errorName;
  }

  get applicationGone(): boolean {
    return /ServiceUnknown|NameHasNoOwner|NoReply|Disconnected/.test(this.errorName);
  }
}

export interface Request extends Outgoing {
  path: string;
  interface: string;
  member: string;
}

export interface Waiter {
  resolve(body: unknown[]): void;
  reject(error: unknown): void;
}

/** One D-Bus connection, to a bus or straight to an application. It never keeps the process alive. */
export class Bus<Carrier extends Transport = Transport> {
  readonly transport: Carrier;
  onSignal: (signal: Incoming) => void = () => undefined;
  readonly #encoder = new Encoder();
  readonly #decoder = new Decoder();
  readonly #waiters = new Map<number, Waiter>();
  #serial = 0;
  /** Until the peer has let us in. `heard` is the start of its next line. */
  #greeting: { lines: ReturnType<typeof handshake>; heard: string } | undefined;
  #flushIsDue = false;
  #ending: BusError | undefined;

  constructor(transport: Carrier) {
    this.transport = transport;
    transport.onData = (data) => this.#read(data);
    transport.onClose = (cause) => this.close(cause);
    this.#greeting = { lines: handshake(transport.carriesDescriptors), heard: '' };
    this.#greet('\r\n');
  }

  static at(address: string): Bus<SocketTransport> {
    return new Bus(new SocketTransport(address));
  }

  get closed(): boolean {
    return this.#ending !== undefined;
  }

  /** The waiter always hears once, and never before this returns. */
  send(request: Request, waiter: Waiter): void {
    try {
      if (this.#ending) throw this.#ending;
      this.#waiters.set(this.#post(request), waiter);
    } catch (error) {
      queueMicrotask(() => waiter.reject(error));
    }
  }

  call(request: Request): Promise<unknown[]> {
    return new Promise((resolve, reject) => this.send(request, { resolve, reject }));
  }

  close(cause?: unknown): void {
    if (this.#ending) return;
    const reason = cause === undefined ? 'The connection has closed' : messageOf(cause);
    this.#ending = new BusError('org.freedesktop.DBus.Error.Disconnected', reason);
    this.transport.close();
    const waiters = [...this.#waiters.values()];
    this.#waiters.clear();
    for (const waiter of waiters) waiter.reject(this.#ending);
  }

  /** Gives the message's serial. All that is posted in one turn of the event loop leaves together. */
  #post(message: Outgoing): number {
    this.#serial = (this.#serial % MAX_SERIAL) + 1;
    this.#encoder.add(message, this.#serial);
    if (!this.#flushIsDue) process.nextTick(() => this.#flush());
    this.#flushIsDue = true;
    return this.#serial;
  }

  #flush(): void {
    this.#flushIsDue = false;
    if (!this.#greeting) this.#write(this.#encoder.take());
  }

  #write(data: Buffer): void {
    try {
      if (data.length > 0 && !this.#ending) this.transport.write(data);
    } catch (cause) {
      this.close(cause);
    }
  }

  #read(data: Buffer): void {
    let messages: Incoming[];
    try {
      if (this.#greeting) return this.#greet(data.toString('latin1'));
      messages = this.#decoder.read(data);
    } catch (cause) {
      return this.close(cause);
    }
    for (const message of messages) this.#receive(message);
    if (messages.length > 0 && this.#waiters.size >= BATCH_REPLIES) this.transport.rest?.();
  }

  /** The peer answers each of our lines with one, and says no more until it has had a message. */
  #greet(text: string): void {
    const greeting = this.#greeting;
    if (!greeting || !(greeting.heard += text).endsWith('\r\n')) return;
    const { done, value: line = 'BEGIN' } = greeting.lines.next(greeting.heard.trim());
    greeting.heard = '';
    this.#write(Buffer.from(`${line}\r\n`));
    if (!done) return;
    this.#greeting = undefined;
    this.#flush();
  }

  #receive(message: Incoming): void {
    const { type, replySerial, errorName, body } = message;
    if (type === MessageType.signal) return this.onSignal(message);
    // Applications ping their clients, and would wait on one that kept silent.
    if (type === MessageType.call)
      return void this.#post({ replySerial: message.serial, destination: message.sender });
    const waiter = this.#waiters.get(replySerial);
    this.#waiters.delete(replySerial);
    if (type === MessageType.reply) waiter?.resolve(body);
    else waiter?.reject(new BusError(errorName, String(body[0] ?? errorName)));
  }
}
