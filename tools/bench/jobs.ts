import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ACT_ARGUMENTS, ACT_ENV } from '../github-cases/act.ts';
import { pathWithPrograms } from '../setup/run.js';
import { median, PEAK_KB, type Row, sideBySide, timed } from './rows.ts';
import { commandPath, NODE } from './subject.ts';

const ROUNDS = 11;
const GROWTH_ROUNDS = 3;
const FURTHER_STEPS = 100;
const MOST_TIMES_NODE = 5;
const MOST_TIMES_BASH = 2;
const GROWTH = 10;
const WORKSPACE_FILES = 10_000;
const MOST_WORKSPACE_MS = 1000;

/** Has a Node report its peak memory, in kilobytes, on descriptor 3. */
const WEIGH = `--import=data:text/javascript,${encodeURIComponent(`import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, ${PEAK_KB}));`)}`;

/** For a Node with nothing loaded, since a larger process takes longer to fork. */
const BARE_STEPS = `for (let step = 0; step < ${FURTHER_STEPS}; step++)
  child_process.execFileSync('bash', ['-c', 'true'], { stdio: 'ignore' })`;

/** A git repository with a home and a registry of its own. */
class Project {
  readonly path = mkdtempSync(join(tmpdir(), 'bench-jobs-'));
  readonly #cwd = join(this.path, 'repository');
  readonly #env = { ...ACT_ENV, HOME: this.path, PATH: pathWithPrograms() };

  constructor() {
    mkdirSync(join(this.#cwd, '.github/workflows'), { recursive: true });
    this.run('git', 'init');
    this.#commit();
  }

  /** Writes a workflow of one job, and gives its path. */
  workflow(name: string, steps: string[], keys = ''): string {
    const path = `.github/workflows/${name}.yml`;
    const list = steps.map((step) => `      - ${step}\n`).join('');
    writeFileSync(
      join(this.#cwd, path),
      `on: push\njobs:\n  work:\n    runs-on: ubuntu-latest\n    ${keys}\n    steps:\n${list}`,
    );
    return path;
  }

  /** Commits that many files of 2 kB, a hundred to a folder, and then edits one. */
  addFiles(count: number): void {
    for (let index = 0; index < count; index++) {
      const folder = join(this.#cwd, `src/${Math.floor(index / 100)}`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `${index}.ts`), `export const n = ${index};\n`.repeat(90));
    }
    this.run('git', 'add', '--all');
    this.#commit();
    this.run('git', 'gc', '--quiet');
    writeFileSync(join(this.#cwd, 'src/0/0.ts'), 'edited');
  }

  #commit(): void {
    const settings = ['user.name=Bench', 'user.email=bench@example.invalid', 'gc.auto=0'];
    this.run('git', ...settings.flatMap((setting) => ['-c', setting]), 'commit', '--allow-empty', '-qmFiles');
  }

  /** Throws unless the program succeeds. */
  run(program: string, ...args: string[]): string {
    return execFileSync(program, args, { cwd: this.#cwd, env: this.#env, encoding: 'utf8', stdio: 'pipe' });
  }

  /** The milliseconds of a command, which must print `mark` once for each of `count` steps. */
  time(mark: string, count: number, program: string, ...args: string[]): Promise<number> {
    return timed(() => {
      const found = this.run(program, ...args).split(mark).length - 1;
      if (found !== count) throw new Error(`${program} ran ${found} steps of ${count}`);
    });
  }

  weigh(...args: string[]): { ms: number; mb: number } {
    const start = performance.now();
    const { status, output } = spawnSync(NODE, [WEIGH, commandPath('workflow-mcp'), ...args], {
      cwd: this.#cwd,
      env: this.#env,
      stdio: ['ignore', 'ignore', 'inherit', 'pipe'],
    });
    if (status !== 0) throw new Error(`workflow-mcp ${args.join(' ')} exited with ${status}`);
    return { ms: performance.now() - start, mb: Number(output[3]) / 1024 };
  }

  get completedRuns(): string {
    return join(this.path, '.workflow-mcp/workspaces/default/completed');
  }
}

async function inProject<T>(work: (project: Project) => Promise<T> | T): Promise<T> {
  const project = new Project();
  try {
    return await work(project);
  } finally {
    rmSync(project.path, { recursive: true, force: true });
  }
}

/** A one-step job from the command line, and each step after the first. */
export function benchmarkJobs(): Promise<Row[]> {
  return inProject(async (project) => {
    const file = (count: number): string =>
      project.workflow(`steps-${count}`, Array(count).fill("run: 'true'"));
    const ours =
      (count: number, path = file(count)) =>
      () =>
        project.time('✔ work › ', count, NODE, commandPath('workflow-mcp'), 'run-workflow', path);
    const act =
      (count: number, path = file(count)) =>
      () =>
        project.time('Success - Main', count, 'act', `--workflows=${path}`, ...ACT_ARGUMENTS);
    const ms = await sideBySide(ROUNDS, {
      node: () => timed(() => project.run(NODE, '-e', '0')),
      one: ours(1),
      many: ours(1 + FURTHER_STEPS),
      actOne: act(1),
      bash: () => timed(() => project.run(NODE, '-e', BARE_STEPS)),
    });
    const actStep = ((await act(1 + FURTHER_STEPS)()) - ms.actOne) / FURTHER_STEPS;
    const [step, bash] = [(ms.many - ms.one) / FURTHER_STEPS, (ms.bash - ms.node) / FURTHER_STEPS];
    return [
      {
        work: 'A one-step job from the CLI',
        ours: ms.one,
        peer: ms.node,
        peerName: 'node -e 0',
        unit: 'ms',
        target: `${MOST_TIMES_NODE}× at most`,
        met: ms.one <= MOST_TIMES_NODE * ms.node,
        note: `act takes ${ms.actOne.toFixed(0)} ms`,
      },
      {
        work: 'Each further step',
        ours: step,
        peer: bash,
        peerName: 'bash -c true, started by Node',
        unit: 'ms',
        target: `${MOST_TIMES_BASH}× at most`,
        met: step <= MOST_TIMES_BASH * bash,
        note: `act takes ${actStep.toFixed(1)} ms`,
      },
    ];
  });
}

/** What a workspace adds to a run: reading the edits, the checkout, and its removal. */
export function benchmarkWorkspace(): Promise<Row[]> {
  return inProject(async (project) => {
    const path = project.workflow('checkout', [
      'uses: actions/checkout@v4',
      'run: grep -q edited src/0/0.ts',
    ]);
    project.addFiles(WORKSPACE_FILES);
    const run = (...flags: string[]): Promise<number> =>
      project.time('✔ work › ', 2, NODE, commandPath('workflow-mcp'), 'run-workflow', path, ...flags);
    const ms = await sideBySide(ROUNDS, { hosted: () => run(), inPlace: () => run('--in-place') });
    return [
      {
        work: `A job that checks out ${WORKSPACE_FILES.toLocaleString('en')} files`,
        ours: ms.hosted,
        peer: ms.inPlace,
        peerName: 'with --in-place',
        unit: 'ms',
        target: `${MOST_WORKSPACE_MS} ms more at most`,
        met: ms.hosted - ms.inPlace <= MOST_WORKSPACE_MS,
      },
    ];
  });
}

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
];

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
        const samples = Array.from({ length: GROWTH_ROUNDS }, () => project.weigh(...args));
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
