import { AutomationError } from '@terminator-kit/core';
import { isLive, type Launcher, type RunRecord } from '@terminator-kit/run-registry';
import { randomUUID } from 'node:crypto';
import { socketOf } from './launchers.ts';
import { outputOf, runProgram } from '@terminator-kit/process';

type Multiplexer = Exclude<Launcher, { type: 'native' }>;

export interface TerminalCapabilities {
  readable: boolean;
  writable: boolean;
  reason?: string;
}

/** tmux refuses a command of more than about 16 kB. */
const piecesOf = (text: string): string[] => text.replaceAll('\0', '').match(/.{1,2000}/gsu) ?? [];
/** tmux would take a final semicolon for the end of its command. */
const tmuxWord = (text: string): string => text.replace(/;$/, '\\;');

/** Reads and types into the tmux pane or cmux workspace that a run lives in. */
export class WorkflowTerminalService {
  capabilities(record: RunRecord): TerminalCapabilities {
    const reason = this.#obstacle(record);
    return reason ? { readable: false, writable: false, reason } : { readable: true, writable: true };
  }

  targetsCurrentTerminal({ launcher }: RunRecord): boolean {
    const { TMUX = '', TMUX_PANE, CMUX_WORKSPACE_ID } = process.env;
    if (launcher?.type === 'cmux') return launcher.workspaceId === CMUX_WORKSPACE_ID;
    if (launcher?.type !== 'tmux' || launcher.paneId !== TMUX_PANE) return false;
    return launcher.socketPath === undefined || launcher.socketPath === socketOf(TMUX);
  }

  /** The last lines on the run's screen; from tmux, with their colours. */
  async screen(record: RunRecord, { lines = 24 }: { lines?: number } = {}): Promise<string[]> {
    const launcher = this.#reach(record);
    const text = await control(
      launcher,
      launcher.type === 'tmux'
        ? ['capture-pane', '-p', '-e', '-t', launcher.paneId, '-S', String(-lines)]
        : ['read-screen', ...cmuxTarget(launcher), '--lines', String(lines)],
    );
    return text.trimEnd().split('\n').slice(-lines);
  }

  async write(record: RunRecord, text: string): Promise<void> {
    const launcher = this.#reach(record);
    // cmux would turn a typed backslash and the letter after it into Enter or Tab.
    const pieces = launcher.type === 'tmux' ? [text] : text.split(/(?<=\\)/);
    for (const piece of pieces.flatMap(piecesOf)) {
      await control(
        launcher,
        launcher.type === 'tmux'
          ? ['send-keys', '-t', launcher.paneId, '-l', '--', tmuxWord(piece)]
          : ['send', ...cmuxTarget(launcher), '--', piece],
      );
    }
  }

  /** In tmux, a program that has asked to have pastes marked gets the marks, and so submits no line of it. */
  async paste(record: RunRecord, text: string): Promise<void> {
    const launcher = this.#reach(record);
    if (launcher.type !== 'tmux' || piecesOf(text).length === 0) return this.write(record, text);
    const buffer = ['-b', `workflow-mcp-${randomUUID()}`];
    for (const [index, piece] of piecesOf(text).entries())
      await control(launcher, ['set-buffer', ...(index > 0 ? ['-a'] : []), ...buffer, '--', tmuxWord(piece)]);
    await control(launcher, ['paste-buffer', '-p', '-d', ...buffer, '-t', launcher.paneId]);
  }

  /** cmux sizes its own workspaces, so there this does nothing. */
  async resize(record: RunRecord, columns: number, rows: number): Promise<void> {
    const launcher = this.#reach(record);
    if (launcher.type !== 'tmux') return;
    const target = ['-t', launcher.windowId];
    // Resizing pins the size; unpinned, it again follows whoever attaches.
    await control(launcher, [
      'resize-window',
      ...target,
      '-x',
      String(columns),
      '-y',
      String(rows),
      ';',
      'set-option',
      ...target,
      'default-size',
      `${columns}x${rows}`,
      ';',
      'set-option',
      '-wu',
      ...target,
      'window-size',
    ]);
  }

  async foreground(record: RunRecord): Promise<void> {
    const launcher = this.#reach(record);
    await control(
      launcher,
      launcher.type === 'tmux'
        ? ['switch-client', '-t', launcher.sessionId]
        : ['select-workspace', '--workspace', launcher.workspaceId],
    );
  }

  #obstacle(record: RunRecord): string | undefined {
    if (!isLive(record)) return 'The run has ended.';
    if (record.launcher?.type !== 'tmux' && record.launcher?.type !== 'cmux')
      return 'The run has no terminal: its workflow has no launch-command for tmux or cmux.';
    return this.targetsCurrentTerminal(record) ? 'The run is in this very terminal.' : undefined;
  }

  #reach(record: RunRecord): Multiplexer {
    const reason = this.#obstacle(record);
    if (reason) throw new AutomationError('UnsupportedOperation', reason);
    return record.launcher as Multiplexer;
  }
}

function cmuxTarget({ workspaceId, surfaceId }: Multiplexer & { type: 'cmux' }): string[] {
  return ['--workspace', workspaceId, ...(surfaceId ? ['--surface', surfaceId] : [])];
}

async function control(launcher: Multiplexer, args: string[]): Promise<string> {
  const server =
    launcher.type === 'tmux' ? ['-u', ...(launcher.socketPath ? ['-S', launcher.socketPath] : [])] : [];
  return outputOf(
    `${launcher.type} ${args[0]}`,
    await runProgram(launcher.type, [...server, ...args], { timeoutMs: 10_000 }),
  );
}
