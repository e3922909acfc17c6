import type { Progress } from '@terminator-kit/core';
import { LIST_APPLICATIONS } from '../atspi/protocol.ts';
import { Bus, DAEMON, PROPERTIES, type Request } from '../dbus/bus.ts';

const LAUNCHER = { destination: 'org.a11y.Bus', path: '/org/a11y/bus' };
const STATUS = { ...LAUNCHER, interface: PROPERTIES };
/** No bus keeps the process alive, so the deadline also does that. */
const LIMIT = { timeoutMs: 60_000, what: 'Asking a bus' };

/** Connects to a bus for one call. */
async function callOnce<T>(address: string, request: Request, progress: Progress): Promise<T> {
  const bus = Bus.at(address);
  try {
    const [, [value]] = await progress.within(LIMIT, (limited) =>
      limited.race(Promise.all([bus.call({ ...DAEMON, member: 'Hello' }), bus.call(request)])),
    );
    return value as T;
  } finally {
    bus.close();
  }
}

export function hasAccessibilityLauncher(sessionBus: string, progress: Progress): Promise<boolean> {
  const request = { ...DAEMON, member: 'NameHasOwner', signature: 's', body: [LAUNCHER.destination] };
  return callOnce(sessionBus, request, progress);
}

/** Asking starts the accessibility bus, if it is not running yet. */
export function accessibilityBusAddress(sessionBus: string, progress: Progress): Promise<string> {
  return callOnce(sessionBus, { ...LAUNCHER, interface: 'org.a11y.Bus', member: 'GetAddress' }, progress);
}

/** Whether the desktop asks applications that we did not launch to publish their trees. */
export function isAccessibilityEnabled(sessionBus: string, progress: Progress): Promise<boolean> {
  const body = ['org.a11y.Status', 'IsEnabled'];
  return callOnce(sessionBus, { ...STATUS, member: 'Get', signature: 'ss', body }, progress);
}

/** Leaves ScreenReaderEnabled alone, which would start a screen reader. */
export function enableAccessibility(sessionBus: string, progress: Progress): Promise<void> {
  const body = ['org.a11y.Status', 'IsEnabled', ['b', true]];
  return callOnce(sessionBus, { ...STATUS, member: 'Set', signature: 'ssv', body }, progress);
}

export async function countApplications(accessibilityBus: string, progress: Progress): Promise<number> {
  return (await callOnce<unknown[]>(accessibilityBus, LIST_APPLICATIONS, progress)).length;
}
