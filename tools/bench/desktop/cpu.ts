import { readdirSync, readFileSync } from 'node:fs';

/** Milliseconds of CPU time. The application's and the bus daemon's are a read's floor. */
export type Spent = Record<'application' | 'bus' | 'server', number>;

function procFile(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'latin1');
  } catch {
    // It has ended since it was listed.
    return '';
  }
}

/** By thread, since `stat` counts only in ticks of 10 ms. */
function threadTimes(pid: number): Map<string, number> {
  const threads = readdirSync(`/proc/${pid}/task`);
  return new Map(
    threads.map((id) => [id, Number(procFile(`${pid}/task/${id}/schedstat`).split(' ')[0]) / 1e6]),
  );
}

/** Call the result to learn what each process has spent since. */
export function startCounting(pids: Record<keyof Spent, number>): () => Spent {
  const counters = Object.entries(pids).map(([name, pid]) => ({ name, pid, before: threadTimes(pid) }));
  const since = ({ pid, before }: (typeof counters)[number]): number =>
    [...threadTimes(pid)].reduce((sum, [id, ms]) => sum + Math.max(0, ms - (before.get(id) ?? 0)), 0);
  return () => Object.fromEntries(counters.map((counter) => [counter.name, since(counter)])) as Spent;
}

/** The daemon of the accessibility bus that was started with this `HOME`. */
export function findBusDaemon(home: string): number {
  const found = readdirSync('/proc').find(
    (pid) =>
      /^\d+$/.test(pid) &&
      procFile(`${pid}/cmdline`).includes('accessibility.conf') &&
      procFile(`${pid}/environ`).split('\0').includes(`HOME=${home}`),
  );
  if (!found) throw new Error('The accessibility bus has no daemon');
  return Number(found);
}
