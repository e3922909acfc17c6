import type { Request as HttpRequest, Response as HttpResponse } from 'express';
import { CANCELLED } from '../failure.ts';
import type { Exchange } from './exchange.ts';
import { refuse } from './guards.ts';

/** A POST as the SDK takes it: with the protocol's headers alone, and no body, since that has been parsed. */
export function asWebRequest(request: HttpRequest, signal?: AbortSignal): Request {
  const headers = new Headers();
  for (const [name, value] of Object.entries(request.headers))
    if (/^(accept$|content-type$|mcp-)/.test(name)) headers.set(name, String(value));
  return new Request('http://localhost/mcp', { method: 'POST', headers, signal });
}

/** Passes the SDK's reply back. The status waits for the first bytes, so that it can be 408. */
export async function relay(
  handle: () => Promise<Response>,
  request: HttpRequest,
  response: HttpResponse,
  exchange?: Exchange,
): Promise<void> {
  const onClose = (): void => {
    if (!response.writableEnded) exchange?.cancel('The client disconnected');
  };
  response.once('close', onClose);
  if (request.socket.destroyed) onClose();
  const reply = await handle();
  const startReply = (): void => {
    if (response.headersSent) return;
    if (exchange?.interruption && !Array.isArray(request.body))
      refuse(response, 408, CANCELLED, exchange.interruption.message);
    else
      response.writeHead(reply.status, [...reply.headers].filter(([name]) => name !== 'connection').flat());
  };
  // Read to the end even for a client that has gone: the transport forgets a request only once it is answered.
  for await (const chunk of reply.body ?? []) {
    startReply();
    if (!response.writableEnded && !response.destroyed) response.write(chunk);
  }
  startReply();
  response.end();
}
