import { PRIVATE_FILE, readTextFile, replaceFile } from '@terminator-kit/core';
import { existsSync, lstatSync } from 'node:fs';
import { untouched } from './existing-entry.ts';

/** Empty if there is no such file yet. */
export function readSettings(path: string): string {
  if (existsSync(path)) return readTextFile(path);
  if (lstatSync(path, { throwIfNoEntry: false }))
    throw untouched(`${path} is a link to a file that does not exist`);
  return '';
}

/** Always plain UTF-8, since a client's parser may refuse a byte order mark. */
export function writeSettings(path: string, text: string): void {
  replaceFile(path, text, PRIVATE_FILE.mode);
}
