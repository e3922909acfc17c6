import {
  AutomationError,
  type ErrorCode,
  messageOf,
  namesIn,
  PRIVATE_FOLDER,
  Progress,
} from '@terminator-kit/core';
import { isAlive, nodeProgram, startDetached, tryLock, withLock } from '@terminator-kit/process';
import { mkdirSync, rmSync } from 'node:fs';
import { ask, type AskOptions, recordOf, SANDBOX_HINT } from './client.ts';
import { isSessionName, placesOf, sessionsFolder } from './places.ts';
import type { Ending, Request } from './protocol.ts';

const START_MS = 90_000;
const POLL_MS = 10;
const LIST_MS = 5000;
const CLOSE_MS = 30_000;
const PING = { kind: 'ping' };

export interface StartOptions extends AskOptions {
  /** The script to run as the daemon, and its arguments. */
  daemon: readonly string[];
}

export function checkSessionName(name: string): void {
  if (isSessionName(name)) return;
  throw new AutomationError('InvalidArgument', `"${name}" cannot name a session`, {
    hint: 'Use up to 64 letters, digits, dots, dashes and underscores.',
  });
}

/** Gives what the daemon answered, or undefined if none took the request. Its failure is thrown. */
export function answerOf<T>(ending: Ending<T>): T | undefined {
  if (!('failed' in ending)) return 'done' in ending ? ending.done : undefined;
  const { code, message, ...details } = ending.failed;
  throw new AutomationError(code as ErrorCode, message, details);
}

/** Sends a request, starting the daemon first if need be. */
export async function askOrStart<T>(name: string, request: Request, options: StartOptions): Promise<T> {
  checkSessionName(name);
  const limit = { timeoutMs: START_MS, what: `Starting the session "${name}"`, signal: options.signal };
  for (;;) {
    const answer = answerOf(await ask<T>(name, request, options));
    if (answer !== undefined) return answer;
    await Progress.run(limit, (progress) => start(name, options, progress));
  }
}

function start(name: string, { daemon, onRemark }: StartOptions, progress: Progress): Promise<void> {
  const { folder, running, starting } = placesOf(name);
  try {
    mkdirSync(folder, PRIVATE_FOLDER);
    tryLock(starting)?.release();
  } catch (cause) {
    const message = `Cannot keep the session "${name}": ${messageOf(cause)}`;
    throw new AutomationError('PermissionDenied', message, { hint: SANDBOX_HINT, cause });
  }
  const answers = async (): Promise<boolean> => answerOf(await ask<true>(name, PING)) === true;
  const launch = async (): Promise<void> => {
    // A daemon that is on its way out, or whose starter was killed, still holds the lock.
    const free = await progress.poll(POLL_MS, async () => ((await answers()) ? null : tryLock(running)));
    if (!free) return;
    free.release();
    if (recordOf(name))
      onRemark?.({
        err: `warning: the last session "${name}" was killed. Its indexes, its history and any hidden display are gone.\n`,
      });
    const child = await startDetached(nodeProgram(), daemon, {});
    await progress.poll(POLL_MS, async () => {
      const ended = child.exit();
      if (await answers()) return true;
      // It ends quietly if another has taken the lock meanwhile.
      if (ended === undefined || ended === 0) return ended === 0;
      throw new AutomationError('LaunchFailed', child.stderr() || `The session ended at once (${ended})`);
    });
  };
  return withLock(starting, launch, { timeoutMs: START_MS, signal: progress.signal });
}

/** Ends a session, by force if it does not answer. Gives whether there was one. */
export async function closeSession(name: string): Promise<boolean> {
  checkSessionName(name);
  const record = recordOf(name);
  if (!record) return false;
  const wasAlive = isAlive(record);
  const ended = (timeoutMs: number): Promise<boolean> =>
    Progress.run({ timeoutMs, what: `Closing the session "${name}"` }, (progress) =>
      progress.poll(POLL_MS, () => !isAlive(record)),
    );
  const ending = await ask(name, { kind: 'close' }, { greetingMs: LIST_MS });
  if ('failed' in ending && ending.failed.code === 'PermissionDenied') answerOf(ending);
  await ended('failed' in ending ? 0 : CLOSE_MS).catch(() => {
    // Its watchdog ends the rest.
    if (isAlive(record)) process.kill(record.pid, 'SIGKILL');
    return ended(CLOSE_MS);
  });
  const { running, record: file } = placesOf(name);
  const free = tryLock(running);
  if (free) rmSync(file, { force: true });
  free?.release();
  return wasAlive;
}

export interface Listed<Status> {
  name: string;
  pid: number;
  startedAt: string;
  /** Absent if it does not answer. */
  status?: Status;
}

export async function listSessions<Status>(): Promise<Listed<Status>[]> {
  const listed = namesIn(sessionsFolder())
    .sort()
    .map(async (name) => {
      const record = recordOf(name);
      if (!record || !isAlive(record)) return [];
      const ending = await ask<Status>(name, { kind: 'status' }, { greetingMs: LIST_MS });
      const status = 'done' in ending ? ending.done : undefined;
      return [{ name, pid: record.pid, startedAt: record.startedAt, status }];
    });
  return (await Promise.all(listed)).flat();
}
