import { decodeText } from '@terminator-kit/core';
import { buffer } from 'node:stream/consumers';

/** Without the line break that `echo` and editors add. */
export async function readInput(): Promise<string> {
  return decodeText(await buffer(process.stdin), 'Standard input').replace(/\r?\n$/, '');
}
