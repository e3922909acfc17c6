import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { systemCode } from '../errors.ts';

const IN_USE = ['EPERM', 'EACCES', 'EBUSY'];
const IN_USE_WAIT_MS = 3000;
const RETRY_MS = 10;

/** A rename. Windows refuses one while a reader or a virus scanner has a file open, so there it is tried again. */
export function movePath(from: string, to: string): void {
  const deadline = performance.now() + IN_USE_WAIT_MS;
  for (;;) {
    try {
      return renameSync(from, to);
    } catch (error) {
      const inUse = process.platform === 'win32' && IN_USE.includes(systemCode(error) ?? '');
      if (!inUse || performance.now() >= deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}

/**
 * For our own records; a user's file takes `replaceFile`. Readers, and a process killed midway, see the old
 * text or the new. The libraries for this install signal handlers, which a host that shuts down in order cannot have.
 */
export function writeAtomically(path: string, text: string, mode = 0o600): void {
  const draft = `${path}.${randomUUID()}.tmp`;
  if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(draft, text, { mode });
    movePath(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
