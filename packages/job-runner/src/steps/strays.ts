import { listProcesses } from '@terminator-kit/process';

export interface StraySearch {
  /** The start of the WORKFLOW_STATUS_FILE that they inherited. A launch into another terminal drops it. */
  mark: string;
  /** A step that is still running, whose descendants count whatever their environment. */
  leader?: number;
  /** Whether they may be older than this process. */
  inherited?: boolean;
}

/**
 * The groups of what steps started. Programs such as `timeout`, daemons, and agents for their shells, move out
 * of the step's own group.
 */
export function strayGroups({ mark, leader, inherited }: StraySearch): number[] {
  const all = listProcesses();
  const self = all.find(({ pid }) => pid === process.pid);
  if (!self) return [];
  const candidates = all.filter(
    ({ zombie, group, startTime }) =>
      !zombie && group !== self.group && (inherited || startTime >= self.startTime),
  );
  const strays = new Set(
    candidates.filter(
      ({ group, session = group, inherits }) =>
        group === leader || session === leader || inherits(`WORKFLOW_STATUS_FILE=${mark}`),
    ),
  );
  if (leader !== undefined) {
    for (const { pid } of strays) for (const other of candidates) if (other.parent === pid) strays.add(other);
  }
  return [...new Set([...strays].map(({ group }) => group))];
}
