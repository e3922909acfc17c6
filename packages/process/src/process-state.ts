import { readdirSync, readFileSync } from 'node:fs';

export interface LinuxProcess {
  /** Ended, but not yet collected by its parent. */
  zombie: boolean;
  parent: number;
  group: number;
  session: number;
  /** In clock ticks since boot. */
  startTime: string;
}

export function linuxProcess(pid: number): LinuxProcess | undefined {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  } catch {
    return undefined;
  }
  // The name before these fields may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  // A process whose first thread has ended shows as a zombie while its other threads run.
  return {
    zombie: fields[0] === 'Z' && Number(fields[17]) <= 1,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    startTime: fields[19] ?? '',
  };
}

/** Zombies still answer signals, and a container's first process may collect them late or never. */
export function hasOnlyZombies(leaderPid: number): boolean {
  if (process.platform !== 'linux') return false;
  const runs = (pid: number): boolean => {
    const found = linuxProcess(pid);
    return found?.group === leaderPid && !found.zombie;
  };
  return !runs(leaderPid) && !readdirSync('/proc').map(Number).filter(Boolean).some(runs);
}
