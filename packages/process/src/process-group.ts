import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { systemCode } from '@terminator-kit/core';
import { hasOnlyZombies } from './process-state.ts';
import { signalTree, spawnTree } from './windows-group.ts';

const POLL_MS = 10;

/** Starts a program as the leader of a new process group, so that it can be ended with all it started. */
export function spawnGroup(
  command: string,
  args: readonly string[],
  options: SpawnOptions = {},
): ChildProcess {
  if (process.platform === 'win32') return spawnTree(command, args, options);
  return spawn(command, args, { ...options, detached: true });
}

/** Gives false when the group has no member left that is ours to signal. */
export function signalGroup(leaderPid: number, signal: NodeJS.Signals | 0): boolean {
  if (process.platform === 'win32') return signalTree(leaderPid, signal);
  // kill(-1) and kill(-0) would reach processes that are not ours.
  if (!Number.isInteger(leaderPid) || leaderPid <= 1) return false;
  try {
    return process.kill(-leaderPid, signal);
  } catch (error) {
    if (systemCode(error) === 'ESRCH' || systemCode(error) === 'EPERM') return false;
    throw error;
  }
}

export function isGroupRunning(leaderPid: number): boolean {
  return signalGroup(leaderPid, 0) && !hasOnlyZombies(leaderPid);
}

/** Asks the group to end, and kills what is left after `graceMs`. */
export async function endGroup(leaderPid: number, graceMs = 5000): Promise<void> {
  if (!signalGroup(leaderPid, 'SIGTERM')) return;
  // A stopped process acts on SIGTERM only once it runs again.
  signalGroup(leaderPid, 'SIGCONT');
  if (await groupEnds(leaderPid, graceMs)) return;
  signalGroup(leaderPid, 'SIGKILL');
  await groupEnds(leaderPid, 1000);
}

async function groupEnds(leaderPid: number, timeoutMs: number): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (isGroupRunning(leaderPid)) {
    if (performance.now() >= deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}
