import { PRIVATE_FILE } from '@terminator-kit/core';
import { randomFillSync } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Room for the scripts and files of the clean-up steps, and for the last record. */
const RESERVE_BYTES = { 'clean-up': 96 * 1024, ending: 32 * 1024 };

type Purpose = keyof typeof RESERVE_BYTES;

const PURPOSES = Object.keys(RESERVE_BYTES) as Purpose[];

const pathOf = (folder: string, purpose: Purpose): string => join(folder, `reserve-${purpose}`);

/** Sets disk space aside, so that a run which fills the disk can still end in order. */
export function holdReserves(folder: string, recordBytes: number): void {
  for (const purpose of PURPOSES)
    writeFileSync(pathOf(folder, purpose), filling(RESERVE_BYTES[purpose] + recordBytes), PRIVATE_FILE);
}

/** Zeros would take no room on a file system that compresses. These bytes never spell text that a search finds. */
function filling(bytes: number): Int32Array {
  const words = randomFillSync(new Int32Array(Math.ceil(bytes / 4)));
  for (let index = 0; index < words.length; index++)
    words[index] = ((words[index] ?? 0) & 0x3f3f3f3f) | 0x80808080;
  return words;
}

export function releaseReserves(folder: string, purposes = PURPOSES): void {
  for (const purpose of purposes) rmSync(pathOf(folder, purpose), { force: true });
}
