import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import { AutomationError, hasCode, Progress } from '@terminator-kit/core';
import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { authorization, mcpEndpoint, networkCause } from './endpoint.ts';
import type { Link } from './link.ts';
import { MAY_HAVE_RUN, retryDelays, sendWithRetries } from './retries.ts';

const GOODBYE_MS = 2000;

export function httpLink(given: string, retry: boolean): Link {
  const url = mcpEndpoint(given);
  const headers = authorization();
  const delays = retry ? retryDelays(process.env) : [];
  const lost = new AbortController();
  let transport: StreamableHTTPClientTransport | undefined;
  let answers = 0;

  const broken = (reason: string): AutomationError =>
    new AutomationError('PlatformError', `The connection to ${url.origin} broke: ${reason}`, {
      hint: MAY_HAVE_RUN,
    });

  const send: FetchLike = async (_url, init = {}) => {
    const message = JSON.parse(typeof init.body === 'string' ? init.body : '{}') as {
      id?: unknown;
      method?: string;
    };
    if (message.method === undefined || message.id === undefined) return fetch(url, init);
    const answersBefore = answers;
    const response = await sendWithRetries(url, init, {
      acts: message.method === 'tools/call',
      delays,
      ...link.call,
    });
    if (!response.body) return response;
    // The SDK would wait for ever on a stream that ends without the answer.
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    const check = async (reason: string): Promise<void> => {
      // The SDK reads what is left of the stream within this turn.
      await nextTurn();
      if (answers === answersBefore) lost.abort(broken(reason));
    };
    void response.body.pipeTo(writable).then(
      () => check('the reply ended early'),
      (error: unknown) => check(networkCause(error).message),
    );
    return new Response(readable, response);
  };

  const link: Link = {
    lost: lost.signal,
    // Behind a balancer, a request for a second page may reach another server.
    pageChars: 200_000_000,
    open(firstTool) {
      // With a session id the client skips `initialize`, which a busy server would refuse.
      const sessionId = firstTool === 'stop_execution' ? randomUUID() : undefined;
      transport = new StreamableHTTPClientTransport(url, {
        fetch: send,
        requestInit: { headers },
        sessionId,
      });
      transport.onmessage = (message) => void ('method' in message || answers++);
      return transport;
    },
    isSessionEnd: (error) => transport?.sessionId !== undefined && hasCode(error, 'NotFound'),
    explain: (error) => broken(networkCause(error).message),
    async end() {
      // The server drops an idle session in any case.
      await Progress.run(
        { timeoutMs: GOODBYE_MS },
        async (progress) => transport && progress.race(transport.terminateSession()),
      ).catch(() => undefined);
    },
  };
  return link;
}
