import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  eventually,
  runBin,
  startBin,
  succeeded,
  temporaryFolder,
  temporaryHome,
} from '../../support/index.ts';

export function isRunning(pid: number): boolean {
  const state = spawnSync('ps', ['-o', 'state=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim();
  return state !== '' && !state.startsWith('Z');
}

/** A shell line that holds a step until the test calls `release(name)`. */
export const holdUntil = (name: string) =>
  `until [ -e "$MARKS/${name}" ]; do [ -d "$MARKS" ] || exit 1; sleep 0.05; done`;

/** A git repository with its own home, registry and tmux server. Steps leave their marks in `$MARKS`. */
export function project(files: Record<string, string> = {}, extraEnv: Record<string, string> = {}) {
  const marks = temporaryFolder();
  const home = temporaryHome({
    MARKS: marks,
    TMUX_TMPDIR: temporaryFolder(),
    GIT_CONFIG_NOSYSTEM: '1',
    ...extraEnv,
  });
  const { env } = home;
  const cwd = join(home.path, 'my project');
  const registry = join(home.path, '.workflow-mcp');
  const write = (name: string, text: string) => {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  };
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  const commit = () => [git('add', '-A'), git('commit', '-qm', 'Change')];
  for (const [name, text] of Object.entries({ 'notes.txt': 'one\n', ...files })) write(name, text);
  git('init', '-qb', 'main');
  commit();

  const cli = (...args: string[]) => runBin('workflow-mcp', args, { env, cwd });
  const mark = (name: string) =>
    existsSync(join(marks, name)) ? readFileSync(join(marks, name), 'utf8') : '';
  const directoryOf = (key: string) =>
    ['running', 'completed', 'error', 'waiting']
      .map((stage) => join(registry, 'workspaces/default', stage, key))
      .find(existsSync);
  /** As a host reads it: straight from the file. */
  const record = (key: string) => {
    try {
      return JSON.parse(readFileSync(join(directoryOf(key) ?? marks, 'run.json'), 'utf8'));
    } catch (error) {
      if (error.code !== 'ENOENT') throw error;
    }
  };
  const tmux = (...args: string[]) =>
    spawnSync('tmux', ['-u', ...args], { env, cwd, encoding: 'utf8' }).stdout;
  return {
    ...{ env, cwd, registry, marks, write, git, commit, cli, mark, directoryOf, record, tmux },
    ok: (...args: string[]) => succeeded(cli(...args)),
    start: (...args: string[]) => startBin('workflow-mcp', args, { env, cwd }),
    read: (name: string) => readFileSync(join(cwd, name), 'utf8'),
    marked: (name: string) => eventually(() => (mark(name).endsWith('\n') ? mark(name).trim() : undefined)),
    release: (name: string) => writeFileSync(join(marks, name), ''),
    statuses: async (...flags: string[]) =>
      JSON.parse(await succeeded(cli('list-workflow-statuses', '--format', 'json', ...flags))),
    finished: (key: string) =>
      eventually(() => /\/(completed|error|waiting)\//.test(directoryOf(key) ?? '') && record(key)),
  };
}

export type Project = ReturnType<typeof project>;

export const TMUX_LAUNCH = `launch-command: 'workflow-mcp launch-process --launcher \${WORKFLOW_LAUNCHER:-tmux} --name "{name}" --command "{command}"'`;

/** Puts a shell script on the project's PATH. */
export function standIn({ env }: Project, name: string, script: string) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, name), `#!/bin/bash\n${script}\n`, { mode: 0o755 });
  env.PATH = `${folder}:${env.PATH}`;
}
