import { systemCode } from '@terminator-kit/core';
import { runningSince } from '@terminator-kit/win32';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { findProcess, type ListedProcess } from './family/process-table.ts';

/** Names one process for good, although its id is given out again. Run records and locks store it. */
export interface ProcessIdentity {
  pid: number;
  /** The boot and the start time. */
  pidStart?: string;
  /** Where its start was not looked up: a time at which it ran. Any later holder of the id starts after that. */
  seenAt?: number;
}

/** ps gives a start in whole seconds. */
const START_ROUNDING_MS = 1000;
const TICK_MS = 10;

let bootId: string | undefined;
let own: ProcessIdentity | undefined;

function currentBoot(): string {
  // A start time there is a date, which no other boot repeats.
  if (process.platform === 'win32') return '';
  bootId ??=
    process.platform === 'linux'
      ? readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')
      : (spawnSync('/usr/sbin/sysctl', ['-n', 'kern.bootsessionuuid'], { encoding: 'utf8' }).stdout ?? '');
  return bootId.slice(0, 8);
}

function startOf({ startTime }: ListedProcess): string {
  if (process.platform === 'linux') return `${currentBoot()}_${startTime}`;
  // As ps spells it, without the spaces.
  const [weekday, day, month, year, time] = new Date(startTime).toUTCString().split(/,? /);
  return `${currentBoot()}_${weekday}${month}${Number(day)}${time}${year}`;
}

function identify(pid: number): ProcessIdentity {
  if (process.platform === 'win32') return { pid, pidStart: `_${runningSince(pid) ?? 'gone'}` };
  const found = findProcess(pid);
  return { pid, pidStart: found ? startOf(found) : `${currentBoot()}_gone` };
}

/** For a child that has just started. Asking ps on macOS would slow down every start. */
export function identifyChild(pid: number): ProcessIdentity {
  return process.platform === 'darwin'
    ? { pid, pidStart: `${currentBoot()}_`, seenAt: Date.now() }
    : identify(pid);
}

export function ownIdentity(): ProcessIdentity {
  return (own ??= identify(process.pid));
}

/** For a family that this process starts. Reading the environments of older processes would only cost time. */
export function sinceOurStart(): number | undefined {
  return process.platform === 'linux' ? findProcess(process.pid)?.startTime : undefined;
}

export function isOfThisBoot({ pidStart }: Partial<ProcessIdentity>): boolean {
  return pidStart?.startsWith(`${currentBoot()}_`) === true;
}

/** Whether the present holder of an id is the process that was meant. */
export function isSameProcess(identity: Partial<ProcessIdentity>, holder: ListedProcess): boolean {
  return identity.seenAt === undefined
    ? identity.pidStart === startOf(holder)
    : isOfThisBoot(identity) && holder.startTime <= identity.seenAt + START_ROUNDING_MS;
}

/** Whether `other` started no later than `ms` after the process. */
export function startedWithin(ms: number, identity: Partial<ProcessIdentity>, other: ListedProcess): boolean {
  const later =
    identity.seenAt === undefined
      ? (other.startTime - Number(identity.pidStart?.split('_')[1])) * TICK_MS
      : other.startTime - identity.seenAt;
  return later <= ms + TICK_MS;
}

/** A suspended process is alive, and one that waits to be collected is not. With no start, the id alone counts. */
export function isAlive(identity: Partial<ProcessIdentity>): boolean {
  const { pid = 0, pidStart } = identity;
  if (!Number.isInteger(pid) || pid < 1) return false;
  if (pid === process.pid) return pidStart === undefined || pidStart === ownIdentity().pidStart;
  if (process.platform === 'win32') {
    const since = runningSince(pid);
    if (since !== undefined) return pidStart === undefined || pidStart === `_${since}`;
  } else {
    const found = findProcess(pid);
    if (found) return !found.zombie && (pidStart === undefined || isSameProcess(identity, found));
  }
  // A look-up that failed, or may not see another user's process, is no proof of death.
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === 'EPERM' && pidStart === undefined;
  }
}
