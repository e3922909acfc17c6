import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { eventually, temporaryFolder } from '../../support/index.ts';

export const fixture = (name: string) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

export const linesOf = (path: string) => readFileSync(path, 'utf8').split('\n').slice(0, -1);

/** A file for an application to write to. */
export function newLog(): string {
  const path = join(temporaryFolder(), 'log');
  writeFileSync(path, '');
  return path;
}

/** Waits until it has as many lines, and compares them. */
export async function expectLog(path: string, lines: string[]): Promise<void> {
  await eventually(() => linesOf(path).length >= lines.length, 10_000).catch(() => undefined);
  expect(linesOf(path)).toEqual(lines);
}
