import type { SpawnOptions } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, fstatSync, openSync, readSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AutomationError, decodeOutput, messageOf, wholeCharacters } from '@terminator-kit/core';
import { spawnGroup } from './process-group.ts';

const STDERR_TAIL_BYTES = 2000;

export interface DetachedProgram {
  pid: number;
  /** The exit code or signal, once it has ended. */
  exit(): number | string | undefined;
  /** The end of what it has written to stderr. */
  stderr(): string;
}

interface Options extends Pick<SpawnOptions, 'cwd' | 'env'> {
  /** Told the pid at once. What it returns is called when the program ends. */
  adopt?(pid: number): () => void;
}

/** Starts a program that may outlive this process. */
export async function startDetached(
  program: string,
  args: readonly string[],
  { adopt, ...options }: Options,
): Promise<DetachedProgram> {
  // A nameless file, since a pipe would break the application once we have gone.
  const logPath = join(tmpdir(), `terminator-launch-${randomUUID()}`);
  const log = openSync(logPath, 'ax+', 0o600);
  unlinkSync(logPath);
  try {
    const child = spawnGroup(program, args, { ...options, stdio: ['ignore', 'ignore', log] });
    const { pid } = child;
    if (pid === undefined) throw (await once(child, 'error'))[0];
    child.unref();
    if (adopt) child.on('exit', adopt(pid));
    let lastWords: string | undefined;
    child.on('exit', () => {
      lastWords = tailOf(log);
      closeSync(log);
    });
    return {
      pid,
      exit: () => child.exitCode ?? child.signalCode ?? undefined,
      stderr: () => lastWords ?? tailOf(log),
    };
  } catch (cause) {
    closeSync(log);
    throw new AutomationError('LaunchFailed', `Cannot start ${program}: ${messageOf(cause)}`, { cause });
  }
}

function tailOf(file: number): string {
  const { size } = fstatSync(file);
  const tail = Buffer.alloc(Math.min(size, STDERR_TAIL_BYTES));
  readSync(file, tail, 0, tail.length, size - tail.length);
  const text = decodeOutput(tail.subarray(wholeCharacters(tail).start)).trim();
  return size > tail.length ? `…${text}` : text;
}
