import { AutomationError } from '@terminator-kit/core';
import { firstFreeName, type Launcher, shellWord } from '@terminator-kit/run-registry';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { outputOf, runProgram, without } from '@terminator-kit/process';

/** Set for a process that was given a terminal of its own; the run's record then says how to reach it. */
export const OWN_TERMINAL_ENV = 'WORKFLOW_MCP_OWN_TERMINAL';

/** Variables that describe the caller's own pane or step, and would misdirect what it launches. */
export const CALLER_IDENTITY = [
  'TMUX_PANE',
  'CMUX_WORKSPACE_ID',
  'CMUX_SURFACE_ID',
  'WORKFLOW_STATUS_FILE',
  'WORKFLOW_DECISION_FILE',
  OWN_TERMINAL_ENV,
];

const SESSION_ATTEMPTS = 100;

export interface ProcessLaunch {
  launcher?: 'tmux' | 'cmux';
  name?: string;
  cwd?: string;
  /** For bash. */
  command: string;
}

export function launchName(name: string | undefined): string {
  return (
    name
      ?.replace(/[^A-Za-z0-9._-]+/g, '-')
      .replace(/^[-.]+|-+$/g, '')
      .slice(0, 64) || 'workflow'
  );
}

/** Starts a command in a new, detached terminal, and says where that is. */
export async function launchProcess(launch: ProcessLaunch): Promise<string> {
  const cwd = resolve(launch.cwd ?? '.');
  if (!existsSync(cwd)) throw new AutomationError('NotFound', `The directory ${cwd} does not exist`);
  const launcher = launch.launcher ?? (process.env.CMUX_WORKSPACE_ID ? 'cmux' : 'tmux');
  const name = launchName(launch.name);
  // A multiplexer's server has an environment of its own.
  const home = process.env.WORKFLOW_MCP_HOME;
  const program = [
    'env',
    `${OWN_TERMINAL_ENV}=1`,
    ...(home ? [`WORKFLOW_MCP_HOME=${resolve(home)}`] : []),
    'bash',
    '-c',
  ];
  const options = { cwd, env: without(process.env, CALLER_IDENTITY), independent: true };
  if (launcher === 'cmux') {
    const line = `exec ${[...program, launch.command].map(shellWord).join(' ')}`;
    const reply = await runProgram(
      'cmux',
      ['new-workspace', '--name', name, '--cwd', cwd, '--command', line],
      options,
    );
    return `Started in cmux ${outputOf('cmux', reply).replace(/^OK\s*/, '')}`;
  }
  const taken = new Set<string>();
  for (;;) {
    const session = firstFreeName(name.replaceAll('.', '_'), (candidate) => taken.has(candidate));
    // The newline keeps tmux from reading a final semicolon as the start of a second command.
    const reply = await runProgram(
      'tmux',
      ['new-session', '-d', '-s', session, '-x', '120', '-y', '40', '--', ...program, `${launch.command}\n`],
      options,
    );
    if (reply.stderr.includes('duplicate session') && taken.add(session).size < SESSION_ATTEMPTS) continue;
    outputOf('tmux', reply);
    return `Started in tmux session ${session}. Attach with: tmux attach -t ${session}`;
  }
}

export function hasOwnTerminal(): boolean {
  return process.env[OWN_TERMINAL_ENV] === '1' && process.stdin.isTTY;
}

/** How another process can reach the terminal of a run that this one hosts. */
export async function currentLauncher(): Promise<Launcher> {
  const { TMUX, TMUX_PANE: paneId, CMUX_WORKSPACE_ID: workspaceId, CMUX_SURFACE_ID: surfaceId } = process.env;
  const native: Launcher = { type: 'native', pid: process.pid };
  if (!hasOwnTerminal()) return native;
  // A run that one of this run's steps starts is not the terminal's owner.
  process.env[OWN_TERMINAL_ENV] = '0';
  if (!TMUX || !paneId) return workspaceId ? { type: 'cmux', workspaceId, surfaceId } : native;
  const format = '#{session_id} #{window_id} #{session_name}';
  const reply = await runProgram('tmux', ['display-message', '-p', '-t', paneId, format]).catch(
    () => undefined,
  );
  const [sessionId, windowId, ...name] = reply?.stdout.trim().split(' ') ?? [];
  if (!sessionId || !windowId) return native;
  return {
    type: 'tmux',
    sessionName: name.join(' '),
    sessionId,
    windowId,
    paneId,
    socketPath: socketOf(TMUX),
  };
}

/** `$TMUX` is the socket's path, the server's pid and a session number. */
export function socketOf(tmuxVariable: string): string {
  return tmuxVariable.replace(/,\d*,-?\d*$/, '');
}
