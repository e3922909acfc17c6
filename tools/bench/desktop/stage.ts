import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { packageRoot, Progress } from '@terminator-kit/core';
import { openLinuxDriver } from '@terminator-kit/driver-linux';
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { commandPath, NODE } from '../subject.ts';
import { findBusDaemon, type Spent, startCounting } from './cpu.ts';
import type { Program } from './programs.ts';

const WAIT = { timeoutMs: 300_000 };
const XA11Y = 'node_modules/.cache/programs/@crowecawcaw/xa11y/node_modules/@crowecawcaw/xa11y';

/** What one side gave, and the milliseconds that it took. */
export interface Measured<Result> {
  ms: number;
  result: Result;
  spent?: Spent;
}

export interface PeerRequest {
  work: 'walk' | 'list' | 'find' | 'press' | 'dump' | 'sum';
  pid: number;
  /** The button to find or press. */
  name?: string;
  presses?: string[][];
}

export type Peer = <Result>(request: PeerRequest) => Promise<Measured<Result>>;

/** One private display, with our MCP server and both peers on it. */
export interface Stage {
  /** With a `pid` among its arguments, it also says what CPU time was spent. */
  call<Reply>(tool: string, args: Record<string, unknown>): Promise<Measured<Reply>>;
  countCpu(application: number): () => Spent;
  serverPid: number;
  pyatspi: Peer;
  xa11y: Peer;
  /** Runs `work` on a new instance of an application, which no side has read yet. */
  withApplication<T>(program: string | Program, work: (pid: number) => Promise<T>): Promise<T>;
}

export async function onStage<T>(work: (stage: Stage) => Promise<T>): Promise<T> {
  const home = mkdtempSync(join(tmpdir(), 'bench-'));
  const bare = { HOME: home, PATH: process.env.PATH, LANG: 'C.UTF-8' };
  const driver = await Progress.run(WAIT, (progress) =>
    openLinuxDriver({ display: 'private', env: bare }, progress),
  );
  const env = driver.launcher.environment() as Record<string, string>;
  const [pyatspi, endPyatspi] = startPeer('/usr/bin/python3', 'pyatspi-peer.py', [], env);
  const [xa11y, endXa11y] = startPeer(process.execPath, 'xa11y-peer.ts', [join(packageRoot(), XA11Y)], env);
  const client = new Client({ name: 'bench', version: '1' });
  const args = [commandPath('terminator-mcp-agent')];
  const transport = new StdioClientTransport({ command: NODE, args, env, stderr: 'ignore' });

  const withApplication = async <R>(
    program: string | Program,
    use: (pid: number) => Promise<R>,
  ): Promise<R> => {
    const { command, title } =
      typeof program === 'string'
        ? { command: [program], title: '' }
        : program(mkdtempSync(join(home, 'files-')));
    const [name = '', ...flags] = command;
    const launched = await Progress.run(WAIT, (progress) => driver.launcher.launch(name, flags, progress));
    const shown = (): ReturnType<typeof driver.windows.list>[number] | undefined =>
      driver.windows.list().find((window) => launched.owns(window.pid) && window.title.includes(title));
    const { pid, handle } = await Progress.run(WAIT, (progress) => progress.poll(20, shown));
    try {
      await Progress.run(WAIT, async (progress) => {
        await progress.poll(20, async () =>
          (await driver.tree.applications(progress)).some((owner) => owner.pid === pid),
        );
        await driver.windows.drain(handle, progress);
      });
      return await use(pid);
    } finally {
      process.kill(pid, 'SIGKILL');
      await Progress.run(WAIT, (progress) => progress.poll(20, () => !shown()));
    }
  };

  try {
    await client.connect(transport);
    const [server, bus] = [transport.pid ?? 0, findBusDaemon(home)];
    const countCpu = (application: number): (() => Spent) => startCounting({ application, bus, server });
    return await work({
      pyatspi,
      xa11y,
      withApplication,
      serverPid: server,
      countCpu,
      async call<Reply>(tool: string, given: Record<string, unknown>) {
        const stopCounting = typeof given.pid === 'number' ? countCpu(given.pid) : undefined;
        return { ...(await callTool<Reply>(client, tool, given)), spent: stopCounting?.() };
      },
    });
  } finally {
    endPyatspi();
    endXa11y();
    await client.close();
    await driver.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function callTool<Reply>(client: Client, name: string, args: object): Promise<Measured<Reply>> {
  const start = performance.now();
  const reply = await client.callTool({ name, arguments: { ...args } }, undefined, {
    timeout: WAIT.timeoutMs,
  });
  const [{ text }] = reply.content as [{ text: string }];
  if (reply.isError) throw new Error(`${name} failed: ${text}`);
  const result = JSON.parse(text) as Reply;
  return { result, ms: performance.now() - start };
}

function startPeer(
  program: string,
  script: string,
  args: string[],
  env: NodeJS.ProcessEnv,
): [ask: Peer, end: () => void] {
  const child = spawn(program, [join(import.meta.dirname, script), ...args], {
    env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ask: Peer = async (request) => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const answer = await Progress.run({ ...WAIT, what: script }, (progress) => progress.race(answers.next()));
    if (answer.done) throw new Error(`${script} ended without answering`);
    return JSON.parse(answer.value) as Measured<never>;
  };
  return [ask, () => child.kill('SIGKILL')];
}
