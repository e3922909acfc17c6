import { PRIVATE_FOLDER, readJson, writeAtomically } from '@terminator-kit/core';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Repair } from './machine.ts';

export type RepairStatus = 'open' | 'resolved' | 'superseded' | 'stopped';

export function repairFiles(directory: string, { id }: Repair): { issueFile: string; repairFile: string } {
  const folder = join(directory, 'repairs', id);
  return { issueFile: join(folder, 'issue.md'), repairFile: join(folder, 'repair.json') };
}

export function archiveRepair(directory: string, repair: Repair, status: RepairStatus): void {
  const { id, raisedBy, restartFrom, issue } = repair;
  const { issueFile, repairFile } = repairFiles(directory, repair);
  mkdirSync(join(issueFile, '..'), PRIVATE_FOLDER);
  const createdAt = readJson<{ createdAt?: string }>(repairFile)?.createdAt ?? new Date().toISOString();
  writeAtomically(issueFile, `${issue}\n`);
  writeAtomically(
    repairFile,
    `${JSON.stringify({ id, raisedBy, restartFrom, status, createdAt }, null, 2)}\n`,
  );
}
