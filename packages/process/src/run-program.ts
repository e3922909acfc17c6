import { AutomationError, Progress } from '@terminator-kit/core';
import { type Exit, type StartOptions, startProcess } from './supervised.ts';

export interface ProgramOptions extends Pick<
  StartOptions,
  'cwd' | 'env' | 'graceMs' | 'independent' | 'track'
> {
  signal?: AbortSignal;
  timeoutMs?: number;
  input?: Uint8Array | string;
}

export interface ProgramResult {
  exitCode: number;
  stdout: string;
  stderr: string;
}

const DRAIN_MS = 1000;

/** Runs a helper program, such as git or tmux, to its end with no terminal. */
export function runProgram(
  program: string,
  args: readonly string[],
  { signal, timeoutMs = 30_000, input, ...options }: ProgramOptions = {},
): Promise<ProgramResult> {
  return Progress.run({ signal, timeoutMs, what: program }, async (progress) => {
    const running = startProcess(program, args, {
      ...options,
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    });
    const { child } = running;
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name]?.setEncoding('utf8').on('data', (text: string) => (output[name] += text));
    }
    child.stdin?.on('error', () => undefined).end(input);
    try {
      const { code } = await progress.race(running.drained(DRAIN_MS));
      return { exitCode: code ?? 1, ...output };
    } catch (error) {
      if (child.pid !== undefined) await running.end();
      throw error;
    } finally {
      child.stdout?.destroy();
      child.stderr?.destroy();
    }
  });
}

/** Runs a program on our own terminal, such as a pager or an installer, for as long as its user likes. */
export async function runOnOurTerminal(
  program: string,
  args: readonly string[],
  options: Pick<StartOptions, 'env' | 'independent'> = {},
): Promise<Exit> {
  // Ctrl+C reaches both processes, and is the program's to act on.
  const ignore = (): void => undefined;
  process.on('SIGINT', ignore);
  try {
    const stdio: StartOptions['stdio'] = ['inherit', 'inherit', 'inherit'];
    return await startProcess(program, args, { ...options, stdio, terminal: 'shared' }).exited;
  } finally {
    process.off('SIGINT', ignore);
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
