import type { Pixels } from '@terminator-kit/accessibility';
import { AutomationError, isSameToken, messageOf, type Progress } from '@terminator-kit/core';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import type { ActionLog } from './action-log.ts';
import { PAGE, PAGE_POLICY } from './page.ts';

const FRAME_MS = 200;
const HEADERS = {
  'cache-control': 'no-store',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'content-security-policy': PAGE_POLICY,
};

export interface WatchOptions {
  title: string;
  /** 0 takes any that is free. */
  port: number;
  log: ActionLog;
  capture(progress: Progress): Promise<Pixels>;
  onListening(url: string): void;
}

/** What each viewer was last sent. */
type Viewers = Map<ServerResponse, { picture?: string; revision?: number }>;

/** Serves the page on loopback until `progress` ends. It only shows: no request can act on the display. */
export async function serveWatch(options: WatchOptions, progress: Progress): Promise<void> {
  const token = randomBytes(24).toString('base64url');
  const viewers: Viewers = new Map();
  const server = createServer((request, response) => {
    const path = admittedPath(request, token);
    if (path === '/') {
      response.writeHead(200, { ...HEADERS, 'content-type': 'text/html; charset=utf-8' }).end(PAGE);
    } else if (path === '/events') {
      response.writeHead(200, { ...HEADERS, 'content-type': 'text/event-stream' });
      response.write(event('title', options.title));
      viewers.set(response, {});
      response.on('close', () => viewers.delete(response));
    } else {
      response.writeHead(path === undefined ? 403 : 404, { ...HEADERS, 'content-type': 'text/plain' });
      response.end('Open the whole address that `terminator watch` printed.\n');
    }
  });
  await once(server.listen(options.port, '127.0.0.1'), 'listening').catch((cause: unknown) => {
    throw new AutomationError('Conflict', `Cannot serve on port ${options.port}: ${messageOf(cause)}`);
  });
  try {
    options.onListening(`http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`);
    await broadcast(viewers, options, progress);
  } catch (error) {
    if (!progress.signal.aborted) throw error;
  } finally {
    server.close().closeAllConnections();
  }
}

/** The port is not compared, so that a tunnel may use another. */
function admittedPath({ url = '', headers }: IncomingMessage, token: string): string | undefined {
  const address = URL.parse(url, `http://${headers.host}`);
  const isLocal = ['127.0.0.1', 'localhost', '[::1]'].includes(address?.hostname ?? '');
  const given = address?.searchParams.get('token') ?? '';
  return isLocal && isSameToken(given, token) ? address?.pathname : undefined;
}

function event(name: string, data: unknown): string {
  return `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`;
}

/** The screen is read only while somebody looks, and a slow viewer skips pictures. */
async function broadcast(
  viewers: Viewers,
  { capture, log }: WatchOptions,
  progress: Progress,
): Promise<void> {
  let last: Pixels | undefined;
  let picture = '';
  await progress.poll(FRAME_MS, async () => {
    if (viewers.size === 0) return false;
    const pixels = await capture(progress);
    if (!last || Buffer.compare(last.data, pixels.data) !== 0) {
      // Unlike an image encoder, zlib works off the thread that actions run on.
      const packed = await promisify(deflate)(pixels.data, { level: 1, chunkSize: 2 ** 18 });
      picture = event('picture', { ...pixels, data: packed.toString('base64') });
      last = pixels;
    }
    for (const [response, seen] of viewers) {
      if (response.writableNeedDrain) continue;
      if (seen.revision !== log.revision) response.write(event('actions', log.actions));
      if (seen.picture !== picture) response.write(picture);
      Object.assign(seen, { picture, revision: log.revision });
    }
    return false;
  });
}
