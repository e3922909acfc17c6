// Every warm command loads this, so it imports nothing heavy.
import { packageRoot } from '@terminator-kit/core/locations';
import { connect, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { isSessionName, placesOf } from './places.ts';
import { type Ending, onMessages, type Remark, type Request, send, type SessionRecord } from './protocol.ts';

export { chosenSession } from './places.ts';

// An import would also load the streams and promises of fs.
const { lstatSync, readFileSync } = process.getBuiltinModule('node:fs');

const GREETING_MS = 20_000;

export interface AskOptions {
  onRemark?(remark: Remark): void;
  /** Asks the daemon to stop the work. Its ending is still waited for. */
  signal?: AbortSignal;
  /** How long the daemon has to show that it is awake. */
  greetingMs?: number;
}

export function recordOf(name: string): SessionRecord | undefined {
  try {
    return JSON.parse(readFileSync(placesOf(name).record, 'utf8')) as SessionRecord;
  } catch {
    return undefined;
  }
}

/** Sends one request to a session that is running. `again` means that none took it. */
export function ask<T>(name: string, request: Request, options: AskOptions = {}): Promise<Ending<T>> {
  const { onRemark, signal, greetingMs = GREETING_MS } = options;
  const record = isSessionName(name) ? recordOf(name) : undefined;
  const socket = record && dial(record);
  if (!socket) return Promise.resolve({ again: true });
  const fail = (code: string, what: string, hint: string): Ending<T> => ({
    failed: { code, message: `The session "${name}" ${what}`, hint },
  });
  return new Promise((resolve) => {
    let ending: Ending<T> = { again: true };
    let sent = false;
    const end = (how: Ending<T>): void => {
      ending = how;
      socket.destroy();
    };
    const cancel = (): void =>
      sent ? send(socket, { cancel: true }) : end(fail('Cancelled', 'was not asked', 'It was cancelled.'));
    const silence = setTimeout(
      () => end(fail('Timeout', `(process ${record.pid}) does not answer`, '`terminator close` ends it.')),
      greetingMs,
    );
    onMessages(socket, (message) => {
      if ('done' in message || 'failed' in message || 'again' in message) return end(message as Ending<T>);
      if (sent) return onRemark?.(message);
      clearTimeout(silence);
      // From here on it may have been carried out, so it is never sent twice.
      sent = true;
      ending = fail('PlatformError', 'ended during this command', 'Its input may have been sent.');
      const caller = { cwd: process.cwd(), env: process.env, root: packageRoot() };
      send(socket, { token: record.token, caller, request });
    });
    socket.on('error', ({ code }: NodeJS.ErrnoException) => {
      if (code === 'EPERM' || code === 'EACCES')
        ending = fail('PermissionDenied', `cannot be reached (${code})`, SANDBOX_HINT);
    });
    socket.on('close', () => {
      clearTimeout(silence);
      signal?.removeEventListener('abort', cancel);
      resolve(ending);
    });
    signal?.addEventListener('abort', cancel);
    if (signal?.aborted) cancel();
  });
}

export const SANDBOX_HINT =
  'A session needs a local socket and a folder in your home. In a sandbox that forbids those, run the command outside it.';

/** Once a daemon has died, another user could put a socket in its place, and would be sent what we type. */
function dial({ pid, socket }: SessionRecord): Socket | undefined {
  try {
    if (process.platform === 'win32') process.kill(pid, 0);
    else if (lstatSync(dirname(socket)).uid !== process.getuid?.()) return undefined;
    return connect(socket);
  } catch {
    return undefined;
  }
}
