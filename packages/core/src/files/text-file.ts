import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { readFileSync, statSync } from 'node:fs';
import { AutomationError, messageOf, systemCode } from '../errors.ts';

export const MAX_TEXT_FILE_BYTES = 32 * 1024 * 1024;

/** UTF-8, or whatever a byte order mark says. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

/** Reads a file that a user wrote. */
export function readTextFile(path: string, maxBytes = MAX_TEXT_FILE_BYTES): string {
  try {
    if (statSync(path).size <= maxBytes) return decodeText(readFileSync(path));
  } catch (error) {
    if (systemCode(error) === 'ENOENT') throw new AutomationError('NotFound', `${path} does not exist`);
    throw new AutomationError('InvalidFile', `Cannot read ${path}: ${messageOf(error)}`, { cause: error });
  }
  throw new AutomationError('InvalidFile', `${path} is larger than the limit of ${maxBytes} bytes`);
}
