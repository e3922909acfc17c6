import { AutomationError } from '@terminator-kit/core';
import dbus, { type DBusConnection, type Message } from 'dbus-native';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';

const METHOD_RETURN = 2;
const ERROR = 3;
const SIGNAL = 4;

/** The application answered, and the answer was an error. */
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

export interface Request {
  destination?: string;
  path: string;
  interface: string;
  member: string;
  signature?: string;
  body?: unknown[];
}

export interface Waiter {
  resolve(body: unknown[]): void;
  reject(error: unknown): void;
}

/** One D-Bus connection, to a bus or straight to an application. It never keeps the process alive. */
export class Bus {
  readonly #connection: DBusConnection;
  readonly #waiters = new Map<number, Waiter>();
  #serial = 0;
  #closed = false;
  onSignal: (signal: Message) => void = () => undefined;

  /** `stream` is a connection to that address, where Node's own will not do. */
  constructor(address: string, stream?: Duplex) {
    try {
      this.#connection = dbus.createConnection({ busAddress: address, stream, authMethods: ['EXTERNAL'] });
    } catch (cause) {
      throw new AutomationError('PlatformError', `Cannot connect to the accessibility bus at ${address}`, {
        cause,
      });
    }
    this.#connection.setValueShapes({ plainValues: true, returnBigInt: false });
    this.socket.unref();
    this.#connection.on('message', (message: Message) => this.#receive(message));
    for (const ending of ['error', 'end', 'close']) this.#connection.on(ending, () => this.close());
  }

  get socket(): Socket {
    return this.#connection.stream as Socket;
  }

  get closed(): boolean {
    return this.#closed;
  }

  send(request: Request, waiter: Waiter): void {
    if (this.#closed) return queueMicrotask(() => waiter.reject(disconnected()));
    const serial = ++this.#serial;
    this.#connection.message({ ...request, serial });
    this.#waiters.set(serial, waiter);
  }

  call(request: Request): Promise<unknown[]> {
    return new Promise((resolve, reject) => this.send(request, { resolve, reject }));
  }

  close(): void {
    this.#closed = true;
    this.#connection.stream.destroy();
    const waiters = [...this.#waiters.values()];
    this.#waiters.clear();
    for (const waiter of waiters) waiter.reject(disconnected());
  }

  #receive(message: Message): void {
    if (message.type === SIGNAL) return this.onSignal(message);
    if (message.type !== METHOD_RETURN && message.type !== ERROR) return this.#answer(message);
    const serial = message.replySerial ?? 0;
    const waiter = this.#waiters.get(serial);
    this.#waiters.delete(serial);
    if (message.type === METHOD_RETURN) waiter?.resolve(message.body ?? []);
    else
      waiter?.reject(new BusError(message.errorName ?? '', String(message.body?.[0] ?? message.errorName)));
  }

  /** Applications ping their clients, and would wait on one that kept silent. */
  #answer({ serial, sender }: Message): void {
    this.#connection.message({
      type: METHOD_RETURN,
      serial: ++this.#serial,
      replySerial: serial,
      destination: sender,
    });
  }
}

function disconnected(): BusError {
  return new BusError('org.freedesktop.DBus.Error.Disconnected', 'The connection has closed');
}
