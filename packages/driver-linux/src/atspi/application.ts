import { exited, type Owner } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { Bus, BusError, PROPERTIES, type Request } from '../dbus/bus.ts';
import type { SocketTransport } from '../dbus/transport.ts';
import { keepOpen } from './kept-open.ts';
import { Pipeline } from './pipeline.ts';
import { type InterfaceName, qualified, ROOT_PATH } from './protocol.ts';
import type { Identity, Quirks } from './toolkit.ts';

export type Toolkit = Quirks<Caller>;
type Identify = (identity?: Identity) => Toolkit;

/** More than the dialogs that can be open over one another, with the actions taken in them. */
const MAX_KEPT_APART = 64;

/** One application on the accessibility bus, and the connections to it. */
export class Application {
  readonly busName: string;
  readonly owner: Owner;
  /** Who holds the connection. For a sandboxed application that is a proxy, and `owner` is corrected later. */
  readonly busPid: number;
  readonly busProcess: string;
  toolkit: Toolkit;
  /** It is on a Wayland desktop, where a popup may be open and in no list of windows. */
  hasUnlistedPopups = false;
  readonly #identify: Identify;
  readonly #sharedBus: Bus;
  readonly pipeline: Pipeline;
  #privateAddress: string | undefined;
  readonly #apart: Bus<SocketTransport>[] = [];
  #introduced = false;

  constructor(bus: Bus, busName: string, owner: Owner, identify: Identify) {
    this.#identify = identify;
    this.toolkit = identify();
    this.#sharedBus = bus;
    this.pipeline = new Pipeline(bus);
    this.busName = busName;
    this.owner = owner;
    this.busPid = owner.pid;
    this.busProcess = owner.processName;
  }

  get silenceMs(): number {
    return this.pipeline.silenceMs;
  }

  /** Runs one operation's calls. When `progress` ends, those not yet sent are dropped. */
  async use<T>(progress: Progress, work: (caller: Caller) => Promise<T>): Promise<T> {
    const caller = new Caller(this, progress.signal);
    try {
      if (!this.#introduced) await progress.race(this.#introduce(caller));
      return await progress.race(work(caller));
    } catch (cause) {
      if (!(cause instanceof BusError)) throw cause;
      if (cause.applicationGone && this.#sharedBus.closed)
        throw new AutomationError('PlatformError', 'The accessibility bus has ended', {
          hint: 'The next call joins its successor. Applications that do not join it need a restart.',
          cause,
        });
      if (cause.applicationGone) throw exited(this.owner, cause);
      const message = `The element is no longer in ${this.owner.processName}`;
      throw new AutomationError('ElementDetached', message, { cause });
    }
  }

  /**
   * GTK 3 runs an action inside the handler of the connection that asked. If the action opens a modal dialog,
   * that connection is deaf until the dialog closes, so each action gets a connection of its own.
   * It is left open and silent: were it closed under the dialog, the next key would deadlock the application.
   */
  async callApart(request: Request, signal: AbortSignal): Promise<unknown[]> {
    if (!this.#privateAddress) {
      signal.throwIfAborted();
      // Qt answers only once the dialog has closed, and shows by answering a later call that it has acted.
      const later = { ...request, path: ROOT_PATH, interface: qualified.Accessible, member: 'GetRole' };
      return Promise.race([
        this.#sharedBus.call(request),
        this.pipeline.call<unknown[]>({ ...later, signature: '', body: [] }, signal, 'all'),
      ]);
    }
    signal.throwIfAborted();
    const bus = Bus.at(this.#privateAddress);
    if (this.#apart.push(bus) > MAX_KEPT_APART) this.#apart.shift()?.close();
    const close = (): void => bus.close();
    signal.addEventListener('abort', close);
    try {
      return await bus.call(request);
    } finally {
      signal.removeEventListener('abort', close);
    }
  }

  /** For when we leave while a dialog is open, which one of the actions may have opened. */
  leaveActionsOpen(): void {
    const open = this.#apart.splice(0).filter(({ closed }) => !closed);
    keepOpen(open.map(({ transport }) => transport.socket));
    for (const bus of open) bus.close();
  }

  close(): void {
    for (const bus of this.#apart.splice(0)) bus.close();
    if (this.#privateAddress) this.pipeline.bus.close();
  }

  async #introduce(caller: Caller): Promise<void> {
    const [toolkitName = '', version = '', applicationName = ''] = await Promise.all([
      optional(caller.get<string>(ROOT_PATH, 'Application', 'ToolkitName')),
      optional(caller.get<string>(ROOT_PATH, 'Application', 'Version')),
      optional(caller.get<string>(ROOT_PATH, 'Accessible', 'Name')),
    ]);
    this.toolkit = this.#identify({ toolkitName, version, applicationName });
    if (applicationName) this.owner.applicationName = applicationName;
    if (this.toolkit.privateSocket) await this.#connectPrivately(caller);
    this.#introduced = true;
  }

  async #connectPrivately(caller: Caller): Promise<void> {
    const address = await optional(caller.call<string>(ROOT_PATH, 'Application', 'GetApplicationBusAddress'));
    if (!address?.startsWith('unix:')) return;
    const bus = Bus.at(address);
    // A sandboxed application names a socket that only it can reach.
    const reachable = await bus
      .call({ path: ROOT_PATH, interface: qualified.Accessible, member: 'GetRole' })
      .then(
        () => true,
        () => false,
      );
    if (!reachable || this.#privateAddress) return bus.close();
    this.pipeline.bus = bus;
    this.#privateAddress = address;
  }
}

/** An operation's typed calls to one application. Each gives the reply's first value. */
export class Caller {
  readonly application: Application;
  readonly #signal: AbortSignal;

  constructor(application: Application, signal: AbortSignal) {
    this.application = application;
    this.#signal = signal;
  }

  call<T>(path: string, name: InterfaceName, member: string, signature = '', ...body: unknown[]): Promise<T> {
    return this.#send(this.#request(path, qualified[name], member, signature, body), 'first');
  }

  callForAll<T extends unknown[]>(
    path: string,
    name: InterfaceName,
    member: string,
    signature: string,
    ...body: unknown[]
  ): Promise<T> {
    return this.#send(this.#request(path, qualified[name], member, signature, body), 'all');
  }

  get<T>(path: string, name: InterfaceName, property: string): Promise<T> {
    return this.#send(this.#request(path, PROPERTIES, 'Get', 'ss', [qualified[name], property]), 'first');
  }

  /** One by one, unless the toolkit is known to bear `GetAll`: it crashes Qt 5. Undefined for each that is not there. */
  async getEach<T>(
    path: string,
    name: InterfaceName,
    properties: readonly string[],
  ): Promise<(T | undefined)[]> {
    if (!this.application.toolkit.bearsGetAll)
      return Promise.all(properties.map((property) => optional(this.get<T>(path, name, property))));
    const request = this.#request(path, PROPERTIES, 'GetAll', 's', [qualified[name]]);
    const all = await optional(this.#send<Record<string, T>>(request, 'first'));
    return properties.map((property) => all?.[property]);
  }

  setNumber(path: string, name: InterfaceName, property: string, value: number): Promise<void> {
    const body = [qualified[name], property, ['d', value]];
    return this.#send(this.#request(path, PROPERTIES, 'Set', 'ssv', body), 'first');
  }

  async doAction(path: string, index: number): Promise<boolean> {
    const request = this.#request(path, qualified.Action, 'DoAction', 'i', [index]);
    return (await this.application.callApart(request, this.#signal))[0] === true;
  }

  #send<T>(request: Request, wanted: 'first' | 'all'): Promise<T> {
    return this.application.pipeline.call(request, this.#signal, wanted);
  }

  #request(path: string, name: string, member: string, signature: string, body: unknown[]): Request {
    return { destination: this.application.busName, path, interface: name, member, signature, body };
  }
}

/** For a call that an element may not support, or may not outlive. An application's exit still throws. */
export function optional<T>(call: Promise<T>): Promise<T | undefined> {
  return call.catch((error: unknown) => {
    if (error instanceof BusError && !error.applicationGone) return undefined;
    throw error;
  });
}
