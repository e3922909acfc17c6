import { systemCode } from '../errors.ts';
import { closeSync, fstatSync, openSync, readdirSync, readFileSync, readSync, statSync } from 'node:fs';

export const PRIVATE_FILE = { mode: 0o600 } as const;
export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 } as const;

/** Run directories move as runs end, so any path in them may be gone by the time it is used. */
export function unlessMissing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (systemCode(error) === 'ENOENT' || systemCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function readJson<T>(path: string): T | undefined {
  return unlessMissing(() => JSON.parse(readFileSync(path, 'utf8')) as T);
}

/** False also for a name that no file could have, or that we may not look at. */
export function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  } catch {
    return false;
  }
}

export function namesIn(directory: string): string[] {
  return unlessMissing(() => readdirSync(directory)) ?? [];
}

export interface FileSlice {
  bytes: Buffer;
  start: number;
  /** Of the whole file. */
  size: number;
}

/** Up to `maxBytes` of a file from `offset`, or its last `maxBytes`. A missing file is empty. */
export function readSlice(path: string, maxBytes: number, offset?: number): FileSlice {
  const descriptor = unlessMissing(() => openSync(path, 'r'));
  if (descriptor === undefined) return { bytes: Buffer.alloc(0), start: offset ?? 0, size: 0 };
  try {
    const { size } = fstatSync(descriptor);
    const start = offset ?? Math.max(0, size - maxBytes);
    const bytes = Buffer.alloc(Math.max(0, Math.min(maxBytes, size - start)));
    return { bytes: bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start)), start, size };
  } finally {
    closeSync(descriptor);
  }
}
