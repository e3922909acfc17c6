import { isOfThisBoot, isSameProcess, type ProcessIdentity, startedWithin } from '../identity.ts';
import { isIndependent, marksOf } from './marks.ts';
import type { ListedProcess } from './process-table.ts';

/**
 * Says how to recognise what a command started, in plain data that another process can act on. The identity is
 * that of its leader, whose id is also its group's.
 */
export interface Family extends Partial<ProcessIdentity> {
  /** Every descendant inherits it. */
  mark?: string;
  /** `NAME=` and the start of a value. Whoever inherited it belongs. */
  variable?: string;
  /** The id of the process that started it, whose own session holds strangers. */
  supervisor?: number;
  /** A start time before which no member can have started. */
  since?: number;
  /** Only the group and the heirs of the variable belong, and not whatever descends from them. */
  shallow?: boolean;
  /** For how long the leader ran, once it has ended. */
  ranMs?: number;
  /** The leader ends by itself once its supervisor is gone, and has this long to do so. */
  patienceMs?: number;
}

export interface Found {
  members: ListedProcess[];
  /** The groups that hold nobody else. One signal reaches all of a group, however fast it forks. */
  groups: Set<number>;
}

/** Follows one family through readings of the process table, keeping hold of members whose parent has ended. */
export class FamilySearch {
  readonly #family: Family;
  #known = new Map<number, number>();
  #since: number;

  constructor(family: Family) {
    this.#family = family;
    this.#since = family.since ?? 0;
  }

  find(table: ReadonlyMap<number, ListedProcess>): Found {
    const { shallow } = this.#family;
    const leader = this.#leaderIn(table);
    const ownGroup = table.get(process.pid)?.group;
    const candidates = [...table.values()].filter(
      ({ pid, zombie }) => !zombie && pid > 1 && pid !== process.pid,
    );
    const [children, groupMates, sessionMates] = [
      indexBy(candidates, 'parent'),
      indexBy(candidates, 'group'),
      indexBy(candidates, 'session'),
    ];
    const members = new Set(
      candidates.filter(
        (row) =>
          row.pid === leader ||
          this.#known.get(row.pid) === row.startTime ||
          (!shallow && this.#bearsMark(row)) ||
          (row.group !== ownGroup && this.#inheritedVariable(row)),
      ),
    );
    const groups = new Set<number>();
    const sessions = new Set<number>();
    const take = (rows: ListedProcess[] = []): void => rows.forEach((row) => members.add(row));
    const takeGroup = (group: number): void => {
      if (group <= 1 || group === ownGroup || groups.has(group)) return;
      groups.add(group);
      take(groupMates.get(group));
    };
    const takeSession = (session: number): void => {
      sessions.add(session);
      if (!shallow) take(sessionMates.get(session));
    };
    if (leader !== undefined) {
      takeGroup(leader);
      takeSession(leader);
    }
    const judged = new Set<number>();
    for (const member of members) {
      const { pid, group, session } = member;
      if (!shallow) take(children.get(pid)?.filter((child) => !wasLetGo(child, member)));
      if (session === pid) takeSession(session);
      else if (!judged.has(session) && this.#isDaemonsSession(session, table, sessionMates))
        takeSession(session);
      judged.add(session);
      if (group === pid || sessions.has(session)) takeGroup(group);
    }
    this.#known = new Map([...members].map(({ pid, startTime }) => [pid, startTime]));
    return { members: [...members], groups };
  }

  /**
   * A group outlives its leader, and the leader's id is not given out again while it does. But a later holder of
   * the id may have left a group too, so one with no leader must hold somebody whom we recognise.
   */
  #leaderIn(table: ReadonlyMap<number, ListedProcess>): number | undefined {
    const family = this.#family;
    const { pid, mark, ranMs = 0 } = family;
    if (pid === undefined || !isOfThisBoot(family)) return undefined;
    const holder = table.get(pid);
    if (holder && !isSameProcess(family, holder)) return undefined;
    if (holder) this.#since = holder.startTime;
    const vouches = (row: ListedProcess): boolean =>
      (row.group === pid || row.session === pid) &&
      (this.#known.get(row.pid) === row.startTime ||
        startedWithin(ranMs, family, row) ||
        this.#bearsMark(row));
    return holder || mark === undefined || [...table.values()].some(vouches) ? pid : undefined;
  }

  #bearsMark(row: ListedProcess): boolean {
    const { mark } = this.#family;
    return mark !== undefined && row.startTime >= this.#since && marksOf(row).includes(mark);
  }

  #inheritedVariable({ startTime, environment }: ListedProcess): boolean {
    const { variable } = this.#family;
    return variable !== undefined && startTime >= this.#since && environment().includes(variable);
  }

  /** Its founder has ended, and nothing in it is older than the family, as a server that took our work would be. */
  #isDaemonsSession(
    session: number,
    table: ReadonlyMap<number, ListedProcess>,
    mates: Map<number, ListedProcess[]>,
  ): boolean {
    const strangers = [0, 1, this.#family.supervisor, table.get(process.pid)?.session];
    if (strangers.includes(session) || table.get(session)?.zombie === false) return false;
    const belongs = (row: ListedProcess): boolean => this.#bearsMark(row) || this.#inheritedVariable(row);
    const [oldest] = (mates.get(session) ?? []).toSorted(
      (a, b) => a.startTime - b.startTime || a.pid - b.pid,
    );
    return oldest !== undefined && belongs(oldest);
  }
}

/** Whether one of our own programs, inside the family, started the child as independent. */
function wasLetGo(child: ListedProcess, parent: ListedProcess): boolean {
  return marksOf(child).some((mark) => isIndependent(mark) && !marksOf(parent).includes(mark));
}

function indexBy(rows: ListedProcess[], key: 'parent' | 'group' | 'session'): Map<number, ListedProcess[]> {
  const index = new Map<number, ListedProcess[]>();
  for (const row of rows) {
    const others = index.get(row[key]);
    if (others) others.push(row);
    else index.set(row[key], [row]);
  }
  return index;
}
