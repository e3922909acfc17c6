import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import { sep } from 'node:path';
import { matchFiles } from '../files/match-files.ts';

/** GitHub's digest: the SHA-256 of each matched file's SHA-256, or empty when nothing matches. */
export function hashFiles(workspace: string, patterns: string[]): string {
  const files = matchFiles(workspace, patterns).filter((file) => file.startsWith(workspace + sep));
  if (files.length === 0) return '';
  const whole = createHash('sha256');
  const buffer = Buffer.allocUnsafe(1024 * 1024);
  for (const file of files) {
    const hash = createHash('sha256');
    const descriptor = openSync(file, 'r');
    try {
      for (let size; (size = readSync(descriptor, buffer)) > 0;) hash.update(buffer.subarray(0, size));
    } finally {
      closeSync(descriptor);
    }
    whole.update(hash.digest());
  }
  return whole.digest('hex');
}
