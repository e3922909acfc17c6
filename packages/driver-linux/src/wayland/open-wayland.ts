import { hasCode, type Progress } from '@terminator-kit/core';
import type { DisplayPorts } from '../display-ports.ts';
import type { Registry } from '../atspi/registry.ts';
import type { Backend } from './backend.ts';
import { createInput } from './input.ts';
import { mutterBackend } from './mutter/backend.ts';
import { REMOTE_DESKTOP } from './mutter/session.ts';
import { Outputs } from './outputs.ts';
import { hasPortal, portalBackend } from './portal.ts';
import { refusingPorts } from './refusals.ts';
import { createScreen } from './screen.ts';
import { Seat } from './seat.ts';
import { WaylandClient } from './transport/client.ts';
import { Services } from './transport/services.ts';
import { WaylandWindows } from './windows.ts';
import { wlrootsBackend } from './wlroots/backend.ts';
import { KEYBOARDS, POINTERS } from './wlroots/devices.ts';

/** Asking starts the portal, which can hang on a desktop that it does not know. */
const PORTAL_MS = 3000;

interface Compositor {
  client: WaylandClient;
  outputs: Outputs;
  backend: Backend;
  close(): void;
}

/** Takes the best back end that the desktop offers, if it offers any. Nothing is asked of the user yet. */
export async function findCompositor(
  env: NodeJS.ProcessEnv,
  progress: Progress,
): Promise<Compositor | undefined> {
  const client = new WaylandClient(env);
  const outputs = new Outputs(client);
  let backend: Backend | undefined;
  try {
    if (client.offered('wl_seat').length > 0) backend = await chooseBackend(env, client, outputs, progress);
  } finally {
    if (!backend) client.close();
  }
  const close = (): void => {
    backend?.close();
    client.close();
  };
  return backend && { client, outputs, backend, close };
}

async function chooseBackend(
  env: NodeJS.ProcessEnv,
  client: WaylandClient,
  outputs: Outputs,
  progress: Progress,
): Promise<Backend | undefined> {
  const seat = new Seat(client);
  const isDirect = env.TERMINATOR_WAYLAND !== 'portal';
  if (isDirect && [KEYBOARDS, POINTERS].every((kind) => client.offered(kind).length > 0))
    return wlrootsBackend(env, client, outputs, seat);
  if (!env.DBUS_SESSION_BUS_ADDRESS) return undefined;
  const services = await Services.open(env, progress);
  try {
    // A compositor that runs in a window shares the bus of the desktop around it.
    const isMutter =
      client.offered('gtk_shell1').length > 0 && (await progress.race(services.has(REMOTE_DESKTOP)));
    if (isDirect && isMutter) return mutterBackend(env, outputs, seat);
    const limit = { timeoutMs: PORTAL_MS, what: 'Asking for the desktop portal' };
    const offered = await progress
      .within(limit, (part) => part.race(hasPortal(services)))
      .catch(() => progress.throwIfEnded());
    return offered ? portalBackend(env, outputs, seat) : undefined;
  } finally {
    services.close();
  }
}

export async function openWayland(
  env: NodeJS.ProcessEnv,
  registry: Registry,
  progress: Progress,
): Promise<DisplayPorts> {
  // Trees can be read without the compositor.
  const compositor = await findCompositor(env, progress).catch((error: unknown) => {
    if (!hasCode(error, 'PlatformError')) throw error;
  });
  if (!compositor) return refusingPorts();
  const { client, outputs, backend } = compositor;
  const windows = new WaylandWindows(backend, client, outputs, registry);
  await windows.survey(progress).catch((error: unknown) => {
    compositor.close();
    throw error;
  });
  const refusing = refusingPorts();
  return {
    input: createInput(backend, outputs),
    windows,
    natives: windows.natives,
    screen: createScreen(backend, outputs),
    overlays: refusing.overlays,
    clipboard: backend.clipboard ?? refusing.clipboard,
    close: () => compositor.close(),
  };
}
