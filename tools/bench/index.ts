// `npm run bench -- [GROUP...] [--node 20] [--checkout]` measures each row beside its peer, and prints a table.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { root } from '../setup/run.js';
import type { Stage } from './desktop/stage.ts';
import { install, NODES, pack } from './install.ts';
import type { Row } from './rows.ts';
import type { Subject } from './subject.ts';

async function staged(work: (stage: Stage) => Promise<Row[]>): Promise<Row[]> {
  return (await import('./desktop/stage.ts')).onStage(work);
}

const GROUPS: Record<string, () => Promise<Row[]>> = {
  reads: async () => staged((await import('./desktop/reads.ts')).benchmarkReads),
  page: async () => staged((await import('./desktop/page.ts')).benchmarkPage),
  documents: async () => staged((await import('./desktop/documents.ts')).benchmarkDocuments),
  clicks: async () => staged((await import('./desktop/clicks.ts')).benchmarkClicks),
  scripts: async () => (await import('./sequences.ts')).benchmarkSequences(),
  typescript: async () => (await import('./typescript.ts')).benchmarkTypeScript(),
  server: async () => (await import('./server.ts')).benchmarkServer(),
  shell: async () => (await import('./shell.ts')).benchmarkShell(),
  'http-load': async () => (await import('./http-load.ts')).benchmarkHttpLoad(),
  'batch-growth': async () => (await import('./batches.ts')).benchmarkBatchGrowth(),
  workspace: async () => (await import('./jobs/workspace.ts')).benchmarkWorkspace(),
  'sequence-growth': async () => (await import('./sequences.ts')).benchmarkSequenceGrowth(),
  'desktop-growth': async () => (await import('./desktop/growth.ts')).benchmarkDesktopGrowth(),
  'table-growth': async () => (await import('./desktop/growth.ts')).benchmarkTableGrowth(),
  'recording-growth': async () => (await import('./recording.ts')).benchmarkRecordingGrowth(),
  jobs: async () => (await import('./jobs/start.ts')).benchmarkJobs(),
  ci: async () => (await import('./jobs/ci.ts')).benchmarkCi(),
  'jobs-growth': async () => (await import('./jobs/growth.ts')).benchmarkJobGrowth(),
  fleet: async () => (await import('./fleet.ts')).benchmarkFleet(),
};

const figure = (value: number): string => value.toFixed(value < 20 ? 1 : 0);

const ratioOf = ({ ours, peer }: Row): string =>
  ours < peer ? `${figure(peer / ours)}× less` : `${figure(ours / peer)}× as much`;

/** One row as each Node measured it. The worse is given in full. */
function tableLine(measured: [node: string, row: Row][]): string {
  const badness = ([, { ours, peer, met }]: [string, Row]): number => (met ? 0 : 1e6) + ours / peer;
  const [worse, ...others] = measured.toSorted((a, b) => badness(b) - badness(a));
  if (!worse) return '';
  const [node, row] = worse;
  const { work, ours, peer, peerName, unit, target, met, note = '' } = row;
  const figures = [`${figure(ours)} ${unit}`, `${figure(peer)} ${unit} (${peerName})`, ratioOf(row)];
  const elsewhere = others.map(
    ([name, other]) => `${name}: ${figure(other.ours)} ${unit}, ${ratioOf(other)}`,
  );
  return `| ${[work, node, ...figures, `${target}: ${met ? 'met' : 'missed'}`, elsewhere.join('; '), note].join(' | ')} |`;
}

/** Each group gets a process of its own: one that has grown forks slowly, which would add to both sides of a row. */
async function measureApart(group: string, subject: Subject): Promise<Row[]> {
  const env: NodeJS.ProcessEnv = { ...process.env, BENCH_SUBJECT: JSON.stringify(subject) };
  // Every Node would read these at its start, which flatters a ratio to `node -e 0`.
  delete env.NODE_EXTRA_CA_CERTS;
  const child = fork(import.meta.filename, [group], { env });
  let rows: Row[] = [];
  child.on('message', (message: Row[]) => (rows = message));
  const [code] = (await once(child, 'close')) as [number | null];
  if (code !== 0) throw new Error(`The group "${group}" failed`);
  return rows;
}

function known(kind: string, asked: string[], table: object): string[] {
  const names = Object.keys(table);
  const unknown = asked.find((name) => !names.includes(name));
  if (unknown) throw new Error(`There is no ${kind} "${unknown}". There are: ${names.join(', ')}`);
  return asked.length > 0 ? asked : names;
}

async function measure(groups: string[], nodes: string[], inCheckout: boolean): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'bench-package-'));
  try {
    const tarball = inCheckout ? undefined : pack(folder);
    const subjects = nodes.map((name): [string, Subject] => {
      const node = NODES[name] ?? '';
      return [
        name,
        tarball ? install(tarball, node, join(folder, name), groups.includes('fleet')) : { node, root },
      ];
    });
    console.log(`${availableParallelism()} × ${cpus()[0]?.model}, load ${figure(loadavg()[0] ?? 0)}\n`);
    console.log(
      `| Work | Node | Ours | Beside | Ratio | Target | Other Node | Check |\n${'|---'.repeat(8)}|`,
    );
    for (const group of groups) {
      const measured: [string, Row][] = [];
      for (const [name, subject] of subjects)
        for (const row of await measureApart(group, subject)) measured.push([name, row]);
      for (const work of new Set(measured.map(([, row]) => row.work)))
        console.log(tableLine(measured.filter(([, row]) => row.work === work)));
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    node: { type: 'string', multiple: true, default: [] },
    checkout: { type: 'boolean', default: false },
  },
});
const ownGroup = process.send && GROUPS[positionals[0] ?? ''];
if (ownGroup) process.send?.(await ownGroup(), () => process.disconnect?.());
else await measure(known('group', positionals, GROUPS), known('Node', values.node, NODES), values.checkout);
