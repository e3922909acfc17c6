import { isGroupRunning } from './process-group.ts';
import { linuxProcess } from './process-state.ts';
import { runningSince } from '@terminator-kit/win32';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export interface ProcessIdentity {
  pid: number;
  pidStart?: string;
  /** Where its start was not looked up: a time at which it ran. Any later holder of the id starts after that. */
  seenAt?: number;
}

/** ps gives a start in whole seconds. */
const START_ROUNDING_MS = 1000;

let bootId: string | undefined;
let own: ProcessIdentity | undefined;

function currentBoot(): string {
  // A start time there is a date, which no other boot repeats.
  if (process.platform === 'win32') return '';
  return (bootId ??=
    process.platform === 'linux'
      ? readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').slice(0, 8)
      : (spawnSync('/usr/sbin/sysctl', ['-n', 'kern.bootsessionuuid'], { encoding: 'utf8' }).stdout?.slice(
          0,
          8,
        ) ?? ''));
}

function inspect(pid: number): { start: string; startedAt?: number; zombie: boolean } | undefined {
  if (!Number.isInteger(pid) || pid < 1) return undefined;
  if (process.platform === 'win32') {
    const since = runningSince(pid);
    return since === undefined ? undefined : { start: `${currentBoot()}_${since}`, zombie: false };
  }
  if (process.platform === 'linux') {
    const found = linuxProcess(pid);
    return found && { start: `${currentBoot()}_${found.startTime}`, zombie: found.zombie };
  }
  const { stdout } = spawnSync('/bin/ps', ['-o', 'state=', '-o', 'lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  const [state, ...started] = (stdout ?? '').trim().split(/\s+/);
  if (!state) return undefined;
  const startedAt = Date.parse(`${started.join(' ')} UTC`);
  return { start: `${currentBoot()}_${started.join('')}`, startedAt, zombie: state.startsWith('Z') };
}

export function identify(pid: number): ProcessIdentity {
  return { pid, pidStart: inspect(pid)?.start ?? `${currentBoot()}_gone` };
}

/** For a child that has just started. Asking ps on macOS would leave it running unrecorded for a while. */
export function identifyChild(pid: number): ProcessIdentity {
  return process.platform === 'darwin'
    ? { pid, pidStart: `${currentBoot()}_`, seenAt: Date.now() }
    : identify(pid);
}

export function ownIdentity(): ProcessIdentity {
  return (own ??= identify(process.pid));
}

export function isAlive({ pid, pidStart }: Partial<ProcessIdentity>): boolean {
  if (pid === process.pid) return pidStart === undefined || pidStart === ownIdentity().pidStart;
  const found = pid === undefined ? undefined : inspect(pid);
  return found !== undefined && !found.zombie && (pidStart === undefined || found.start === pidStart);
}

/** A group outlives its leader, and the leader's id is not given out again while it does. */
export function isGroupAlive({ pid, pidStart, seenAt }: ProcessIdentity): boolean {
  const leader = inspect(pid);
  const sameLeader =
    !leader ||
    (seenAt === undefined
      ? leader.start === pidStart
      : (leader.startedAt ?? Infinity) <= seenAt + START_ROUNDING_MS);
  return pidStart?.startsWith(`${currentBoot()}_`) === true && sameLeader && isGroupRunning(pid);
}
