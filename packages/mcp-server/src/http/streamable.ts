import {
  isInitializeRequest,
  isJSONRPCResultResponse,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { Router } from 'express';
import { randomBytes, randomUUID } from 'node:crypto';
import type { Connection } from '../connection.ts';
import { AFFINITY } from '../tool-call.ts';
import type { Admission } from './admission.ts';
import { refuse, REFUSED } from './guards.ts';
import { asWebRequest, relay } from './relay.ts';
import type { Sessions } from './sessions.ts';

const SESSION_HEADER = 'mcp-session-id';
const SESSION_ENDED =
  'This session has ended, and the request did not run. Send initialize to begin a new one.';

export interface Session {
  connection: Connection;
  transport: WebStandardStreamableHTTPServerTransport;
}

/**
 * `/mcp` up to MCP 2025-11-25. A session that began here and has ended gets 404, on which its client begins
 * anew. A request of another server's session, as behind a load balancer, is served on its own.
 */
export function streamableRoutes(admission: Admission, sessions: Sessions<Session>): Router {
  // Begins each id that we give out, which tells ours from others' without remembering any.
  const ourMark = `${randomBytes(6).toString('hex')}-`;
  const open = async (id: string, stateless: boolean): Promise<Session> => {
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: stateless ? undefined : () => id,
    });
    return { connection: await admission.connectSession(id, transport, stateless), transport };
  };

  const router = Router();
  router.post('/mcp', (request, response) => {
    const starts = isInitializeRequest(request.body);
    const id = starts ? ourMark + randomUUID() : request.get(SESSION_HEADER) || randomUUID();
    if (!starts && id.startsWith(ourMark) && !sessions.has(id))
      return refuse(response, 404, REFUSED, SESSION_ENDED);
    return admission.admit(id, request, response, async (exchange) => {
      const deliver = ({ transport }: Session): Promise<void> => {
        const handle = (): Promise<Response> =>
          transport.handleRequest(asWebRequest(request), { parsedBody: request.body as unknown });
        return relay(handle, request, response, exchange);
      };
      const known = sessions.use(id, deliver);
      if (known) return known;
      if (isJSONRPCResultResponse(request.body)) {
        return refuse(response, 400, REFUSED, `This server asked no such question. ${AFFINITY}`);
      }
      const session = await open(id, !starts);
      // Kept before its id goes out, since the client's next request may overtake the end of this reply.
      if (starts) sessions.add(id, session);
      try {
        await (sessions.use(id, deliver) ?? deliver(session));
      } finally {
        if (!starts) await session.connection.close();
        else if (!session.transport.sessionId) await sessions.end(id);
      }
    });
  });
  router.delete('/mcp', async (request, response) => {
    await sessions.end(request.get(SESSION_HEADER) ?? '');
    response.end();
  });
  // Every message of ours belongs to a call and goes in its reply, so there is no stream to GET.
  router.all('/mcp', (_request, response) => {
    refuse(response.set('Allow', 'POST, DELETE'), 405, REFUSED, 'Send MCP messages by POST');
  });
  return router;
}
