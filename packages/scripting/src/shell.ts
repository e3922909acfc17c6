import { type Progress, readTextFile } from '@terminator-kit/core';
import { readFileSync } from 'node:fs';
import { batchOf, withBatchFile } from './batch-file.ts';
import { DRAIN_MS, startChild } from './child.ts';
import { Output } from './output.ts';
import { excusingEarlyReaders } from './strict/bash.ts';
import { stoppingPowerShell } from './strict/powershell.ts';

export const PYTHON = 'python3';
export const DEFAULT_SHELL = process.platform === 'win32' ? 'powershell' : 'bash';

/** For each shell: the program, the flags before a command, and the flags before a file. */
const SHELLS = {
  bash: ['bash', ['-c'], []],
  sh: ['sh', ['-c'], []],
  powershell: ['powershell', ['-NoProfile', '-Command'], ['-NoProfile', '-File']],
  pwsh: ['pwsh', ['-NoProfile', '-Command'], ['-NoProfile', '-File']],
  cmd: ['cmd', ['/d', '/s', '/c'], ['/d', '/c']],
  python: [PYTHON, ['-c'], []],
  node: [process.execPath, ['-e'], []],
} satisfies Record<string, [string, string[], string[]]>;

export type ShellName = keyof typeof SHELLS;
export const SHELL_NAMES = Object.keys(SHELLS) as ShellName[];

export interface ShellCommand {
  shell: ShellName;
  source: { command: string } | { file: string; prelude?: string };
  directory: string;
  env: NodeJS.ProcessEnv;
  /** For the shell itself. */
  flags?: string[];
  /** The first command that fails ends the others. */
  strict?: boolean;
}

export interface ShellResult {
  exit_status: number;
  stdout: string;
  stderr: string;
}

interface Invocation {
  program: string;
  args: string[];
  variables?: Record<string, string>;
  verbatim?: boolean;
}

export async function runShell(command: ShellCommand, progress: Progress): Promise<ShellResult> {
  const { shell, source, flags = [], strict } = command;
  const forCmd = process.platform === 'win32' && shell === 'cmd' && 'command' in source;
  const batch = forCmd ? batchOf(source.command, flags.includes('/v:on'), strict) : undefined;
  if (batch === undefined) return runAsGiven(command, progress);
  return withBatchFile(batch.text, (file) =>
    runAsGiven(
      { ...command, source: { file }, flags: [], env: { ...command.env, ...batch.variables } },
      progress,
    ),
  );
}

async function runAsGiven(
  { shell, source: given, directory, env, flags = [], strict }: ShellCommand,
  progress: Progress,
): Promise<ShellResult> {
  const { source, flags: stopping = [] } = strict ? stoppingAtFailure(shell, given) : { source: given };
  const { program, args, variables, verbatim } = (process.platform === 'win32' ? onWindows : invocationOf)(
    shell,
    source,
  );
  const running = await startChild(program, [...flags, ...stopping, ...args], {
    cwd: directory,
    env: { ...env, ...variables },
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsVerbatimArguments: verbatim,
  });
  let output: Record<'stdout' | 'stderr', Output> | undefined = {
    stdout: new Output(),
    stderr: new Output(),
  };
  running.child.stdout?.on('data', (chunk: Buffer) => output?.stdout.add(chunk));
  running.child.stderr?.on('data', (chunk: Buffer) => output?.stderr.add(chunk));
  try {
    const { status } = await progress.race(running.drained(DRAIN_MS));
    return { exit_status: status, stdout: output.stdout.take(), stderr: output.stderr.take() };
  } catch (error) {
    await running.end();
    throw error;
  } finally {
    output = undefined;
  }
}

function stoppingAtFailure(
  shell: ShellName,
  source: ShellCommand['source'],
): Pick<ShellCommand, 'source' | 'flags'> {
  if (shell === 'sh') return { source, flags: ['-e'] };
  if (shell !== 'bash' && shell !== 'powershell' && shell !== 'pwsh') return { source };
  // A file need not be UTF-8, and the words that are looked for are ASCII.
  const text = 'file' in source ? readFileSync(source.file, 'latin1').replaceAll('\0', '') : source.command;
  if (shell === 'bash')
    return { source: withPrelude(source, excusingEarlyReaders(text)), flags: ['-e', '-o', 'pipefail'] };
  return { source: { command: stoppingPowerShell(text, 'file' in source ? source.file : undefined) } };
}

function withPrelude(source: ShellCommand['source'], prelude: string): ShellCommand['source'] {
  return 'file' in source ? { ...source, prelude } : { command: prelude + source.command };
}

function invocationOf(shell: ShellName, source: ShellCommand['source']): Invocation {
  const [program, commandFlags, fileFlags] = SHELLS[shell];
  const text = 'file' in source && (shell === 'bash' || shell === 'sh') ? readTextFile(source.file) : '';
  // These shells take the carriage returns of a file saved on Windows for part of each command.
  if ('file' in source && (source.prelude || text.includes('\r\n'))) {
    const body = text.includes('\r\n') ? text.replaceAll('\r\n', '\n') : '. "$0"';
    return { program, args: [...commandFlags, (source.prelude ?? '') + body, source.file] };
  }
  const args =
    'file' in source ? [...fileFlags, source.file] : [...commandFlags, commandText(shell, source.command)];
  return { program, args };
}

/** There each program splits its own command line, and writes to a pipe in the system's code page. */
function onWindows(shell: ShellName, source: ShellCommand['source']): Invocation {
  const usual = invocationOf(shell, source);
  const { program } = usual;
  if (shell === 'python') return { ...usual, variables: { PYTHONIOENCODING: 'utf-8' } };
  if (shell === 'powershell' || shell === 'pwsh') {
    const utf8 = '[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)';
    const { args } = invocationOf(
      shell,
      'file' in source ? source : { command: `${utf8}; ${source.command}` },
    );
    return { program, args: ['-NonInteractive', '-ExecutionPolicy', 'Bypass', ...args] };
  }
  if ('file' in source) return shell === 'cmd' ? { program: source.file, args: [] } : usual;
  if (shell === 'cmd')
    return { ...invocationOf(shell, { command: `"${source.command.trim()}"` }), verbatim: true };
  if (shell === 'node') return usual;
  // Git's shells would halve each pair of backslashes in an argument.
  return {
    program,
    args: ['-c', 'eval "$TERMINATOR_COMMAND"'],
    variables: { TERMINATOR_COMMAND: source.command },
  };
}

/** Node's pipes are sockets, which Linux will not open by the name /dev/stderr. Real pipes go in between. */
function commandText(shell: ShellName, command: string): string {
  const namesItsOutput = shell === 'bash' && /\/dev\/std(?:out|err)/.test(command);
  return namesItsOutput ? `exec 2> >(cat >&2) > >(cat); ${command}` : command;
}
