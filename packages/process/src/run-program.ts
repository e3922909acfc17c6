import { AutomationError, Progress, systemCode } from '@terminator-kit/core';
import { endGroup, spawnGroup } from './process-group.ts';
import { once } from 'node:events';

export interface ProgramOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** Told of the process group; what it gives back is called when the program has ended. */
  track?: (leaderPid: number) => () => void;
}

export interface ProgramResult {
  exitCode: number;
  stdout: string;
  stderr: string;
}

const DRAIN_MS = 1000;

/** Runs a helper program, such as git or tmux, to its end with no terminal. */
export async function runProgram(
  program: string,
  args: readonly string[],
  options: ProgramOptions = {},
): Promise<ProgramResult> {
  const { cwd, env, signal, timeoutMs = 30_000 } = options;
  const child = spawnGroup(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const untrack = child.pid === undefined ? undefined : options.track?.(child.pid);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text: string) => (output[name] += text));
  }
  // A daemon that the program started may hold its pipes open.
  child.once('exit', () =>
    setTimeout(
      () => setImmediate(() => [child.stdout, child.stderr].forEach((pipe) => pipe?.destroy())),
      DRAIN_MS,
    ).unref(),
  );
  const closed = once(child, 'close') as Promise<[number | null]>;
  closed.catch(() => undefined);
  try {
    const [exitCode] = await Progress.run({ signal, timeoutMs, what: program }, (progress) =>
      progress.race(closed),
    );
    return { exitCode: exitCode ?? 1, ...output };
  } catch (error) {
    if (child.pid !== undefined) await endGroup(child.pid);
    if (systemCode(error) !== 'ENOENT') throw error;
    throw new AutomationError('MissingDependency', `${program} is not installed, or not on the PATH`);
  } finally {
    untrack?.();
  }
}

/** The program's output, or its complaint as an error. */
export function outputOf(what: string, { exitCode, stdout, stderr }: ProgramResult): string {
  if (exitCode === 0) return stdout.replace(/\n$/, '');
  throw new AutomationError(
    'ScriptFailed',
    `${what} failed: ${(stderr || stdout).trim() || `exit code ${exitCode}`}`,
  );
}
