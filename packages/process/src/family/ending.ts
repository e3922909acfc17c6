import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from '../identity.ts';
import { type Family, FamilySearch } from './family.ts';
import { ProcessTable } from './process-table.ts';

/** How long a process has between SIGTERM and SIGKILL, unless its caller says otherwise. */
export const GRACE_MS = 5000;
/** A process that waits for a disk or a file server may not die at all. */
export const KILL_MS = 2000;
/** Off Linux, each look starts ps. */
const POLL_MS = process.platform === 'linux' ? 10 : 50;
/** On a busy machine, no reading may ever be free of new processes. */
const MOST_READINGS = 50;

/** The living members of some families, as of the last look. */
class Hunt {
  readonly #table = new ProcessTable();
  readonly #searches: FamilySearch[];
  #groups = new Set<number>();
  #members = new Map<number, { group: number }>();

  constructor(families: readonly Family[]) {
    this.#searches = families.map((family) => new FamilySearch(family));
  }

  /** Gives the members that we may signal, which one started through sudo is not. */
  look(): number[] {
    if (process.platform === 'win32') return [];
    for (let reading = 1; ; reading++) {
      const table = this.#table.read(new Set(this.#members.keys()));
      const found = this.#searches.map((search) => search.find(table));
      this.#groups = new Set(found.flatMap(({ groups }) => [...groups]));
      this.#members = new Map(found.flatMap(({ members }) => members.map((row) => [row.pid, row])));
      const ours = [...this.#members.keys()].filter((pid) => send(pid, 0));
      if (ours.length > 0 || this.#table.settled || reading === MOST_READINGS) return ours;
    }
  }

  signal(signal: NodeJS.Signals): void {
    for (const group of this.#groups) send(-group, signal);
    for (const [pid, { group }] of this.#members) if (!this.#groups.has(group)) send(pid, signal);
  }
}

/** Gives false if nobody there is ours to signal. */
export function send(target: number, signal: NodeJS.Signals | 0): boolean {
  // 0 is our own group, and -1 is everybody.
  if (!Number.isInteger(target) || Math.abs(target) <= 1) return false;
  try {
    return process.kill(target, signal);
  } catch {
    return false;
  }
}

/** Asks every member to end, and kills those left after `graceMs`. On Windows it only waits for patient leaders. */
export async function endFamilies(families: readonly Family[], graceMs = GRACE_MS): Promise<void> {
  for (const family of families) if (family.patienceMs) await awaitLeader(family, family.patienceMs);
  const hunt = new Hunt(families);
  const killAt = performance.now() + graceMs;
  let asked = new Set<number>();
  for (let left = hunt.look(); left.length > 0; left = hunt.look()) {
    const overdueMs = performance.now() - killAt;
    if (overdueMs > KILL_MS) return;
    if (overdueMs >= 0) hunt.signal('SIGKILL');
    // What a member starts in order to clean up is left alone for as long as that member lives.
    else if (!left.some((pid) => asked.has(pid))) {
      asked = new Set(left);
      hunt.signal('SIGTERM');
      // A stopped process acts on SIGTERM only once it runs again.
      hunt.signal('SIGCONT');
    }
    await sleep(overdueMs >= 0 ? 1 : POLL_MS);
  }
  // A process that keeps handing over to a child may be quicker than any look, but not than its group.
  hunt.signal('SIGKILL');
}

async function awaitLeader(leader: Family, timeoutMs: number): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  while (isAlive(leader) && performance.now() < deadline) await sleep(POLL_MS);
}

export function isFamilyRunning(family: Family, besides?: number): boolean {
  return new Hunt([family]).look().some((pid) => pid !== besides);
}

/** For a group that somebody else started, such as a browser's. False on Windows, which has none. */
export function isGroupRunning(leaderPid: number): boolean {
  if (process.platform === 'win32' || !send(-leaderPid, 0)) return false;
  return [...new ProcessTable().read().values()].some(({ group, zombie }) => group === leaderPid && !zombie);
}
