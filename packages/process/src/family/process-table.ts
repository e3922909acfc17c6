import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

/** The parent of the kernel's threads, and the flag that it bears. */
const KTHREADD = 2;
const PF_KTHREAD = 0x200000;
const PS_TIMEOUT_MS = 10_000;
const PS_MAX_BYTES = 256 * 1024 * 1024;

export interface ListedProcess {
  pid: number;
  parent: number;
  group: number;
  /** Only Linux tells it. Elsewhere the group stands in. */
  session: number;
  /** Ended, but not yet collected. It still answers signals, and a container may never collect it. */
  zombie: boolean;
  /** On Linux in clock ticks since boot, and on macOS a date in whole seconds. */
  startTime: number;
  /** The variables that it started with, as one text. Empty for another user's process. */
  environment(): string;
}

/** The processes of Linux or macOS, for looking at again and again. */
export class ProcessTable {
  #rows = new Map<number, ListedProcess | undefined>();
  #settled = false;

  /** False if the last reading met a new process, which may have started another and ended unseen. */
  get settled(): boolean {
    return this.#settled;
  }

  /** Of the processes that it has met before, only those in `again` are read afresh. */
  read(again: ReadonlySet<number> = new Set()): Map<number, ListedProcess> {
    this.#settled = true;
    if (process.platform !== 'linux') return new Map(fromPs(['axeww']).map((row) => [row.pid, row]));
    const earlier = this.#rows;
    const listed = new Map<number, ListedProcess>();
    this.#rows = new Map();
    const pids = readdirSync('/proc').map(Number).filter(Boolean);
    const ofKernel = kernelThreads();
    for (const pid of pids.filter((one) => !ofKernel.has(one))) {
      if (!earlier.has(pid)) this.#settled = false;
      const row = earlier.has(pid) && !again.has(pid) ? earlier.get(pid) : fromProc(pid);
      this.#rows.set(pid, row);
      if (row) listed.set(pid, row);
    }
    return listed;
  }
}

/** One process of Linux or macOS. */
export function findProcess(pid: number): ListedProcess | undefined {
  return process.platform === 'linux' ? fromProc(pid) : fromPs(['-p', String(pid)])[0];
}

/** Often half of all processes, and never ours. In a container, process 2 is an ordinary one. */
function kernelThreads(): Set<number> {
  const isKernels = Number(statFields(KTHREADD)?.[6]) & PF_KTHREAD;
  return new Set(
    isKernels ? readProcessFile(KTHREADD, `task/${KTHREADD}/children`).split(' ').map(Number) : [],
  );
}

function statFields(pid: number): string[] | undefined {
  const stat = readProcessFile(pid, 'stat');
  // The name before these fields may itself hold spaces and brackets.
  return stat ? stat.slice(stat.lastIndexOf(')') + 2).split(' ', 20) : undefined;
}

function readProcessFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

function fromProc(pid: number): ListedProcess | undefined {
  const fields = statFields(pid);
  if (!fields) return undefined;
  let environment = '';
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    // A process whose first thread has ended shows as a zombie while its other threads run.
    zombie: fields[0] === 'Z' && Number(fields[17]) <= 1,
    startTime: Number(fields[19]),
    // It is also empty for a moment while a program is being loaded.
    environment: () => (environment ||= readProcessFile(pid, 'environ')),
  };
}

/** With `e`, ps prints each environment after its command. It escapes what its locale cannot print. */
function fromPs(selection: string[]): ListedProcess[] {
  const columns = ['pid', 'ppid', 'pgid', 'state', 'lstart', 'command'].flatMap((name) => ['-o', `${name}=`]);
  const { stdout } = spawnSync('/bin/ps', [...selection, ...columns], {
    encoding: 'utf8',
    env: { LC_CTYPE: 'en_US.UTF-8', TZ: 'UTC' },
    timeout: PS_TIMEOUT_MS,
    maxBuffer: PS_MAX_BYTES,
  });
  const rows = (stdout ?? '').matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(\w+ +\w+ +\d+ +[\d:]+ +\d+) (.*)$/gm);
  return Array.from(rows, ([, pid, parent, group, state = '', started, command = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    session: Number(group),
    zombie: state.startsWith('Z'),
    startTime: Date.parse(`${started} UTC`),
    environment: () => command,
  }));
}
