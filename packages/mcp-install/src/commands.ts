import { AutomationError, systemCode } from '@terminator-kit/core';
import { windowsCommand } from '@terminator-kit/process';
import { spawnSync } from 'node:child_process';
import { ENTRY_NAME, type Launch } from './launch.ts';

const TIMEOUT_MS = 60_000;

interface Outcome {
  ok: boolean;
  output: string;
}

function attempt(program: string, args: string[]): Outcome {
  const command =
    process.platform === 'win32'
      ? windowsCommand(program, args, process.env)
      : { file: program, args, verbatim: false };
  const { status, stdout, stderr, error } = spawnSync(command.file, command.args, {
    windowsVerbatimArguments: command.verbatim,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  if (systemCode(error) === 'ENOENT') {
    throw new AutomationError('MissingDependency', `"${program}" is not on PATH`, {
      hint: 'Install that client and its command line, then run this again.',
    });
  }
  return { ok: status === 0, output: [stdout, stderr, error?.message].filter(Boolean).join('\n').trim() };
}

function added(program: string, { ok, output }: Outcome): string {
  if (!ok) throw new AutomationError('LaunchFailed', `${program} did not add the server: ${output}`);
  return `Added ${ENTRY_NAME} through ${program}.`;
}

function isCurrent(program: string, { command, args }: Launch): boolean {
  const { ok, output } = attempt(program, ['mcp', 'get', ENTRY_NAME]);
  return ok && [command, ...args].every((word) => output.includes(word));
}

export function addThroughVsCode(program: string, launch: Launch): string {
  return added(program, attempt(program, ['--add-mcp', JSON.stringify({ name: ENTRY_NAME, ...launch })]));
}

/** Claude Code refuses to add a name twice. */
export function addThroughClaudeCode(launch: Launch): string {
  const entry = ['--scope', 'user', ENTRY_NAME];
  const add = (): Outcome =>
    attempt('claude', ['mcp', 'add', ...entry, '--', launch.command, ...launch.args]);
  const first = add();
  if (first.ok || !first.output.includes('already exists')) return added('claude', first);
  if (isCurrent('claude', launch)) return `Claude Code already has ${ENTRY_NAME}.`;
  attempt('claude', ['mcp', 'remove', ...entry]);
  return `${added('claude', add())} It replaces an earlier entry of that name, with its flags and environment.`;
}

/** Codex replaces an entry without a word, and with it whatever the user has added to it. */
export function addThroughCodex(launch: Launch): string {
  if (isCurrent('codex', launch)) return `Codex already has ${ENTRY_NAME}.`;
  return added('codex', attempt('codex', ['mcp', 'add', ENTRY_NAME, '--', launch.command, ...launch.args]));
}
