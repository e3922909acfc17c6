import { AutomationError, messageOf, Progress, systemCode } from '@terminator-kit/core';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { ToolService } from '../service.ts';
import { Admission } from './admission.ts';
import { createApp } from './app.ts';
import { EventFeed } from './event-feed.ts';
import { asUrlHost, isLoopback } from './guards.ts';
import { legacySseRoutes } from './legacy-sse.ts';
import { Load } from './load.ts';
import { perRequestRoutes } from './per-request.ts';
import { Sessions } from './sessions.ts';
import type { HttpSettings } from './settings.ts';
import { type Session, streamableRoutes } from './streamable.ts';

export { readSettings } from './settings.ts';

/** Longer than a balancer's, so that it never sends a call down a connection that we are closing. */
const KEEP_ALIVE_MS = 75_000;
const CANCEL_MS = 10_000;
const FLUSH_MS = 2000;

interface HttpServer {
  url: string;
  /** Refuses new calls, lets running ones finish until the drain time is up or `force` aborts, then cancels them. */
  close(force?: AbortSignal): Promise<void>;
}

export async function listen(given: ToolService, settings: HttpSettings): Promise<HttpServer> {
  const feed = new EventFeed();
  const service: ToolService = {
    ...given,
    onEvent(event, requestId) {
      feed.publish(event, requestId);
      given.onEvent?.(event, requestId);
    },
  };
  const load = new Load(settings.maxConcurrent);
  const admission = new Admission(service, load, settings.defaultTimeoutMs);
  const sessions = new Sessions<Session>(settings.sessionIdleMs);
  const handles = new Sessions(settings.sessionIdleMs);
  const streams = new Set<Promise<void>>();
  const track = (closing: Promise<void>): void => {
    streams.add(closing);
    void closing.finally(() => streams.delete(closing));
  };
  const transports = [
    perRequestRoutes(service, admission, handles),
    streamableRoutes(admission, sessions),
    legacySseRoutes(admission, track),
  ];
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS },
    createApp(service, settings, { load, feed, transports }),
  );
  const sockets = trackSockets(server);
  const url = await bind(server, settings);
  service.log?.('info', `Listening on ${url}/mcp`);
  if (settings.cors && !settings.token)
    service.log?.('warn', 'With --cors and no token, any web page can use this server');

  const waitFor = (condition: () => boolean, timeoutMs: number, signal?: AbortSignal): Promise<unknown> =>
    Progress.run({ timeoutMs, signal }, (progress) => progress.poll(10, condition)).catch(() => false);
  return {
    url,
    async close(force) {
      // It goes on listening meanwhile, for probes, cancellations and answers.
      load.draining = true;
      if (!admission.isIdle) service.log?.('info', 'Draining: waiting for the running calls');
      await waitFor(() => admission.isIdle, settings.drainMs, force);
      admission.cancelAll('The server is shutting down');
      await waitFor(() => admission.isIdle, CANCEL_MS);
      await waitFor(() => [...sockets].every((socket) => socket.writableLength === 0), FLUSH_MS);
      server.close().closeAllConnections();
      let ended = false;
      void Promise.allSettled([sessions.endAll(), handles.endAll(), ...streams]).then(() => (ended = true));
      await waitFor(() => ended, FLUSH_MS);
    },
  };
}

function trackSockets(server: Server): Set<{ writableLength: number }> {
  const sockets = new Set<{ writableLength: number }>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  return sockets;
}

async function bind(server: Server, { host, port, token, noAuth }: HttpSettings): Promise<string> {
  const cannotListen = (error: unknown): never => {
    const hint = systemCode(error) === 'EADDRINUSE' ? 'Choose another port with --port.' : undefined;
    throw new AutomationError('InvalidArgument', `Cannot listen on ${host}:${port}: ${messageOf(error)}`, {
      hint,
    });
  };
  const { address } = await lookup(host).catch(cannotListen);
  if (!isLoopback(address) && !token && !noAuth) {
    throw new AutomationError(
      'InvalidArgument',
      `Refusing to listen on ${host} without a token: whoever reaches the port can run commands`,
      {
        hint: 'Set MCP_AUTH_TOKEN or --auth-token, or pass --no-auth if the network is trusted.',
      },
    );
  }
  await once(server.listen(port, address), 'listening').catch(cannotListen);
  return `http://${asUrlHost(address)}:${(server.address() as AddressInfo).port}`;
}
