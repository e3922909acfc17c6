import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import writeWorkbook from 'write-excel-file/node';
import type { Row } from './rows.ts';
import { commandPath, NODE } from './subject.ts';

const [USUAL_ROWS, MANY_ROWS] = [1000, 10_000];
const GROWTH = MANY_ROWS / USUAL_ROWS;

/** Has the command leave its CPU time, in milliseconds, in the file `cpu`. */
const NOTE_CPU = `data:text/javascript,${encodeURIComponent(`import { writeFileSync } from 'node:fs';
  process.on('exit', () => writeFileSync('cpu', String((process.cpuUsage().user + process.cpuUsage().system) / 1000)));`)}`;

interface Batch {
  format: 'csv' | 'xlsx';
  secret: boolean;
}

/** The CPU time of running and exporting `count` rows that do nothing, and of a second run that finds them done. */
async function enter(count: number, { format, secret }: Batch): Promise<{ first: number; again: number }> {
  const folder = mkdtempSync(join(tmpdir(), 'bench-batch-'));
  const table = [
    ['name', 'amount', 'code'],
    ...Array.from({ length: count }, (_, n) => [`Name ${n}`, n, `GIFT-${n}-X`]),
  ];
  const sequence = {
    variables: { name: {}, amount: { type: 'number' }, code: { secret } },
    steps: [{ tool_name: 'delay', arguments: { delay_ms: 0 } }],
  };
  const flags = ['--each', `rows.${format}`, '--export', `done.${format}`];
  const run = async (): Promise<number> => {
    const args = ['--import', NOTE_CPU, commandPath('terminator'), 'mcp', 'run', 'flow.json', ...flags];
    await promisify(execFile)(NODE, args, {
      cwd: folder,
      env: { HOME: folder },
      maxBuffer: 2 ** 26,
      timeout: 600_000,
    });
    return Number(readFileSync(join(folder, 'cpu'), 'utf8'));
  };
  try {
    writeFileSync(join(folder, 'flow.json'), JSON.stringify(sequence));
    writeFileSync(
      join(folder, `rows.${format}`),
      format === 'csv' ? table.join('\n') : await writeWorkbook(table).toBuffer(),
    );
    return { first: await run(), again: await run() };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function benchmarkBatchGrowth(): Promise<Row[]> {
  const batches: Batch[] = [
    { format: 'csv', secret: false },
    { format: 'xlsx', secret: true },
  ];
  const rows: Row[] = [];
  for (const batch of batches) {
    const [usual, many] = [await enter(USUAL_ROWS, batch), await enter(MANY_ROWS, batch)];
    for (const round of ['first', 'again'] as const)
      rows.push({
        work: `10,000 rows of ${batch.format}${batch.secret ? ', each with a secret' : ''}: ${round}`,
        ours: many[round],
        peer: usual[round],
        peerName: '1,000 rows',
        unit: 'ms',
        target: `${GROWTH}× at most`,
        met: many[round] <= GROWTH * usual[round],
        note: "the command's CPU time",
      });
  }
  return rows;
}
