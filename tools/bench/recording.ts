import { buildSync } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../setup/run.js';
import { growthRow, median, PEAK_KB, type Row } from './rows.ts';
import { NODE } from './subject.ts';

/** The larger is the most that a recording holds. */
const [USUAL_STEPS, MANY_STEPS] = [100, 1000];
const STEPS_PER_FORM = 2;
const ROUNDS = 3;

/** No person could be that quick, so the recorder's machine is fed from its source, with no display. */
const PROGRAM = `
  import { recordForms } from './packages/recorder/src/testing/long-recording.ts';
  const start = performance.now();
  recordForms(Number(process.argv[2]), 'forms.yml').then(({ steps, savingMs }) => {
    const [ms, MB] = [performance.now() - start, ${PEAK_KB} / 1024];
    console.log(JSON.stringify({ steps: steps.length, ms, savingMs, MB }));
  });`;

type Cost = Record<'steps' | 'ms' | 'savingMs' | 'MB', number>;

export function benchmarkRecordingGrowth(): Row[] {
  const cwd = mkdtempSync(join(tmpdir(), 'bench-recording-'));
  const outfile = join(cwd, 'record.cjs');
  const record = (steps: number): Cost => {
    const printed = execFileSync(NODE, [outfile, String(steps / STEPS_PER_FORM)], { cwd, encoding: 'utf8' });
    const cost = JSON.parse(printed) as Cost;
    if (cost.steps !== steps) throw new Error(`${cost.steps} steps were recorded, and not ${steps}`);
    return cost;
  };
  try {
    buildSync({
      stdin: { contents: PROGRAM, resolveDir: root },
      bundle: true,
      platform: 'node',
      target: 'node20',
      external: ['koffi', 'puppeteer-core', 'isolated-vm', 'quickjs-wasi'],
      logLevel: 'error',
      outfile,
    });
    const rounds = Array.from({ length: ROUNDS }, () => [record(USUAL_STEPS), record(MANY_STEPS)] as const);
    const row = (work: string, figure: keyof Cost): Row =>
      growthRow(work, `${USUAL_STEPS} steps`, figure === 'MB' ? 'MB' : 'ms', [
        median(rounds.map(([usual]) => usual[figure])),
        median(rounds.map(([, many]) => many[figure])),
      ]);
    return [
      row(`Judge and save a recording of ${MANY_STEPS} steps`, 'ms'),
      row('Save it once, as after each step', 'savingMs'),
      row(`A recording of ${MANY_STEPS} steps: peak memory`, 'MB'),
    ];
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
