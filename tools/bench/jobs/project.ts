import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { ACT_ARGUMENTS, ACT_ENV } from '../../github-cases/act.ts';
import { pathWithPrograms } from '../../setup/run.js';
import { PEAK_KB } from '../rows.ts';
import { commandPath, NODE } from '../subject.ts';

/** Has a Node report its peak memory, in kilobytes, on descriptor 3. */
const WEIGH = `--import=data:text/javascript,${encodeURIComponent(`import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, ${PEAK_KB}));`)}`;

/** A git repository with a home and a registry of its own. */
export class Project {
  readonly path = mkdtempSync(join(tmpdir(), 'bench-jobs-'));
  readonly #cwd = join(this.path, 'repository');
  readonly #env = {
    ...ACT_ENV,
    HOME: this.path,
    PATH: [join(this.path, 'bin'), dirname(NODE), pathWithPrograms()].join(delimiter),
  };

  constructor() {
    mkdirSync(this.#cwd);
    this.run('git', 'init');
    this.commit();
  }

  write(path: string, text: string, mode?: number): void {
    mkdirSync(dirname(join(this.#cwd, path)), { recursive: true });
    writeFileSync(join(this.#cwd, path), text, { mode });
  }

  /** Puts a shell script on the PATH. */
  program(name: string, script: string): void {
    this.write(`../bin/${name}`, `#!/bin/sh\n${script}\n`, 0o755);
  }

  /** Writes a workflow of one job, and gives its path. */
  workflow(name: string, steps: string[], keys = ''): string {
    const path = `.github/workflows/${name}.yml`;
    const list = steps.map((step) => `      - ${step}\n`).join('');
    this.write(
      path,
      `on: push\njobs:\n  work:\n    runs-on: ubuntu-latest\n    ${keys}\n    steps:\n${list}`,
    );
    return path;
  }

  /** Commits that many files of 2 kB, a hundred to a folder, and all else that is there. */
  addFiles(count: number): void {
    for (let index = 0; index < count; index++)
      this.write(`src/${Math.floor(index / 100)}/${index}.ts`, `export const n = ${index};\n`.repeat(90));
    this.commit();
    this.run('git', 'gc', '--quiet');
  }

  commit(): void {
    const settings = ['user.name=Bench', 'user.email=bench@example.invalid', 'gc.auto=0'];
    this.run('git', 'add', '--all');
    this.run('git', ...settings.flatMap((setting) => ['-c', setting]), 'commit', '--allow-empty', '-qmFiles');
  }

  /** Throws unless the program succeeds. */
  run(program: string, ...args: string[]): string {
    return execFileSync(program, args, { cwd: this.#cwd, env: this.#env, encoding: 'utf8', stdio: 'pipe' });
  }

  /** Runs a workflow, in which `steps` steps must pass, and gives what it printed. */
  ours(path: string, steps: number, ...flags: string[]): string {
    const printed = this.run(NODE, commandPath('workflow-mcp'), 'run-workflow', path, ...flags);
    return withSteps(printed, /^✔ work.* › /gm, steps);
  }

  /** The same with act. */
  act(path: string, steps: number, flags = ACT_ARGUMENTS): string {
    return withSteps(this.run('act', `--workflows=${path}`, ...flags), /Success - Main/g, steps);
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

function withSteps(printed: string, mark: RegExp, steps: number): string {
  const passed = printed.match(mark)?.length ?? 0;
  if (passed !== steps) throw new Error(`${passed} steps of ${steps} passed:\n${printed}`);
  return printed;
}

export async function inProject<T>(work: (project: Project) => Promise<T> | T): Promise<T> {
  const project = new Project();
  try {
    return await work(project);
  } finally {
    rmSync(project.path, { recursive: true, force: true });
  }
}
