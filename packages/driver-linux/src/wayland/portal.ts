import type { Point } from '@terminator-kit/accessibility';
import { AutomationError, Progress } from '@terminator-kit/core';
import { randomUUID } from 'node:crypto';
import { type Backend, Lease } from './backend.ts';
import { Cast } from './cast.ts';
import type { Outputs, Screen } from './outputs.ts';
import { RemoteDevices } from './remote-devices.ts';
import { type Seat, XKBCOMMON } from './seat.ts';
import { PIPEWIRE } from './transport/pipewire.ts';
import { options, type Service, Services } from './transport/services.ts';

const ROOT = '/org/freedesktop/portal/desktop';
const portal = (name: string, path = ROOT): Service => ({
  destination: 'org.freedesktop.portal.Desktop',
  path,
  interface: `org.freedesktop.portal.${name}`,
});
const [REMOTE, CASTING] = [portal('RemoteDesktop'), portal('ScreenCast')];
const [KEYBOARD, POINTER, MONITOR] = [1, 2, 1];
const CONSENT_MS = 120_000;

interface Grant {
  session_handle: string;
  devices?: number;
  streams?: [node: number, { position?: [number, number] }][];
}

export async function hasPortal(services: Services): Promise<boolean> {
  const devices = await services.get<number>(REMOTE, 'AvailableDeviceTypes').catch(() => 0);
  return (devices & KEYBOARD) !== 0;
}

/** Any other desktop. It asks the person with a dialog, once in each run, and we leave that dialog to them. */
export function portalBackend(env: NodeJS.ProcessEnv, outputs: Outputs, seat: Seat): Backend {
  const what = "Waiting for the user to answer the desktop's remote control dialog";
  const lease = new Lease((signal) =>
    Progress.run({ signal, timeoutMs: CONSENT_MS, what }, async (progress) => {
      const services = await Services.open(env, progress);
      try {
        const devices = new PortalDevices(
          services,
          await progress.race(askForSession(services)),
          outputs.list(),
          seat,
        );
        await services.listen(portal('Session', devices.session), 'Closed', () => devices.close());
        await devices.equipSeat(progress);
        return devices;
      } catch (error) {
        services.close();
        throw error;
      }
    }),
  );
  return {
    name: 'the desktop portal, which asks in each run',
    lacks:
      "overlays, the clipboard, characters outside the layout, window commands, and windows' places, so an element is pressed by its own action",
    needs: [PIPEWIRE, XKBCOMMON],
    devices: (progress) => lease.get(progress),
    close: () => lease.close(),
  };
}

async function askForSession(services: Services): Promise<Grant> {
  const newToken = (): string => `terminator_${randomUUID().replaceAll('-', '')}`;
  const request = async (
    service: Service,
    member: string,
    signature: string,
    leading: string[],
    values: Parameters<typeof options>[0] = {},
  ): Promise<Grant> => {
    const token = newToken();
    const path = `${ROOT}/request/${services.name.slice(1).replaceAll('.', '_')}/${token}`;
    const [response, results] = await new Promise<unknown[]>((answered, failed) => {
      services
        .listen(portal('Request', path), 'Response', answered)
        .then(() =>
          services.call(
            service,
            member,
            `${signature}a{sv}`,
            ...leading,
            options({ ...values, handle_token: ['s', token] }),
          ),
        )
        .catch(failed);
    });
    if (response === 0) return results as Grant;
    throw declined('remote control');
  };
  const { session_handle } = await request(REMOTE, 'CreateSession', '', [], {
    session_handle_token: ['s', newToken()],
  });
  await request(REMOTE, 'SelectDevices', 'o', [session_handle], { types: ['u', KEYBOARD | POINTER] });
  await request(CASTING, 'SelectSources', 'o', [session_handle], {
    types: ['u', MONITOR],
    multiple: ['b', true],
  });
  const grant = await request(REMOTE, 'Start', 'os', [session_handle, '']);
  if (!((grant.devices ?? 0) & KEYBOARD)) throw declined('the keyboard and pointer');
  return { ...grant, session_handle };
}

function declined(what: string): AutomationError {
  return new AutomationError('PermissionDenied', `The desktop's dialog did not allow ${what}`, {
    hint: 'The next call asks the user again. invoke_element and set_value need no leave.',
    data: { delivered: false },
  });
}

class PortalDevices extends RemoteDevices {
  readonly session: string;
  readonly #services: Services;
  /** By the monitor's name. */
  readonly #streams = new Map<string, { node: number; cast: Cast }>();

  constructor(
    services: Services,
    { session_handle, streams = [] }: Grant,
    screens: readonly Screen[],
    seat: Seat,
  ) {
    super(seat);
    this.session = session_handle;
    this.#services = services;
    const connect = (): Promise<number> =>
      services.callForDescriptor(CASTING, 'OpenPipeWireRemote', 'oa{sv}', session_handle, options());
    for (const [node, { position: [x, y] = [] }] of streams) {
      const screen = screens.find(({ layout }) => screens.length === 1 || (layout.x === x && layout.y === y));
      if (screen) this.#streams.set(screen.name, { node, cast: new Cast(node, connect) });
    }
  }

  get isOpen(): boolean {
    return !this.#services.closed;
  }

  async move(screen: Screen, { x, y }: Point): Promise<void> {
    // Portals disagree on whether a stream's coordinates are pixels.
    if (screen.width !== screen.layout.width) {
      throw new AutomationError(
        'UnsupportedOperation',
        'The desktop portal cannot place the pointer on a scaled monitor',
        {
          hint: 'Use invoke_element or keys.',
        },
      );
    }
    await this.notify('PointerMotionAbsolute', 'udd', this.#streamOf(screen).node, x, y);
  }

  castOf(screen: Screen): Cast {
    return this.#streamOf(screen).cast;
  }

  close(): void {
    for (const { cast } of this.#streams.values()) cast.close();
    this.#services.close();
  }

  protected notify(event: string, signature: string, ...values: (number | boolean)[]): Promise<void> {
    const types = `oa{sv}${signature.replace('k', 'i').replace('?', 'u')}`;
    return this.#services.call(
      REMOTE,
      `Notify${event.replace('Relative', '')}`,
      types,
      this.session,
      options(),
      ...values.map(Number),
    );
  }

  #streamOf({ name }: Screen): { node: number; cast: Cast } {
    const stream = this.#streams.get(name);
    if (stream) return stream;
    throw new AutomationError(
      'PermissionDenied',
      `The monitor ${name} was not shared in the desktop's dialog`,
      { data: { delivered: false } },
    );
  }
}
