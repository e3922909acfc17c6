import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { median, type Row } from '../rows.ts';
import { inProject, type Project } from './project.ts';

const ROUNDS = 3;
const GROWTH = 10;

interface Growth {
  what: string;
  size: number;
  /** Sets up work of that size, and gives the arguments of the command that does it. */
  prepare(project: Project, size: number): string[];
}

const GROWTHS: Growth[] = [
  {
    what: 'job steps, each reading the last',
    size: 100,
    prepare(project, size) {
      const step = (_: unknown, index: number): string =>
        `{ id: s${index + 1}, run: 'echo n=\${{ steps.s${index}.outcome }} >> $GITHUB_OUTPUT' }`;
      return ['run-workflow', project.workflow('steps', Array.from({ length: size }, step))];
    },
  },
  {
    what: 'matrix legs',
    size: 25,
    prepare(project, size) {
      const matrix = `strategy: { matrix: { n: [${[...Array(size).keys()].join(', ')}] } }`;
      return ['run-workflow', project.workflow('legs', ['run: echo ${{ matrix.n }}'], matrix)];
    },
  },
  {
    what: 'runs in the registry, listed',
    size: 1000,
    prepare: (project, size) => (fillRegistry(project, size), ['list-workflow-statuses', '--format', 'json']),
  },
  {
    what: 'runs in the registry, and one more launched',
    size: 1000,
    prepare: (project, size) => ['run-workflow', fillRegistry(project, size)],
  },
  {
    what: 'MB of log',
    size: 50,
    prepare: (project, size) => [
      'run-workflow',
      project.workflow('log', [`run: yes a line of output | head -c ${size}000000`]),
    ],
  },
  {
    what: 'files in a worktree',
    size: 1000,
    prepare(project, size) {
      const jobs = `{ work: { steps: [{ run: 'test $(git ls-files src | wc -l) = ${size} && echo edited > src/0/0.ts' }] } }`;
      project.write('worktree.yml', `worktree: true\njobs: ${jobs}\n`);
      project.addFiles(size);
      return ['run-workflow', 'worktree.yml'];
    },
  },
  {
    what: "turns in an agent's stream",
    size: 200,
    prepare(project, size) {
      project.write('../stream.ndjson', agentStream(size));
      project.program('claude', '[ "$1" = auth ] || { cat > /dev/null; cat "$HOME/stream.ndjson"; }');
      project.write('agent.yml', 'jobs: { work: { steps: [{ agent: claude, prompt: Work }] } }\n');
      return ['run-workflow', 'agent.yml'];
    },
  },
];

/** What Claude Code prints for that many turns, each with a sentence, a tool call and its result of 4 kB. */
function agentStream(turns: number): string {
  const turn = (_: unknown, index: number): object[] => [
    {
      type: 'assistant',
      message: {
        id: `message-${index}`,
        content: [
          { type: 'text', text: `I will read file ${index}.` },
          { type: 'tool_use', id: `call-${index}`, name: 'Read', input: { file_path: `src/${index}.ts` } },
        ],
        usage: { input_tokens: 1000, output_tokens: 50 },
      },
    },
    { type: 'user', message: { content: [{ type: 'tool_result', content: 'a line\n'.repeat(600) }] } },
  ];
  return [
    { type: 'system', subtype: 'init', session_id: 'conversation' },
    ...Array.from({ length: turns }, turn).flat(),
    { type: 'assistant', message: { id: 'last', content: [{ type: 'text', text: 'OUTCOME: complete' }] } },
    { type: 'result', subtype: 'success', is_error: false },
  ]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
}

/** Copies the record of a real run, and gives its workflow's path. */
function fillRegistry(project: Project, count: number): string {
  const path = project.workflow('one', ["run: 'true'"]);
  project.weigh('run-workflow', path, '--name', 'run-0');
  const record = readFileSync(join(project.completedRuns, 'run-0/run.json'), 'utf8');
  for (let index = 1; index < count; index++) {
    const folder = join(project.completedRuns, `run-${index}`);
    mkdirSync(folder);
    writeFileSync(join(folder, 'run.json'), record.replaceAll('run-0', `run-${index}`));
  }
  return path;
}

/** Time and peak memory at the usual size, and at ten times it. */
export async function benchmarkJobGrowth(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { what, size, prepare } of GROWTHS) {
    const measure = (count: number): Promise<Record<'ms' | 'MB', number>> =>
      inProject((project) => {
        const args = prepare(project, count);
        const samples = Array.from({ length: ROUNDS }, () => project.weigh(...args));
        return { ms: median(samples.map(({ ms }) => ms)), MB: median(samples.map(({ mb }) => mb)) };
      });
    const [usual, large] = [await measure(size), await measure(GROWTH * size)];
    for (const unit of ['ms', 'MB'] as const) {
      rows.push({
        work: `${unit === 'ms' ? 'Time' : 'Peak memory'} with ${(GROWTH * size).toLocaleString('en')} ${what}`,
        ours: large[unit],
        peer: usual[unit],
        peerName: `with ${size.toLocaleString('en')}`,
        unit,
        target: `${GROWTH}× at most`,
        met: large[unit] <= GROWTH * usual[unit],
      });
    }
  }
  return rows;
}
