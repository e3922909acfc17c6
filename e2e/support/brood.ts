import { execFileSync } from 'node:child_process';

export { brood, isRunning } from '@terminator-kit/process/testing';

/** Kills a process and its watchdog, so that nobody cleans up after it. */
export function killWithWatchdog(pid: number): void {
  // Otherwise it would start another.
  process.kill(pid, 'SIGSTOP');
  const children = execFileSync('ps', ['-ww', '-o', 'pid=,args=', '--ppid', String(pid)], {
    encoding: 'utf8',
  });
  process.kill(Number(/^ *(\d+) .*terminator-watchdog/m.exec(children)![1]), 'SIGKILL');
  process.kill(pid, 'SIGKILL');
}
