// `npm run bench [GROUP...]` measures each row beside its peer, and prints a table.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { Stage } from './desktop/stage.ts';
import type { Row } from './rows.ts';

async function staged(work: (stage: Stage) => Promise<Row[]>): Promise<Row[]> {
  return (await import('./desktop/stage.ts')).onStage(work);
}

const GROUPS: Record<string, () => Promise<Row[]>> = {
  reads: async () => staged((await import('./desktop/reads.ts')).benchmarkReads),
  page: async () => staged((await import('./desktop/page.ts')).benchmarkPage),
  clicks: async () => staged((await import('./desktop/clicks.ts')).benchmarkClicks),
  scripts: async () => (await import('./sequences.ts')).benchmarkSequences(),
  typescript: async () => (await import('./typescript.ts')).benchmarkTypeScript(),
  server: async () => (await import('./server.ts')).benchmarkServer(),
  shell: async () => (await import('./shell.ts')).benchmarkShell(),
  'http-load': async () => (await import('./http-load.ts')).benchmarkHttpLoad(),
  'batch-growth': async () => (await import('./batches.ts')).benchmarkBatchGrowth(),
  workspace: async () => (await import('./jobs.ts')).benchmarkWorkspace(),
  'sequence-growth': async () => (await import('./sequences.ts')).benchmarkSequenceGrowth(),
  'desktop-growth': async () => (await import('./desktop/growth.ts')).benchmarkDesktopGrowth(),
  jobs: async () => (await import('./jobs.ts')).benchmarkJobs(),
  'jobs-growth': async () => (await import('./jobs.ts')).benchmarkJobGrowth(),
  fleet: async () => (await import('./fleet.ts')).benchmarkFleet(),
};

const figure = (value: number): string => value.toFixed(value < 20 ? 1 : 0);

function tableLine({ work, ours, peer, peerName, unit, target, met, note = '' }: Row): string {
  const ratio = ours < peer ? `${figure(peer / ours)}× less` : `${figure(ours / peer)}× as much`;
  const figures = [`${figure(ours)} ${unit}`, `${figure(peer)} ${unit} (${peerName})`, ratio];
  return `| ${[work, ...figures, `${target}: ${met ? 'met' : 'missed'}`, note].join(' | ')} |`;
}

/** Each group gets a process of its own: one that has grown forks slowly, which would add to both sides of a row. */
async function measureApart(names: string[]): Promise<void> {
  const unknown = names.find((name) => !(name in GROUPS));
  if (unknown)
    throw new Error(`There is no group "${unknown}". There are: ${Object.keys(GROUPS).join(', ')}`);
  console.log('| Work | Ours | Beside | Ratio | Target | Check |\n|---|---|---|---|---|---|');
  for (const name of names) {
    const [code] = (await once(fork(import.meta.filename, [name]), 'exit')) as [number | null];
    if (code !== 0) throw new Error(`The group "${name}" failed`);
  }
}

const asked = process.argv.slice(2);
const ownGroup = process.send && GROUPS[asked[0] ?? ''];
if (ownGroup) for (const row of await ownGroup()) console.log(tableLine(row));
else await measureApart(asked.length > 0 ? asked : Object.keys(GROUPS));
