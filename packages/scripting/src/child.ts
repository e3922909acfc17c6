import { AutomationError, systemCode } from '@terminator-kit/core';
import { endGroup, spawnGroup } from '@terminator-kit/process';
import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';

const STOP_GRACE_MS = 1000;
const DRAIN_MS = 100;

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface Child {
  process: ChildProcess;
  /** Settles once the program has ended and what it printed has been read. */
  exited: Promise<Exit>;
  /** Ends the program and all that it started. */
  stop(): Promise<void>;
}

export async function startChild(command: string, args: string[], options: SpawnOptions): Promise<Child> {
  try {
    const child = spawnGroup(command, args, options);
    await once(child, 'spawn');
    return { process: child, exited: exitOf(child), stop: () => endGroup(child.pid ?? 0, STOP_GRACE_MS) };
  } catch (error) {
    if (systemCode(error) === 'ENOENT')
      throw new AutomationError('MissingDependency', `${command} is not installed, or is not on PATH`);
    if (systemCode(error) === 'E2BIG')
      throw new AutomationError('InvalidArgument', 'The command or its env is too long for this system', {
        hint: 'Put long commands in a script_file, and pass large values to an engine script.',
      });
    throw error;
  }
}

function exitOf(child: ChildProcess): Promise<Exit> {
  return new Promise((resolve) => {
    child.once('exit', (code, signal) => {
      // A program started in the background keeps the pipes open for as long as it likes.
      const timer = setTimeout(() => setImmediate(abandon), DRAIN_MS);
      const abandon = (): void => {
        for (const pipe of child.stdio) (pipe as Socket | null)?.unref();
        resolve({ code, signal });
      };
      child.once('close', () => {
        clearTimeout(timer);
        resolve({ code, signal });
      });
    });
  });
}
