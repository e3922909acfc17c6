import { AutomationError, type Progress } from '@terminator-kit/core';
import { promisify } from 'node:util';
import type { Pointer } from '../host/libraries.ts';
import { connectTo } from '../host/unix-socket.ts';
import { COOKIE_PROTOCOL, findCookie } from '../session/authority.ts';
import { CONFIG_HINT } from '../session/find-desktop.ts';
import { libxcb } from './libxcb.ts';

const F_DUPFD_CLOEXEC = 1030;
const SHUT_RDWR = 2;

/**
 * Connects to the display that `env` names. libxcb greets the server on another thread, which Node would wait
 * for at exit; holding the socket ourselves lets us cut that short when the server is frozen.
 */
export async function dial(env: NodeJS.ProcessEnv, progress: Progress): Promise<Pointer> {
  const xcb = libxcb();
  const display = env.DISPLAY ?? '';
  const data = findCookie(env);
  const auth = data
    ? { nameLength: COOKIE_PROTOCOL.length, name: COOKIE_PROTOCOL, dataLength: data.length, data }
    : null;
  const socket = localSocket(display);
  // A display that is forwarded, or has only an abstract socket, is left to libxcb to reach.
  const greeting =
    socket === undefined
      ? promisify(xcb.connectByName.async)(display, auth, null)
      : promisify(xcb.connectOver.async)(xcb.fcntl(socket, F_DUPFD_CLOEXEC, 0), auth);
  let handle: Pointer;
  try {
    handle = await progress.race(greeting);
  } catch (error) {
    if (socket !== undefined) xcb.shutdown(socket, SHUT_RDWR);
    greeting.then(xcb.disconnect, () => undefined);
    throw error;
  } finally {
    if (socket !== undefined) xcb.close(socket);
  }
  if (!xcb.hasError(handle)) return handle;
  xcb.disconnect(handle);
  throw new AutomationError('PlatformError', `The display ${display} is not running, or refused us`, {
    hint: CONFIG_HINT,
  });
}

function localSocket(display: string): number | undefined {
  const number = /^:(\d{1,9})(\.\d+)?$/.exec(display)?.[1];
  return number === undefined ? undefined : connectTo(`/tmp/.X11-unix/X${number}`);
}
