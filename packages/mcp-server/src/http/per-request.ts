import { createMcpHandler, isLegacyRequest, type Server } from '@modelcontextprotocol/server';
import { isRecord } from '@terminator-kit/core';
import { type Request as HttpRequest, Router } from 'express';
import { randomBytes, randomUUID } from 'node:crypto';
import type { Connection } from '../connection.ts';
import type { ToolService } from '../service.ts';
import { HANDLE_ARGUMENT, type SessionHandle, sessionHandle } from '../session-handle.ts';
import type { Admission } from './admission.ts';
import type { Exchange } from './exchange.ts';
import { asWebRequest, relay } from './relay.ts';
import type { Sessions } from './sessions.ts';

/** `/mcp` under MCP 2026-07-28, where each request stands alone. Earlier revisions go on to the next route. */
export function perRequestRoutes(
  { remembers }: ToolService,
  admission: Admission,
  sessions: Sessions<{ connection: Connection }>,
): Router {
  const factories = new WeakMap<object, () => Server>();
  const handler = createMcpHandler(({ requestInfo = {} }) => (factories.get(requestInfo) as () => Server)(), {
    legacy: 'reject',
  });
  const answer = (request: HttpRequest, factory: () => Server, signal?: AbortSignal): Promise<Response> => {
    const web = asWebRequest(request, signal);
    factories.set(web, factory);
    return handler.fetch(web, { parsedBody: request.body as unknown });
  };

  return Router().post('/mcp', async (request, response, next) => {
    if (await isLegacyRequest(asWebRequest(request), request.body as unknown)) return next();
    const { method, params } = request.body as { method?: unknown; params?: Record<string, unknown> };
    if (method === 'subscriptions/listen') {
      // It lasts as long as its client and runs nothing, so it takes no slot.
      const gone = new AbortController();
      response.once('close', () => gone.abort());
      const factory = (): Server => admission.connect().createServer({ era: 'modern' });
      return relay(() => answer(request, factory, gone.signal), request, response);
    }

    const isAnswer = method === 'tools/call' && typeof params?.requestState === 'string';
    const serve = async (
      connection: Connection,
      exchange: Exchange,
      handle?: SessionHandle,
    ): Promise<void> => {
      const factory = (): Server =>
        connection.createServer({ era: 'modern', originOf: () => exchange, handle });
      await relay(() => answer(request, factory), request, response, exchange);
      // A call that has asked a question goes on after its reply.
      await exchange.stopped();
    };
    const deliver = async (exchange: Exchange): Promise<void> => {
      if (remembers && method === 'tools/call' && !isAnswer) {
        const given = isRecord(params?.arguments) ? String(params.arguments[HANDLE_ARGUMENT]) : '';
        const known = sessions.use(given, ({ connection }) => serve(connection, exchange, sessionHandle()));
        if (known) return known;
        const id = randomBytes(12).toString('base64url');
        sessions.add(id, { connection: admission.connect() });
        return sessions.use(id, ({ connection }) => serve(connection, exchange, sessionHandle(id)));
      }
      const connection = admission.connect();
      await serve(connection, exchange, remembers ? sessionHandle() : undefined).finally(
        () => void connection.close(),
      );
    };
    return admission.admit(randomUUID(), request, response, deliver, isAnswer);
  });
}
