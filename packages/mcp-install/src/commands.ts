import { AutomationError, hasCode, messageOf } from '@terminator-kit/core';
import { runProgram } from '@terminator-kit/process';
import { homedir } from 'node:os';
import { join, sep } from 'node:path';
import { updateConfigFile } from './config-file.ts';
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

/** `--add-mcp` replaces a whole entry, so one that is there already is edited in its file. */
export async function addThroughVsCode(program: string, folder: string, launch: Launch): Promise<string> {
  const updated =
    updateConfigFile(join(folder, 'mcp.json'), launch, { keys: ['servers'] }) ??
    updateConfigFile(join(folder, 'settings.json'), launch, { keys: ['mcp', 'servers'] });
  if (updated) return updated;
  return added(
    program,
    await attempt(program, ['--add-mcp', JSON.stringify({ name: ENTRY_NAME, ...launch })]),
  );
}

/** Its command can only remove an entry and add it anew, which would lose the rest of it. */
export async function addThroughClaudeCode(launch: Launch): Promise<string> {
  const path = join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json');
  const thisProject = ['projects', process.cwd().split(sep).join('/'), 'mcpServers'];
  const updated = [['mcpServers'], thisProject].flatMap(
    (keys) => updateConfigFile(path, launch, { keys }) ?? [],
  );
  if (updated.length > 0) return updated.join('\n');
  const args = ['mcp', 'add', '--scope', 'user', ENTRY_NAME, '--', launch.command, ...launch.args];
  return added('claude', await attempt('claude', args));
}
