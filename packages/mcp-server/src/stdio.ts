import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ErrorCode as RpcCode } from '@modelcontextprotocol/sdk/types.js';
import { Progress } from '@terminator-kit/core';
import type { Readable, Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Connection } from './connection.ts';
import { PageStore } from './page-store.ts';
import { MAX_MESSAGE_BYTES, type ToolService } from './service.ts';

/** Lets a piped-in request finish. The SDK's client sends SIGTERM 2 s after it closes the pipe. */
const END_OF_INPUT_GRACE_MS = 1000;

interface StdioOptions {
  /** Ends the server. */
  signal?: AbortSignal;
  input?: Readable;
  output?: Writable;
}

/** Serves one client. Resolves when its input ends or `signal` aborts, and every call has stopped. */
export async function serveStdio(service: ToolService, options: StdioOptions = {}): Promise<void> {
  const { signal, input = process.stdin, output = process.stdout } = options;
  const connection = new Connection(service, { pages: new PageStore() });
  const transport = new StdioServerTransport(input, output, { maxBufferSize: MAX_MESSAGE_BYTES });
  // Each message that waits for a full pipe listens for it to drain.
  output.setMaxListeners(0);
  transport.onerror = (error) => {
    // A parser's message quotes its input, which may hold a secret.
    const malformed = error.name === 'SyntaxError' || error.name === 'ZodError';
    const message = malformed ? 'A line of input was not a JSON-RPC message' : error.message;
    service.log?.('warn', message);
    void transport.send({ jsonrpc: '2.0', error: { code: RpcCode.ParseError, message } });
  };
  const ended = new Promise<'input ended' | 'stopped'>((resolve) => {
    const stop = (): void => resolve('stopped');
    input.once('end', () => resolve('input ended')).once('error', stop);
    output.on('error', stop);
    connection.server.onclose = stop;
    signal?.addEventListener('abort', stop, { once: true });
    if (signal?.aborted) stop();
  });
  await connection.server.connect(transport);
  if ((await ended) === 'input ended') {
    await nextTurn();
    await Progress.run({ timeoutMs: END_OF_INPUT_GRACE_MS, signal }, (progress) =>
      progress.race(connection.idle()),
    ).catch(() => undefined);
    await nextTurn();
  }
  await connection.close();
}
