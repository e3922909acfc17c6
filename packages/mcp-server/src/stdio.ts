import { serveStdio as serveEitherEra } from '@modelcontextprotocol/server/stdio';
import { Progress } from '@terminator-kit/core';
import type { Readable, Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Connection } from './connection.ts';
import { LineTransport } from './line-transport.ts';
import { PageStore } from './page-store.ts';
import { RoundTrips } from './round-trips.ts';
import type { ToolService } from './service.ts';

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
  const connection = new Connection(service, { pages: new PageStore(), roundTrips: new RoundTrips() });
  let stop: () => void;
  const ended = new Promise<'input ended' | 'stopped'>((resolve) => {
    stop = () => resolve('stopped');
    input.once('end', () => resolve('input ended')).once('error', stop);
    output.on('error', stop);
    signal?.addEventListener('abort', stop, { once: true });
    if (signal?.aborted) stop();
  });
  const transport = new LineTransport(input, output, (message, fatal) => {
    service.log?.('warn', message);
    if (fatal) stop();
  });
  const serving = serveEitherEra(({ era }) => connection.createServer({ era }), { transport });
  if ((await ended) === 'input ended') {
    await nextTurn();
    await Progress.run({ timeoutMs: END_OF_INPUT_GRACE_MS, signal }, (progress) =>
      progress.race(connection.idle()),
    ).catch(() => undefined);
    await nextTurn();
  }
  await serving.close();
  await connection.close();
}
