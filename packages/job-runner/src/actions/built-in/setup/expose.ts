import { existsSync, mkdirSync, mkdtempSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { ActiveUse } from '../../action-use.ts';

/** A new folder that lasts as long as the job's `runner.temp`. */
export function privateFolder({ list }: ActiveUse, name: string): string {
  const tools = join(String(list.attempt.frame.runner.temp), '_tools');
  mkdirSync(tools, { recursive: true });
  return mkdtempSync(join(tools, `${name}-`));
}

/** Puts these programs first on `PATH`, and none of their neighbours, which would hide the host's own. */
export function expose(active: ActiveUse, bin: string, programs: string[]): void {
  // Windows lets few users make links.
  if (process.platform === 'win32') return void active.exports.paths.push(bin);
  const folder = privateFolder(active, programs[0] ?? 'bin');
  for (const name of programs)
    if (existsSync(join(bin, name))) symlinkSync(join(bin, name), join(folder, name));
  active.exports.paths.push(folder);
}
