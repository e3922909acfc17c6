import {
  isRecord,
  namesIn,
  readJson,
  readSlice,
  wholeCharacters,
  writeAtomically,
} from '@terminator-kit/core';
import { join } from 'node:path';
import type { Repair } from './machine.ts';

const ISSUE_BYTES = 4000;

type RepairStatus = 'open' | 'resolved' | 'superseded' | 'stopped';

/** Steps are given these files and may damage them, so only the id is certain. */
export interface ArchivedRepair {
  id: string;
  raisedBy?: string;
  restartFrom?: string;
  status?: RepairStatus;
  createdAt?: string;
  /** The start of the report. */
  issue: string;
}

export function repairFiles(
  directory: string,
  { id }: Pick<Repair, 'id'>,
): { issueFile: string; repairFile: string } {
  const folder = join(directory, 'repairs', id);
  return { issueFile: join(folder, 'issue.md'), repairFile: join(folder, 'repair.json') };
}

export function archiveRepair(directory: string, repair: Repair, status: RepairStatus): void {
  const { id, raisedBy, restartFrom, issue } = repair;
  const { issueFile, repairFile } = repairFiles(directory, repair);
  const { createdAt = new Date().toISOString() } = readFacts(repairFile);
  writeAtomically(issueFile, `${issue}\n`);
  writeAtomically(
    repairFile,
    `${JSON.stringify({ id, raisedBy, restartFrom, status, createdAt }, null, 2)}\n`,
  );
}

/** A run's repairs, oldest first. */
export function readRepairs(directory: string): ArchivedRepair[] {
  return namesIn(join(directory, 'repairs'))
    .filter((name) => !name.startsWith('.'))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((id) => {
      const { issueFile, repairFile } = repairFiles(directory, { id });
      const { bytes } = readSlice(issueFile, ISSUE_BYTES, 0);
      return {
        ...readFacts(repairFile),
        id,
        issue: bytes.toString('utf8', 0, wholeCharacters(bytes).end).trim(),
      };
    });
}

function readFacts(repairFile: string): Partial<ArchivedRepair> {
  try {
    const stored = readJson(repairFile);
    return isRecord(stored) ? stored : {};
  } catch {
    return {};
  }
}
