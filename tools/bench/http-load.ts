import { Progress } from '@terminator-kit/core';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PEAK_KB, type Row } from './rows.ts';
import { commandPath, NODE } from './subject.ts';

const CALLS = 10_000;
const WARM_UP_CALLS = 2000;
const CLIENTS = 4;
const MB = 1024 * 1024;
/** What the heap may gain over all the calls and still count as flat: about 300 bytes a call. */
const HEAP_ALLOWANCE = 3 * MB;

/**
 * Loaded into the server, to report its memory after a collection. Under load V8 keeps emptied pages for
 * reuse, up to some 150 MB, and only this kind of collection gives them back.
 */
const PROBE = `process.on('message', () => {
    gc({ type: 'major', execution: 'sync', flavor: 'last-resort' });
    process.send({ ...process.memoryUsage(), peak: ${PEAK_KB} * 1024 });
  });
  process.channel.unref();`;

const rpc = (id: number, method: string, params: object): string =>
  JSON.stringify({ jsonrpc: '2.0', id, method, params });
const delay = (id: number, ms: number): string =>
  rpc(id, 'tools/call', { name: 'delay', arguments: { delay_ms: ms } });
const INITIALIZE = rpc(0, 'initialize', {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'bench', version: '1' },
});

interface Post {
  body: string;
  headers?: Record<string, string>;
  hangUpAfterMs?: number;
}

/** Of every 20 requests, 12 are good calls in a session; the rest are what a server also meets. */
function postFor(id: number, session: string): Post {
  const headers = { 'mcp-session-id': session };
  const others: Post[] = [
    { body: delay(id, 60_000), headers, hangUpAfterMs: 5 },
    { body: delay(id, 60_000), headers: { ...headers, 'x-request-timeout-ms': '2' } },
    { body: delay(id, 0), headers: { 'mcp-session-id': `unknown-${id}` } },
    { body: delay(id, 0).slice(0, -5), headers },
    { body: '{"jsonrpc":"2.0","id":{}}', headers },
    { body: rpc(id, 'tools/call', { name: 'no_such_tool' }), headers },
    { body: '{"half', headers: { 'content-length': '100' }, hangUpAfterMs: 2 },
    { body: INITIALIZE },
  ];
  return others[id % 20] ?? { body: delay(id, 0), headers };
}

function send(
  url: string,
  agent: Agent,
  { body, headers, hangUpAfterMs }: Post,
): Promise<{ outcome: string; session: string }> {
  return new Promise((resolve) => {
    const all = {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    };
    const signal = hangUpAfterMs === undefined ? undefined : AbortSignal.timeout(hangUpAfterMs);
    const failed = (): void => resolve({ outcome: signal ? 'hung up' : 'broken', session: '' });
    request(`${url}/mcp`, { method: 'POST', agent, headers: all, signal }, (response) => {
      const session = String(response.headers['mcp-session-id']);
      response
        .on('error', failed)
        .on('end', () => resolve({ outcome: String(response.statusCode), session }))
        .resume();
    })
      .on('error', failed)
      .end(body);
  });
}

interface Size {
  heapUsed: number;
  rss: number;
  peak: number;
  files: number;
}

function growthRows(first: Size, last: Size, note: string): Row[] {
  const work = `HTTP server after ${CALLS.toLocaleString('en')} requests, good and bad`;
  const both = { peerName: 'before them', unit: 'MB' } as const;
  // The status probe's own connection may or may not be open.
  const filesAreFlat = last.files <= first.files + 2;
  return [
    {
      ...both,
      work: `${work}: heap`,
      ours: last.heapUsed / MB,
      peer: first.heapUsed / MB,
      target: 'flat, and so are file descriptors',
      met: last.heapUsed - first.heapUsed <= HEAP_ALLOWANCE && filesAreFlat,
      note: `${first.files} descriptors, then ${last.files}; activeRequests 0`,
    },
    {
      ...both,
      work: `${work}: resident memory after a full collection`,
      ours: last.rss / MB,
      peer: first.rss / MB,
      target: 'a tenth more at most',
      met: last.rss <= first.rss * 1.1,
      note: `${Math.round(last.peak / MB)} MB at the peak; ${note}`,
    },
  ];
}

/** The built server's size before and after 10,000 requests. It must answer each, and end idle. */
export async function benchmarkHttpLoad(): Promise<Row[]> {
  const home = mkdtempSync(join(tmpdir(), 'http-load-'));
  const flags = ['--expose-gc', '--import', `data:text/javascript,${encodeURIComponent(PROBE)}`];
  const server = spawn(NODE, [...flags, commandPath('terminator-mcp-agent'), '-t', 'http', '-p', '0'], {
    env: { HOME: home, MCP_MAX_CONCURRENT: String(CLIENTS) },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const exited = once(server, 'exit');
  const waitFor = <T>(
    what: string,
    probe: () => Promise<T | false | undefined> | T | undefined,
  ): Promise<T> => Progress.run({ timeoutMs: 30_000, what }, (progress) => progress.poll(20, probe));
  let url: string | undefined;
  server.stderr?.on('data', (text) => (url ??= /Listening on (\S+)\/mcp/.exec(String(text))?.[1]));
  try {
    const address = await waitFor('Starting the server', () => url);
    const outcomes = new Map<string, number>();
    let id = 0;
    const round = async (calls: number): Promise<Size & { perSecond: number }> => {
      const [agent, end, start] = [new Agent({ keepAlive: true }), id + calls, performance.now()];
      const client = async (): Promise<void> => {
        const { session } = await send(address, agent, { body: INITIALIZE });
        while (id < end) {
          const { outcome } = await send(address, agent, postFor(id++, session));
          outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
        }
      };
      await Promise.all(Array.from({ length: CLIENTS }, client));
      const perSecond = calls / ((performance.now() - start) / 1000);
      agent.destroy();
      await waitFor('Waiting for activeRequests to reach 0', async () => {
        const status = (await (await fetch(`${address}/status`)).json()) as { activeRequests: number };
        return status.activeRequests === 0;
      });
      server.send('measure');
      const [memory] = (await once(server, 'message')) as [Omit<Size, 'files'>];
      return { ...memory, files: readdirSync(`/proc/${server.pid}/fd`).length, perSecond };
    };

    // Warming up also fills the session table to its limit.
    for (let count = 0; count < 300; count++) await send(address, new Agent(), { body: INITIALIZE });
    const first = await round(WARM_UP_CALLS);
    outcomes.clear();
    const last = await round(CALLS);
    if (outcomes.has('broken') || outcomes.has('500')) throw new Error('The server failed a request');
    const counts = [...outcomes].sort().map(([outcome, count]) => `${outcome}: ${count}`);
    const pace = `${Math.round(last.perSecond)} a second from ${CLIENTS} clients`;
    return growthRows(first, last, `${pace}; ${counts.join(', ')}`);
  } finally {
    server.kill();
    await exited;
    rmSync(home, { recursive: true, force: true });
  }
}
