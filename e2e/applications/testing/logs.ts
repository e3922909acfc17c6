import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { eventually, temporaryFolder } from '../../support/index.ts';

export const fixture = (name: string) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

/** A file for an application to write to. `lines` waits until it has that many. */
export function newLog() {
  const path = join(temporaryFolder(), 'log');
  writeFileSync(path, '');
  const read = () => readFileSync(path, 'utf8').split('\n').slice(0, -1);
  return { path, lines: (count: number) => eventually(() => read().length >= count && read(), 10_000) };
}
