import { createHash, timingSafeEqual } from 'node:crypto';

/** SHA-256 in hex, or its first `length` digits. */
export function digestOf(content: string | Uint8Array, length?: number): string {
  return createHash('sha256').update(content).digest('hex').slice(0, length);
}

/** How long it takes tells nothing of the token, not even its length. */
export function isSameToken(given: string, token: string): boolean {
  return timingSafeEqual(Buffer.from(digestOf(given)), Buffer.from(digestOf(token)));
}
