import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { median, type Row, sideBySide, timed } from './rows.ts';
import { commandPath, NODE } from './subject.ts';

const ROUNDS = 15;
const MOST_TIMES_NODE = 3;
const MOST_MB = 120;

const INITIALIZE = {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'bench', version: '1' },
};

function residentMb(pid: number | undefined): number {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

/** Starts Node with those arguments, has `talk` exchange lines with it, and weighs it while it waits for more. */
async function converse(
  args: string[],
  home: string,
  talk: (send: (message: object) => void, read: () => Promise<string>) => Promise<void>,
): Promise<{ ms: number; mb: number }> {
  const start = performance.now();
  const child = spawn(NODE, args, {
    env: { HOME: home },
    stdio: ['pipe', 'pipe', 'ignore'],
    timeout: 60_000,
  });
  const exited = once(child, 'exit');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  try {
    await talk(
      (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`),
      async () => String((await lines.next()).value),
    );
    return { ms: performance.now() - start, mb: residentMb(child.pid) };
  } finally {
    child.stdin.end();
    await exited;
  }
}

function startServer(home: string): Promise<{ ms: number; mb: number }> {
  return converse([commandPath('terminator-mcp-agent')], home, async (send, read) => {
    send({ id: 1, method: 'initialize', params: INITIALIZE });
    await read();
    send({ method: 'notifications/initialized' });
    send({ id: 2, method: 'tools/list' });
    if (!(await read()).includes('"click_element"')) throw new Error('The server gave no tool list');
  });
}

/** The stdio server's start and idle size, beside those of a Node that does nothing. */
export async function benchmarkServer(): Promise<Row[]> {
  const home = mkdtempSync(join(tmpdir(), 'bench-server-'));
  try {
    const sizes: number[] = [];
    const { ours, node } = await sideBySide(ROUNDS, {
      async ours() {
        const { ms, mb } = await startServer(home);
        sizes.push(mb);
        return ms;
      },
      node: () => timed(() => spawnSync(NODE, ['-e', '0'], { env: { HOME: home } })),
    });
    const idleNode = await converse(
      ['-e', 'console.log(); process.stdin.resume()'],
      home,
      async (_send, read) => void (await read()),
    );
    const size = median(sizes);
    return [
      {
        work: 'MCP server from spawn to the tool list',
        ours,
        peer: node,
        peerName: 'node -e 0',
        unit: 'ms',
        target: `${MOST_TIMES_NODE}× at most`,
        met: ours <= MOST_TIMES_NODE * node,
      },
      {
        work: 'MCP server when idle, resident memory',
        ours: size,
        peer: idleNode.mb,
        peerName: 'an idle Node',
        unit: 'MB',
        target: `under ${MOST_MB} MB`,
        met: size < MOST_MB,
      },
    ];
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
