import { AutomationError, Progress } from '@terminator-kit/core';
import { Bus, BusError, DAEMON, PROPERTIES } from '../../dbus/bus.ts';
import type { Incoming } from '../../dbus/message.ts';
import { socketPathOf } from '../../dbus/transport.ts';
import { FdSocket } from './fd-socket.ts';

/** One interface of one object on the session bus. */
export interface Service {
  destination: string;
  path: string;
  interface: string;
}

type Value = [signature: string, value: unknown];

const PATIENCE_MS = 15_000;

/** An `a{sv}` argument. */
export const options = (values: Record<string, Value> = {}): [string, Value][] => Object.entries(values);

/** A connection to the session bus that can be handed file descriptors. What it started ends with it. */
export class Services {
  readonly #bus: Bus;
  readonly #descriptors: number[] = [];
  readonly #listeners = new Set<(signal: Incoming) => void>();
  /** Our own name on the bus. */
  name = '';

  private constructor(address: string) {
    const socket = new FdSocket(socketPathOf(address), 'the session bus');
    this.#bus = new Bus(socket);
    const { onData } = socket;
    socket.onData = (data, descriptors) => {
      this.#descriptors.push(...descriptors);
      onData(data, descriptors);
    };
    this.#bus.onSignal = (signal) => this.#listeners.forEach((listener) => listener(signal));
  }

  static async open(env: NodeJS.ProcessEnv, progress: Progress): Promise<Services> {
    const services = new Services(env.DBUS_SESSION_BUS_ADDRESS ?? '');
    try {
      services.name = await progress.race(services.call<string>(DAEMON, 'Hello'));
      return services;
    } catch (error) {
      services.close();
      throw error;
    }
  }

  async call<T = void>(service: Service, member: string, signature?: string, ...body: unknown[]): Promise<T> {
    try {
      const reply = this.#bus.call({ ...service, member, signature, body });
      // The deadline is also what keeps the process alive meanwhile.
      const limit = { timeoutMs: PATIENCE_MS, what: `${service.interface}.${member}` };
      return (await Progress.run(limit, (waiting) => waiting.race(reply)))[0] as T;
    } catch (cause) {
      if (!(cause instanceof BusError)) throw cause;
      const message = `${service.interface}.${member} failed: ${cause.message}`;
      throw new AutomationError('PlatformError', message, { hint: 'Run `terminator doctor`.', cause });
    }
  }

  /** For a method whose reply is one descriptor, which the caller must close. */
  async callForDescriptor(
    service: Service,
    member: string,
    signature: string,
    ...body: unknown[]
  ): Promise<number> {
    await this.call(service, member, signature, ...body);
    return this.#descriptors.shift() as number;
  }

  get<T>(service: Service, property: string): Promise<T> {
    const properties = { ...service, interface: PROPERTIES };
    return this.call<T>(properties, 'Get', 'ss', service.interface, property);
  }

  has(name: string): Promise<boolean> {
    return this.call<boolean>(DAEMON, 'NameHasOwner', 's', name);
  }

  async listen(service: Service, member: string, listener: (body: unknown[]) => void): Promise<void> {
    this.#listeners.add((signal) => {
      if (signal.path === service.path && signal.member === member) listener(signal.body);
    });
    const rule = `type='signal',sender='${service.destination}',path='${service.path}',member='${member}'`;
    await this.call(DAEMON, 'AddMatch', 's', rule);
  }

  get closed(): boolean {
    return this.#bus.closed;
  }

  close(): void {
    this.#bus.close();
  }
}
