import { killTree } from '@terminator-kit/win32';
import { rmSync } from 'node:fs';
import { endFamilies } from './family/ending.ts';
import type { Family } from './family/family.ts';

/** Nobody waits for the answer any more, so a process gets less time than after a timeout. */
const GRACE_AFTER_DEATH_MS = 1000;

/** The watchdog keeps each order in a variable of its own, whose name starts with this. */
export const ORDER_PREFIX = 'TERMINATOR_ORDER_';

/** What is to be done if this process dies. */
export type Order = { end: Family } | { remove: string; last?: boolean };

export async function carryOut(orders: Order[]): Promise<void> {
  const families = orders.flatMap((order) => ('end' in order ? [order.end] : []));
  if (process.platform === 'win32') families.forEach(endOnWindows);
  const patient = families.filter(({ patienceMs }) => patienceMs);
  const others = families.filter(({ patienceMs }) => !patienceMs);
  const ended = endFamilies(others, GRACE_AFTER_DEATH_MS);
  removePaths(orders.filter((order) => !('last' in order)));
  await Promise.all([
    // A process may have written there again as it ended.
    ended.then(() => removePaths(orders)),
    ...patient.map((family) => endFamilies([family], GRACE_AFTER_DEATH_MS)),
  ]);
}

function endOnWindows({ pid, pidStart = '' }: Family): void {
  const since = /^_(\d+)$/.exec(pidStart)?.[1];
  if (pid !== undefined && since !== undefined) killTree(pid, BigInt(since));
}

function removePaths(orders: Order[]): void {
  for (const order of orders) {
    try {
      if ('remove' in order) rmSync(order.remove, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // There is nobody left to tell, and the other paths must still go.
    }
  }
}
