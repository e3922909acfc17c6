// `npm run bench fleet`: Temporal's development server and its workers, all on this machine.
import { packageRoot, Progress } from '@terminator-kit/core';
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { type Row, sideBySide, timed } from './rows.ts';
import { commandPath, NODE } from './subject.ts';

const WAITING = { rows: 16, delayMs: 3000 };
const EMPTY_ROWS = 20;
const ROUNDS = 3;
/** The share of a perfect speed-up that counts as scaling. */
const LEAST_EFFICIENCY = 0.75;
const MOST_OVERHEAD_MS = 500;

/** A server, a folder to work in, and the processes to end afterwards. */
class Bench {
  readonly #folder = mkdtempSync(join(tmpdir(), 'fleet-bench-'));
  readonly #children: ChildProcess[] = [];
  readonly #env: NodeJS.ProcessEnv = {
    HOME: this.#folder,
    PATH: [process.env.PATH, join(packageRoot(), 'node_modules/.cache/programs/conda-forge/bin')].join(
      delimiter,
    ),
    TEMPORAL_VERSION_CHECK_DISABLED: '1',
  };
  #batches = 0;

  async startServer(): Promise<void> {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const { port } = probe.address() as AddressInfo;
    await once(probe.close(), 'close');
    this.#env.TEMPORAL_ADDRESS = `127.0.0.1:${port}`;
    const flags = ['--headless', '--port', String(port), '--db-filename', 'fleet.db'];
    await this.#start('temporal', ['server', 'start-dev', ...flags], /Server: +\S+:\d+/);
  }

  addWorker(): Promise<void> {
    return this.#start(NODE, [commandPath('terminator'), 'fleet', 'worker'], /is taking runs/);
  }

  /** Gives the name of a sequence that only waits. */
  sequence(delayMs: number): string {
    const steps = [{ tool_name: 'delay', arguments: { delay_ms: delayMs } }];
    writeFileSync(
      join(this.#folder, `wait-${delayMs}.json`),
      JSON.stringify({ variables: { n: {} }, steps }),
    );
    return `wait-${delayMs}.json`;
  }

  /** It rejects unless the command exits with 0. */
  terminator(...args: string[]): Promise<unknown> {
    const options = { cwd: this.#folder, env: this.#env, timeout: 600_000 };
    return promisify(execFile)(NODE, [commandPath('terminator'), ...args], options);
  }

  /** The time from the command's start to its last result. */
  async batch(sequence: string, rows: number, workers: number): Promise<number> {
    const name = `rows-${++this.#batches}`;
    writeFileSync(join(this.#folder, `${name}.csv`), ['n', ...Array(rows).keys()].join('\n'));
    const each = ['--each', `${name}.csv`, '--results', name];
    const ms = await timed(() => this.terminator('fleet', 'submit', sequence, ...each, '--wait'));
    const used = readFileSync(join(this.#folder, name), 'utf8').match(/"worker":"[^"]+"/g) ?? [];
    if (used.length !== rows || new Set(used).size !== workers)
      throw new Error(`${name} did not use every worker`);
    return ms;
  }

  async close(): Promise<void> {
    const running = this.#children.filter(({ pid, exitCode }) => pid !== undefined && exitCode === null);
    await Promise.all(running.map((child) => (child.kill('SIGKILL'), once(child, 'exit'))));
    rmSync(this.#folder, { recursive: true, force: true });
  }

  async #start(program: string, args: string[], ready: RegExp): Promise<void> {
    const child = spawn(program, args, {
      cwd: this.#folder,
      env: this.#env,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    this.#children.push(child);
    await once(child, 'spawn');
    let printed = '';
    child.stdout.on('data', (chunk) => (printed += chunk));
    await Progress.run({ timeoutMs: 120_000, what: `Starting ${args.join(' ')}` }, (progress) =>
      progress.poll(50, () => ready.test(printed)),
    );
  }
}

export async function benchmarkFleet(): Promise<Row[]> {
  const bench = new Bench();
  try {
    await bench.startServer();
    await bench.addWorker();
    return [...(await overhead(bench)), ...(await throughput(bench))];
  } finally {
    await bench.close();
  }
}

async function overhead(bench: Bench): Promise<Row[]> {
  const empty = bench.sequence(0);
  const inputs = ['--inputs', '{"n": 0}'];
  const { local, alone, inBatch } = await sideBySide(ROUNDS, {
    local: () => timed(() => bench.terminator('mcp', 'run', empty, ...inputs)),
    alone: () => timed(() => bench.terminator('fleet', 'submit', empty, ...inputs, '--wait')),
    inBatch: async () => (await bench.batch(empty, EMPTY_ROWS, 1)) / EMPTY_ROWS,
  });
  const beside = { peer: local, peerName: 'terminator mcp run', unit: 'ms' } as const;
  return [
    {
      work: `Fleet: an empty run, as one of ${EMPTY_ROWS} rows on one worker`,
      ours: inBatch,
      ...beside,
      target: `Adds under ${MOST_OVERHEAD_MS} ms`,
      met: inBatch - local < MOST_OVERHEAD_MS,
    },
    {
      work: 'Fleet: an empty run, from `submit --wait` to its exit',
      ours: alone,
      ...beside,
      target: `Adds under ${4 * MOST_OVERHEAD_MS} ms`,
      met: alone - local < 4 * MOST_OVERHEAD_MS,
    },
  ];
}

async function throughput(bench: Bench): Promise<Row[]> {
  const { rows, delayMs } = WAITING;
  const waiting = bench.sequence(delayMs);
  const results: Row[] = [];
  let started = 1;
  for (const workers of [1, 2, 4]) {
    for (; started < workers; started++) await bench.addWorker();
    const ours = await bench.batch(waiting, rows, workers);
    const ideal = (rows * delayMs) / workers;
    results.push({
      work: `Fleet: ${rows} rows that wait ${delayMs / 1000} s, on ${workers} worker${workers > 1 ? 's' : ''}`,
      ours,
      peer: ideal,
      peerName: 'the waits alone, evenly shared',
      unit: 'ms',
      target: `${LEAST_EFFICIENCY * 100}% of the time is work`,
      met: ideal / ours >= LEAST_EFFICIENCY,
      note: `${((rows * 60_000) / ours).toFixed(1)} rows a minute`,
    });
  }
  return results;
}
