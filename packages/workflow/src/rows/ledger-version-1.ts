// Version 1 left secret cells out of a row's key, so it knew rows that differ only in those by their order.
import { AutomationError } from '@terminator-kit/core';
import { statSync } from 'node:fs';
import type { Entry } from './ledger-entries.ts';
import type { RowKey } from './row-keys.ts';
import type { Row } from './row.ts';

interface Migration {
  path: string;
  rowsFile: string;
  entries: Map<string, Entry>;
  keys: Map<Row, RowKey>;
  /** The user vouches for the order. */
  sameOrder?: boolean;
}

/** Takes the lines of version 1 that belong to a row out of `entries`, and gives them by row. */
export function claimVersion1({ path, rowsFile, entries, keys, sameOrder }: Migration): Map<Row, Entry> {
  const claimed = new Map<Row, Entry>();
  if (![...entries.values()].some(({ version }) => version === 1)) return claimed;
  const isOrderKnown = sameOrder || statSync(rowsFile).mtimeMs <= statSync(path).mtimeMs;
  const groups = new Map<string, [Row, RowKey][]>();
  for (const [row, key] of keys) {
    const group = groups.get(key.plainDigest) ?? [];
    groups.set(key.plainDigest, group);
    group.push([row, key]);
  }
  for (const [digest, group] of groups) {
    const oldEntry = (index: number): Entry | undefined => {
      const entry = entries.get(`${digest}-${index + 1}`);
      return entry?.version === 1 ? entry : undefined;
    };
    const found = group.map((_, index) => oldEntry(index));
    if (!found.some(Boolean)) continue;
    const differs = group.some(([, key]) => key.digest !== group[0]?.[1].digest);
    const hasLostRow = oldEntry(group.length) !== undefined && group.some(([, key]) => key.isSalted);
    const endedAlike = [...found, oldEntry(group.length) ?? found[0]].every(
      (entry) => entry?.status === found[0]?.status,
    );
    if ((differs || hasLostRow) && !endedAlike && !isOrderKnown) throw unknownOrder(path, rowsFile, group);
    for (const [index, [row, { key }]] of group.entries()) {
      const entry = found[index];
      if (entry && (entries.get(key)?.version ?? 1) === 1) claimed.set(row, entry);
    }
  }
  for (const { key } of claimed.values()) entries.delete(key);
  return claimed;
}

function unknownOrder(path: string, rowsFile: string, group: [Row, RowKey][]): AutomationError {
  const lines = group
    .slice(0, 5)
    .map(([{ line }]) => line)
    .join(', ');
  return new AutomationError(
    'Conflict',
    `An earlier release wrote ${path}, and knew rows that differ only in a secret by their order (lines ${lines}${group.length > 5 ? ', …' : ''}). ${rowsFile} has been saved since.`,
    {
      hint: 'Put those rows in the order that they had, with new ones below them, and add --same-order this once.',
    },
  );
}
