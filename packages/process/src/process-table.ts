import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { linuxProcess } from './process-state.ts';

const PS_TIMEOUT_MS = 10_000;
const PS_MAX_BYTES = 256 * 1024 * 1024;

export interface ListedProcess {
  pid: number;
  parent: number;
  group: number;
  /** Only Linux tells it. */
  session?: number;
  zombie: boolean;
  /** Comparable within one list. */
  startTime: number;
  /** Whether the environment that it started with holds the text. False for another user's process. */
  inherits(text: string): boolean;
}

/** Every process on Linux or macOS. Windows keeps a program's descendants in a job object, and lists none. */
export function listProcesses(): ListedProcess[] {
  if (process.platform === 'win32') return [];
  return process.platform === 'linux' ? fromProc() : fromPs();
}

function fromProc(): ListedProcess[] {
  return readdirSync('/proc').flatMap((name) => {
    const pid = Number(name);
    const found = pid > 0 && linuxProcess(pid);
    const inherits = (text: string): boolean => {
      try {
        return readFileSync(`/proc/${pid}/environ`).includes(text);
      } catch {
        return false;
      }
    };
    return found ? [{ ...found, pid, startTime: Number(found.startTime), inherits }] : [];
  });
}

/** With `e`, ps prints each environment after its command. It escapes what its locale cannot print. */
function fromPs(): ListedProcess[] {
  const columns = ['pid', 'ppid', 'pgid', 'state', 'lstart', 'command'].flatMap((name) => ['-o', `${name}=`]);
  const { stdout } = spawnSync('/bin/ps', ['axeww', ...columns], {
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
    zombie: state.startsWith('Z'),
    startTime: Date.parse(`${started} UTC`),
    inherits: (text) => command.includes(text),
  }));
}
