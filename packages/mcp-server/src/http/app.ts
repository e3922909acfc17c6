import { ProtocolErrorCode as RpcCode } from '@modelcontextprotocol/server';
import { hasCode, messageOf } from '@terminator-kit/core';
import cors from 'cors';
import express, { type ErrorRequestHandler, type Express, type Router } from 'express';
import { MAX_MESSAGE_BYTES, type ToolService } from '../service.ts';
import type { EventFeed } from './event-feed.ts';
import { refuse, REFUSED, refuseForeignPages, requireToken } from './guards.ts';
import type { Load } from './load.ts';
import { describeService, probeRoutes } from './probes.ts';
import type { HttpSettings } from './settings.ts';

interface Parts {
  load: Load;
  feed: EventFeed;
  transports: Router[];
}

/** The order is the policy: each guard covers every route below it. */
export function createApp(
  service: ToolService,
  settings: HttpSettings,
  { load, feed, transports }: Parts,
): Express {
  const allowOrigin = cors({
    origin: true,
    exposedHeaders: ['mcp-session-id', 'x-request-id', 'www-authenticate'],
  });
  const app = express().disable('x-powered-by').disable('etag');
  if (settings.cors) app.get(['/status', '/health', '/ready'], allowOrigin);
  app.use(probeRoutes(service, load));
  app.use(refuseForeignPages(settings), allowOrigin);
  app.get('/', describeService(service));
  if (settings.token) app.use(requireToken(settings.token));
  app.get('/events', (_request, response) => feed.subscribe(response));
  app.post('/mode', (_request, response) => {
    refuse(
      response,
      501,
      REFUSED,
      'UnsupportedOperation: POST /mode is not supported. Use --read-only instead.',
    );
  });
  app.post(['/mcp', '/message'], express.json({ limit: MAX_MESSAGE_BYTES }), (request, response, next) => {
    if (request.body !== undefined) next();
    else refuse(response, 415, REFUSED, 'Send a body of type application/json');
  });
  app.use(transports);
  app.use((request, response) =>
    refuse(response, 404, REFUSED, `There is no ${request.method} ${request.path}`),
  );
  return app.use(answerError(service));
}

function answerError(service: ToolService): ErrorRequestHandler {
  return (error: { status?: number }, _request, response, _next) => {
    const { status = 500 } = error;
    if (response.headersSent) response.end();
    else if (hasCode(error, 'InvalidArgument')) refuse(response, 400, RpcCode.InvalidRequest, error.message);
    else if (status === 413)
      refuse(response, 413, REFUSED, `A body may hold at most ${MAX_MESSAGE_BYTES} bytes`);
    else if (status < 500)
      refuse(response, status, RpcCode.ParseError, 'The body is not a JSON object or array');
    else {
      service.log?.('error', `An HTTP request failed: ${messageOf(error)}`);
      refuse(response, 500, RpcCode.InternalError, 'Internal error');
    }
  };
}
