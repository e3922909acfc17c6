import type { Transport } from '@modelcontextprotocol/server';
import { Router } from 'express';
import type { Admission } from './admission.ts';
import type { AnsweringTransport } from './answering-transport.ts';
import { keepAlive } from './event-feed.ts';
import { refuse, REFUSED } from './guards.ts';
import { MOST_SESSIONS } from './sessions.ts';

/** A client that leaves this much unread is dropped. */
const MOST_UNREAD_BYTES = 64 * 1024 * 1024;

/** The transport of MCP's 2024-11-05 revision: `GET /sse` holds the session, and messages go to `/message`. */
export function legacySseRoutes(admission: Admission, track: (closing: Promise<void>) => void): Router {
  const transports = new Map<string, AnsweringTransport>();
  const router = Router();
  router.get('/sse', async (_request, response) => {
    // Only the first SDK has this transport, and few clients still need it.
    const { AnsweringTransport } = await import('./answering-transport.ts');
    if (response.destroyed) return;
    if (transports.size >= MOST_SESSIONS) return refuse(response, 503, REFUSED, 'Too many sessions are open');
    const transport = new AnsweringTransport('/message', response);
    const connecting = admission.connectSession(transport.sessionId, transport as Transport);
    transports.set(transport.sessionId, transport);
    track(
      new Promise((resolve) => response.once('close', resolve)).then(async () => {
        transports.delete(transport.sessionId);
        transport.stopWaiting();
        await (await connecting).close();
      }),
    );
    await connecting;
    keepAlive(response, MOST_UNREAD_BYTES);
  });
  router.post('/message', (request, response) => {
    const id = String(request.query.sessionId);
    const transport = transports.get(id);
    if (!transport)
      return refuse(response, 404, REFUSED, 'No such session. This transport needs session affinity.');
    return admission.admit(id, request, response, async (_exchange, requests) => {
      const ids = requests.map((message) => message.id);
      const answers = ids.map((each) => transport.answered(each));
      try {
        await transport.handlePostMessage(request, response, request.body);
      } finally {
        if (response.statusCode !== 202) transport.stopWaiting(ids);
      }
      await Promise.all(answers);
    });
  });
  return router;
}
