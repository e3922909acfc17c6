import { spawnGroup } from '@terminator-kit/process';
import type { Socket } from 'node:net';
import { PRIVATE_MARK } from './session.ts';

/**
 * Reads the list of process groups until its input closes, which the kernel does however we end. It then ends
 * those groups and every process that carries the display's mark, as one that left its group still does.
 * A shell starts in a millisecond, where a second Node would cost every run 40 MB.
 */
const SCRIPT = `
trap '' HUP INT TERM PIPE
while read -r line; do groups=$line; done
marked() { grep -lsxzF -e "${PRIVATE_MARK}=$1" /proc/[0-9]*/environ | cut -d/ -f3; }
signal() { for target in $groups $(marked "$2"); do kill -s "$1" -- "$target"; done; }
await() { for try in $(seq 50); do [ -z "$(marked "$1")" ] && break; sleep 0.02; done; }
signal TERM "$1"; signal CONT "$1"; await "$1"
signal KILL "$1"; await "$1"
rm -rf -- "$1"
`;

export interface Watchdog {
  adopt(leaderPid: number): () => void;
  /** Resolves once the processes and the folder are gone. */
  close(): Promise<void>;
}

/** Removes a private display's processes and folder when this process ends, with no signal handler here. */
export function startWatchdog(folder: string): Watchdog {
  const child = spawnGroup('/bin/sh', ['-c', SCRIPT, 'terminator-watchdog', folder], {
    stdio: ['pipe', 'ignore', 'ignore'],
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` },
  });
  const ended = new Promise<void>((resolve) =>
    child.on('exit', () => resolve()).on('error', () => resolve()),
  );
  const input = child.stdin as Socket;
  input.on('error', () => undefined).unref();
  child.unref();

  const leaders = new Set<number>();
  const report = (): void => {
    if (input.writable) input.write(`${[...leaders].map((pid) => -pid).join(' ')}\n`);
  };
  return {
    adopt(leaderPid) {
      if (leaderPid > 1) leaders.add(leaderPid);
      report();
      // Once a leader has been reaped, its number may be given to a stranger.
      return () => {
        leaders.delete(leaderPid);
        report();
      };
    },
    close() {
      child.ref();
      input.end();
      return ended;
    },
  };
}
