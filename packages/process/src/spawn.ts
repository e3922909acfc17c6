import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { closeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { LINEAGE, lineageOf, MARK_FD, openMarkFile } from './family/marks.ts';
import { windowsCommand } from './windows-command.ts';
import { completeWindowsEnvironment } from './windows-environment.ts';

export type Stdio = ('ignore' | 'pipe' | 'inherit' | 'ipc' | number | Socket)[];

export interface MarkedOptions extends Omit<SpawnOptions, 'stdio' | 'shell' | 'signal' | 'timeout'> {
  mark: string;
  stdio: Stdio;
}

/** Starts a program that bears the mark from its first instruction on. */
export function spawnMarked(
  program: string,
  args: readonly string[],
  { mark, ...options }: MarkedOptions,
): ChildProcess {
  const env = { ...(options.env ?? process.env), [LINEAGE]: lineageOf(mark) };
  if (process.platform !== 'win32')
    return withMarkFile(mark, options.stdio, MARK_FD, (stdio) =>
      spawn(program, args, { ...options, env, stdio }),
    );
  const complete = completeWindowsEnvironment(env);
  const command = windowsCommand(program, args, complete);
  return spawn(command.file, command.args, {
    windowsHide: true,
    ...options,
    env: complete,
    ...(command.verbatim && { windowsVerbatimArguments: true }),
  });
}

/** Calls `start` with the mark's file added to a child's descriptors. */
export function withMarkFile<T>(mark: string, stdio: Stdio, at: number, start: (stdio: Stdio) => T): T {
  const file = openMarkFile(mark);
  if (file === undefined) return start(stdio);
  try {
    return start([...stdio, ...Array<'ignore'>(at - stdio.length).fill('ignore'), file]);
  } finally {
    closeSync(file);
  }
}
