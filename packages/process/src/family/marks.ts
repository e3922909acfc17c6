import { randomUUID } from 'node:crypto';
import { openSync, readlinkSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ListedProcess } from './process-table.ts';

/** Lists the marks of the commands that a process runs under, outermost first. */
export const LINEAGE = 'TERMINATOR_LINEAGE';
/** Holds a nameless file that repeats the last mark, for programs that clear their environment. Node closes those below 16. */
export const MARK_FD = 31;

const FILE_PREFIX = 'terminator-mark-';
const IN_ENVIRONMENT = new RegExp(`(?:^|[\\0 ])${LINEAGE}=([\\w+/]+)`);
const IN_FILE_NAME = new RegExp(`/${FILE_PREFIX}([\\w+]+)`);
/** Begins the mark of a program that is to outlive the commands around it. */
const INDEPENDENT = '+';

/** Read once, since a launch and a script each replace the whole environment. */
const inherited = process.env[LINEAGE];

/** It lives here so that the lineage above is read first, even where this module is loaded on demand. */
export function replaceEnvironment(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, env);
}

export function newMark(independent: boolean): string {
  return (independent ? INDEPENDENT : '') + randomUUID().replaceAll('-', '').slice(-15);
}

export function isIndependent(mark: string): boolean {
  return mark.startsWith(INDEPENDENT);
}

export function lineageOf(mark: string): string {
  return inherited && !isIndependent(mark) ? `${inherited}/${mark}` : mark;
}

/** Undefined where nobody could read it, and with no temporary folder: the other signs must do then. */
export function openMarkFile(mark: string): number | undefined {
  if (process.platform !== 'linux') return undefined;
  const path = join(tmpdir(), FILE_PREFIX + mark);
  try {
    const descriptor = openSync(path, 'wx', 0o600);
    unlinkSync(path);
    return descriptor;
  } catch {
    return undefined;
  }
}

export function marksOf({ pid, environment }: ListedProcess): string[] {
  const marks = IN_ENVIRONMENT.exec(environment())?.[1]?.split('/') ?? [];
  if (process.platform !== 'linux') return marks;
  try {
    return [...marks, ...(IN_FILE_NAME.exec(readlinkSync(`/proc/${pid}/fd/${MARK_FD}`))?.slice(1) ?? [])];
  } catch {
    return marks;
  }
}
