import { AutomationError, type Progress } from '@terminator-kit/core';
import { Bus, BusError, DAEMON } from '../dbus/bus.ts';
import { ownerOf } from '../host/processes.ts';
import { identifyToolkit } from '../toolkits/table.ts';
import { Application } from './application.ts';
import { LIST_APPLICATIONS, type ObjectReference, REGISTRY, ROOT_PATH } from './protocol.ts';

/** Bounds changes are left out: GTK 3 sends dozens for each key. */
const EVENTS = [
  'Object:StateChanged',
  'Object:ChildrenChanged',
  'Object:PropertyChange',
  'Object:TextChanged',
  'Window:',
];

type FindBus = (progress: Progress) => Promise<string>;

/** The accessibility bus, and the applications that have joined it. A bus that has ended is replaced by its successor. */
export class Registry {
  /** Told when a window opens, closes, or gains or loses the focus; with no application, when one comes or goes. */
  onWindowChange: (application: Application | undefined) => void = () => undefined;
  readonly #findBus: FindBus;
  readonly #applications = new Map<string, Application>();
  readonly #listeners = new Set<(pid: number) => void>();
  #bus: Bus;
  #closed = false;

  private constructor(bus: Bus, findBus: FindBus) {
    this.#bus = this.#listenTo(bus);
    this.#findBus = findBus;
  }

  static async connect(address: string, findBus: FindBus, progress: Progress): Promise<Registry> {
    return new Registry(await joinBus(address, progress), findBus);
  }

  async refresh(progress: Progress): Promise<Application[]> {
    const bus = this.#bus;
    const roots = await progress
      .race(listRoots(bus))
      .catch(async (error: unknown) => {
        if (!bus.closed || this.#closed) throw error;
        await this.#reconnect(progress);
        return progress.race(listRoots(this.#bus));
      })
      .catch((error: unknown) => {
        throw unreachable(error);
      });
    const names = new Set(roots.map(([name]) => name));
    await progress.race(Promise.all([...names].map((name) => this.#admit(name))));
    for (const [name, application] of this.#applications) {
      if (names.has(name)) continue;
      application.close();
      this.#applications.delete(name);
    }
    return [...this.#applications.values()];
  }

  /** A process may join the bus more than once, with a toolkit each time. */
  byPid(pid: number): Application[] {
    return [...this.#applications.values()].filter(
      ({ owner, busPid }) => pid === owner.pid || pid === busPid,
    );
  }

  onChange(listener: (pid: number) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  close(): void {
    this.#closed = true;
    this.#forgetApplications();
    this.#bus.close();
  }

  async #reconnect(progress: Progress): Promise<void> {
    const bus = await joinBus(await this.#findBus(progress), progress);
    // Another call may have got there first.
    if (this.#closed || !this.#bus.closed) return bus.close();
    // The new bus gives out the same names again.
    this.#forgetApplications();
    this.#bus = this.#listenTo(bus);
  }

  #forgetApplications(): void {
    for (const application of this.#applications.values()) application.close();
    this.#applications.clear();
  }

  #listenTo(bus: Bus): Bus {
    bus.onSignal = ({ sender, interface: group, path, body }) => {
      const application = this.#applications.get(sender);
      if (path === ROOT_PATH || group.endsWith('.Window') || body[0] === 'active')
        this.onWindowChange(application);
      if (application) for (const listener of this.#listeners) listener(application.owner.pid);
    };
    return bus;
  }

  async #admit(busName: string): Promise<void> {
    if (this.#applications.has(busName)) return;
    // The registry may still list an application that has just left.
    const pid = await askBus(this.#bus, 'GetConnectionUnixProcessID', busName).catch(() => undefined);
    if (typeof pid !== 'number' || this.#applications.has(busName)) return;
    this.#applications.set(busName, new Application(this.#bus, busName, ownerOf(pid), identifyToolkit));
  }
}

async function joinBus(address: string, progress: Progress): Promise<Bus> {
  const bus = Bus.at(address);
  try {
    await progress.race(subscribe(bus));
    return bus;
  } catch (error) {
    bus.close();
    throw unreachable(error);
  }
}

/** GTK 3 and Qt announce nothing until someone has registered an interest. */
async function subscribe(bus: Bus): Promise<void> {
  await askBus(bus, 'Hello');
  await Promise.all(
    EVENTS.flatMap((event) => {
      const [group, member] = event.split(':');
      const rule = `type='signal',interface='org.a11y.atspi.Event.${group}'${member ? `,member='${member}'` : ''}`;
      return [
        askBus(bus, 'AddMatch', rule),
        bus.call({
          destination: REGISTRY,
          path: '/org/a11y/atspi/registry',
          interface: REGISTRY,
          member: 'RegisterEvent',
          signature: 's',
          body: [event],
        }),
      ];
    }),
  );
}

async function listRoots(bus: Bus): Promise<ObjectReference[]> {
  return (await bus.call(LIST_APPLICATIONS))[0] as ObjectReference[];
}

async function askBus(bus: Bus, member: string, ...body: string[]): Promise<unknown> {
  return (await bus.call({ ...DAEMON, member, signature: 's'.repeat(body.length), body }))[0];
}

function unreachable(cause: unknown): unknown {
  if (!(cause instanceof BusError)) return cause;
  return new AutomationError('PlatformError', `The accessibility bus does not answer: ${cause.message}`, {
    hint: 'Run `terminator doctor`.',
    cause,
  });
}
