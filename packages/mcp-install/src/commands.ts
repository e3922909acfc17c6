import { AutomationError, hasCode, messageOf } from '@terminator-kit/core';
import { runProgram } from '@terminator-kit/process';
import { ENTRY_NAME, type Launch } from './launch.ts';

const TIMEOUT_MS = 60_000;

interface Outcome {
  ok: boolean;
  output: string;
}

async function attempt(program: string, args: string[]): Promise<Outcome> {
  try {
    const { exitCode, stdout, stderr } = await runProgram(program, args, { timeoutMs: TIMEOUT_MS });
    return { ok: exitCode === 0, output: [stdout, stderr].filter(Boolean).join('\n').trim() };
  } catch (error) {
    if (!hasCode(error, 'MissingDependency')) return { ok: false, output: messageOf(error) };
    throw new AutomationError('MissingDependency', `"${program}" is not on PATH`, {
      hint: 'Install that client and its command line, then run this again.',
    });
  }
}

function added(program: string, { ok, output }: Outcome): string {
  if (!ok) throw new AutomationError('LaunchFailed', `${program} did not add the server: ${output}`);
  return `Added ${ENTRY_NAME} through ${program}.`;
}

async function isCurrent(program: string, { command, args }: Launch): Promise<boolean> {
  const { ok, output } = await attempt(program, ['mcp', 'get', ENTRY_NAME]);
  return ok && [command, ...args].every((word) => output.includes(word));
}

export async function addThroughVsCode(program: string, launch: Launch): Promise<string> {
  return added(
    program,
    await attempt(program, ['--add-mcp', JSON.stringify({ name: ENTRY_NAME, ...launch })]),
  );
}

/** Claude Code refuses to add a name twice. */
export async function addThroughClaudeCode(launch: Launch): Promise<string> {
  const entry = ['--scope', 'user', ENTRY_NAME];
  const add = (): Promise<Outcome> =>
    attempt('claude', ['mcp', 'add', ...entry, '--', launch.command, ...launch.args]);
  const first = await add();
  if (first.ok || !first.output.includes('already exists')) return added('claude', first);
  if (await isCurrent('claude', launch)) return `Claude Code already has ${ENTRY_NAME}.`;
  await attempt('claude', ['mcp', 'remove', ...entry]);
  return `${added('claude', await add())} It replaces an earlier entry of that name, with its flags and environment.`;
}

/** Codex replaces an entry without a word, and with it whatever the user has added to it. */
export async function addThroughCodex(launch: Launch): Promise<string> {
  if (await isCurrent('codex', launch)) return `Codex already has ${ENTRY_NAME}.`;
  return added(
    'codex',
    await attempt('codex', ['mcp', 'add', ENTRY_NAME, '--', launch.command, ...launch.args]),
  );
}
