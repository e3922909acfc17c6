import { dataDirectory, digestOf } from '@terminator-kit/core';
import { appendFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const LOGS_KEPT = 200;

/** Starts a log of the sequence at `input`, and gives what adds a line. After an error it writes no more. */
export function openRunLog(input: string, onError: (error: unknown) => void): (text: string) => void {
  const folder = join(dataDirectory(), 'mediar', 'workflows', digestOf(input, 12), 'logs');
  const stamp = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '_');
  const latest = join(folder, 'latest.txt');
  let files = [latest, join(folder, `run_${stamp}.txt`)];
  const attempt = (write: () => void): void => {
    try {
      write();
    } catch (error) {
      files = [];
      onError(error);
    }
  };
  attempt(() => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(latest, '');
    const runs = readdirSync(folder).filter((name) => /^run_\d+_\d+\.txt$/.test(name));
    for (const name of runs.sort().slice(0, 1 - LOGS_KEPT)) rmSync(join(folder, name), { force: true });
  });
  return (text) => attempt(() => files.forEach((file) => appendFileSync(file, `${text}\n`)));
}
