import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../files/atomic-write.ts';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/**
 * A random key, made on first use. It is kept apart from what it seals, so that a state or a run's folder that
 * is committed or passed on gives nobody a way to test guesses at a short secret.
 */
export function localKey(folder: string): string {
  const path = join(folder, 'sealing-key');
  if (!existsSync(path)) {
    const draft = `${path}.${randomBytes(6).toString('hex')}`;
    writeAtomically(draft, randomBytes(32).toString('hex'));
    try {
      // Unlike a rename, this cannot replace the key that another run has just made.
      linkSync(draft, path);
    } catch {
      if (!existsSync(path)) writeAtomically(path, readFileSync(draft, 'utf8'));
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(path, 'utf8');
}

export function seal(data: unknown, key: Buffer): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce);
  const body = Buffer.concat([cipher.update(JSON.stringify(data)), cipher.final()]);
  return Buffer.concat([nonce, body, cipher.getAuthTag()]).toString('base64url');
}

/** Undefined when it was sealed with another key, or is damaged. */
export function unseal(sealed: string, key: Buffer): unknown {
  const bytes = Buffer.from(sealed, 'base64url');
  try {
    const cipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    });
    cipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    const body = Buffer.concat([cipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), cipher.final()]);
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}
