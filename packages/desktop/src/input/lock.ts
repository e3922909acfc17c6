import { AutomationError, hasCode, type Progress, type Scope, systemCode } from '@terminator-kit/core';
import { FairLock, type Lock } from '@terminator-kit/process';
import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Desktop } from '../desktop.ts';
import { inputOf } from './state.ts';

/** The turns of the calls that this process descends from. */
const INHERITED_TURNS = 'TERMINATOR_INPUT_TURNS';
const LONGEST_WAIT_MS = 600_000;
const NO_LOCK: Lock = { release() {} };

interface Turn {
  readonly token: string;
  /** Settles once those who asked earlier in this process have finished. */
  earlier?: Promise<unknown>;
  taking?: Promise<void>;
}

function newTurn(): Turn {
  return { token: randomUUID() };
}

/** Gives the display to one call at a time, in this process and any other, until `scope` closes. */
export async function takeTurn(desktop: Desktop, scope: Scope, progress: Progress): Promise<void> {
  // A script may leave a call behind that it did not wait for. Nothing would end its turn.
  if (scope.closed) return;
  const input = inputOf(desktop);
  const turn = scope.use(newTurn);
  if (!turn.earlier) {
    const ended = new Promise<void>((resolve) => scope.defer(resolve));
    turn.earlier = input.turns;
    input.turns = turn.earlier.then(() => ended);
  }
  await progress.race(turn.earlier);
  turn.taking ??= lockDisplay(desktop, turn.token, progress).then(
    (lock) => {
      if (scope.closed) return lock.release();
      input.inTurn = true;
      scope.defer(() => {
        input.inTurn = false;
        lock.release();
      });
    },
    (error: unknown) => {
      turn.taking = undefined;
      throw error;
    },
  );
  await progress.race(turn.taking);
}

/** The variables with which a program that a call starts can act within that call's turn. */
export function sharedTurn(scope: Scope): Record<string, string> {
  return { [INHERITED_TURNS]: [...inheritedTurns(), scope.use(newTurn).token].join(',') };
}

/** Runs `work` between this process's actions, in order of arrival. It must not be nested. */
export function betweenActions<T>(desktop: Desktop, progress: Progress, work: () => Promise<T>): Promise<T> {
  const input = inputOf(desktop);
  const previous = input.actions;
  const done = progress.race(previous).then(work);
  input.actions = Promise.allSettled([previous, done]);
  return done;
}

/** Keeps other processes off the display during `work`, where no turn does so already. */
export async function withDisplay<T>(
  desktop: Desktop,
  progress: Progress,
  work: () => Promise<T>,
): Promise<T> {
  const lock = await lockDisplay(desktop, randomUUID(), progress);
  return work().finally(() => lock.release());
}

/** Runs `work` alone among all who send input to the display. It must not be nested. */
export function withInputLock<T>(desktop: Desktop, progress: Progress, work: () => Promise<T>): Promise<T> {
  return betweenActions(desktop, progress, () => withDisplay(desktop, progress, work));
}

function inheritedTurns(): string[] {
  return process.env[INHERITED_TURNS]?.split(',') ?? [];
}

async function lockDisplay(desktop: Desktop, token: string, progress: Progress): Promise<Lock> {
  const input = inputOf(desktop);
  const { displayName } = desktop.driver;
  if (displayName === undefined || input.inTurn) return NO_LOCK;
  // Clients start their servers with differing variables, so the place may depend on none of them.
  const folder = process.platform === 'win32' ? tmpdir() : '/tmp';
  const name = `.terminator-input-${process.getuid?.() ?? 0}-${displayName.replace(/\W/g, '_')}`;
  const lock = new FairLock(join(folder, name), { token, ancestors: inheritedTurns() });
  try {
    return await progress.within({ timeoutMs: LONGEST_WAIT_MS }, (waiting) =>
      lock.take(waiting, () => input.inTurn),
    );
  } catch (error) {
    progress.throwIfEnded();
    // A full or read-only disk must not take the keyboard away.
    if (['ENOSPC', 'EDQUOT', 'EROFS'].includes(systemCode(error) ?? '')) return NO_LOCK;
    if (!hasCode(error, 'Timeout')) throw error;
    throw new AutomationError(
      'Timeout',
      `Process ${lock.holders().join(' and ')} has kept the keyboard and pointer for ten minutes`,
      { hint: 'Wait for its sequence to end, stop it, or use a private display.' },
    );
  }
}
