import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AutomationError, messageOf, TAIL_MARGIN_BYTES, tailOfOutput } from '@terminator-kit/core';
import type { ProcessScope } from './scope.ts';
import { type StartOptions, startProcess } from './supervised.ts';

const STDERR_TAIL_BYTES = 2000;

export interface DetachedProgram {
  pid: number;
  /** The exit code or signal, once it has ended. */
  exit(): number | string | undefined;
  /** The end of what it has written to stderr. */
  stderr(): string;
}

interface Options extends Pick<StartOptions, 'cwd' | 'env'> {
  /** It ends with this scope. With none, it outlives this process and any command around it. */
  scope?: ProcessScope;
}

/** Starts an application, which this process does not wait for. */
export async function startDetached(
  program: string,
  args: readonly string[],
  { scope, ...rest }: Options,
): Promise<DetachedProgram> {
  // A nameless file, since a pipe would break the application once we have gone.
  const logPath = join(tmpdir(), `terminator-launch-${randomUUID()}`);
  const log = openSync(logPath, 'ax+', 0o600);
  unlinkSync(logPath);
  try {
    const options: StartOptions = { ...rest, stdio: ['ignore', 'ignore', log], independent: !scope };
    const { child, started } = scope?.start(program, args, options) ?? startProcess(program, args, options);
    await started;
    child.unref();
    let lastWords: string | undefined;
    child.on('exit', () => {
      lastWords = tailOf(log);
      closeSync(log);
    });
    return {
      pid: child.pid ?? 0,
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
  const tail = Buffer.alloc(Math.min(size, STDERR_TAIL_BYTES + TAIL_MARGIN_BYTES));
  readSync(file, tail, 0, tail.length, size - tail.length);
  const { text, dropped } = tailOfOutput(tail, STDERR_TAIL_BYTES);
  return dropped > 0 ? `…${text.trim()}` : text.trim();
}
