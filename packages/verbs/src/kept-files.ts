import { namesIn, PRIVATE_FILE, PRIVATE_FOLDER } from '@terminator-kit/core';
import { placesOf } from '@terminator-kit/session';
import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const MOST_FILES = 100;

/** Saves a picture or a long tree where only this user can read it. The latest outlive the session. */
export function keepFile(session: string, extension: string, content: string | Uint8Array): string {
  const folder = join(placesOf(session).folder, 'files');
  mkdirSync(folder, PRIVATE_FOLDER);
  const older = namesIn(folder).sort();
  for (const name of older.slice(0, 1 - MOST_FILES)) rmSync(join(folder, name), { force: true });
  const path = join(folder, `${Date.now()}-${randomBytes(2).toString('hex')}.${extension}`);
  writeFileSync(path, content, PRIVATE_FILE);
  return path;
}
