import { execFile, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { median, PEAK_KB, type Row, sideBySide, timed } from './rows.ts';
import { commandPath, NODE } from './subject.ts';

const ROUNDS = 7;
const WARM_STEPS = 200;
const [USUAL_STEPS, MANY_STEPS] = [100, 1000];
const GROWTH = MANY_STEPS / USUAL_STEPS;

/** Has the command leave its peak memory, in kilobytes, in the file `peak`. */
const NOTE_PEAK = `data:text/javascript,${encodeURIComponent(`import { writeFileSync } from 'node:fs';
  process.on('exit', () => writeFileSync('peak', ${PEAK_KB}));`)}`;

/** Runs `steps` scripts that each add one to a count, with a result kept and the state saved after each. */
async function count(steps: number): Promise<{ ms: number; runMs: number; mb: number }> {
  const folder = mkdtempSync(join(tmpdir(), 'bench-sequence-'));
  const step = (_: unknown, at: number): object => ({
    id: `step_${at}`,
    if: `count == ${at}`,
    tool_name: 'run_command',
    arguments: { engine: 'javascript', run: 'return { count: count + 1 }' },
  });
  try {
    const sequence = { inputs: { count: 0 }, steps: Array.from({ length: steps }, step) };
    writeFileSync(join(folder, 'count.json'), JSON.stringify(sequence, null, 2));
    const args = ['--import', NOTE_PEAK, commandPath('terminator'), 'mcp', 'run', 'count.json', '--json'];
    const options = { cwd: folder, env: { HOME: folder }, maxBuffer: 2 ** 26, timeout: 120_000 };
    const started = performance.now();
    const { stdout } = await promisify(execFile)(NODE, args, options);
    const ms = performance.now() - started;
    const record = JSON.parse(stdout) as { env: { count: number }; total_duration_ms: number };
    if (record.env.count !== steps) throw new Error(`${record.env.count} of ${steps} steps ran`);
    return {
      ms,
      runMs: record.total_duration_ms,
      mb: Number(readFileSync(join(folder, 'peak'), 'utf8')) / 1024,
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** What a JavaScript step costs once the run's Node process is there. */
export async function benchmarkSequences(): Promise<Row[]> {
  const { one, many, node } = await sideBySide(ROUNDS, {
    one: async () => (await count(1)).runMs,
    many: async () => (await count(1 + WARM_STEPS)).runMs,
    node: () => timed(() => spawnSync(NODE, ['-e', '0'])),
  });
  const ours = (many - one) / WARM_STEPS;
  return [
    {
      work: 'A warm JavaScript step',
      ours,
      peer: node,
      peerName: 'node -e 0',
      unit: 'ms',
      target: 'a quarter at most',
      met: ours <= node / 4,
      note: `${WARM_STEPS} steps, each with a condition and its state saved`,
    },
  ];
}

/** A whole command's time and peak memory at ten times the steps. Its start-up is left out of the time. */
export async function benchmarkSequenceGrowth(): Promise<Row[]> {
  const peaks = { usual: [] as number[], many: [] as number[] };
  const side =
    (steps: number, sizes: number[] = []) =>
    async (): Promise<number> => {
      const { ms, mb } = await count(steps);
      sizes.push(mb);
      return ms;
    };
  const { one, usual, many } = await sideBySide(ROUNDS, {
    one: side(1),
    usual: side(USUAL_STEPS, peaks.usual),
    many: side(MANY_STEPS, peaks.many),
  });
  const row = (measure: string, unit: Row['unit'], ours: number, peer: number, note: string): Row => ({
    work: `A sequence of 1,000 steps: ${measure}`,
    ours,
    peer,
    peerName: `${USUAL_STEPS} steps`,
    unit,
    target: `${GROWTH}× at most`,
    met: ours <= GROWTH * peer,
    note,
  });
  return [
    row('time', 'ms', many - one, usual - one, `less the ${Math.round(one)} ms of a one-step run`),
    row('peak memory', 'MB', median(peaks.many), median(peaks.usual), "the command's own process"),
  ];
}
