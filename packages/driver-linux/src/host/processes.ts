import type { Owner } from '@terminator-kit/accessibility';
import { basename } from 'node:path';
import { findProcess } from '@terminator-kit/process';
import { readFileSync, readlinkSync } from 'node:fs';

/** The named variables, as the process was started with them. */
export function variablesOf(pid: number, names: readonly string[]): NodeJS.ProcessEnv {
  const variables: NodeJS.ProcessEnv = {};
  for (const entry of findProcess(pid)?.environment().split('\0') ?? []) {
    const name = entry.slice(0, entry.indexOf('='));
    if (names.includes(name)) variables[name] = entry.slice(name.length + 1);
  }
  return variables;
}

/** The ids that a process has in the namespaces below ours. */
export function innerPidsOf(pid: number): number[] {
  try {
    const [, ids = ''] = /^NSpid:\t(.*)$/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8')) ?? [];
    return ids.split('\t').slice(1).map(Number);
  } catch {
    return [];
  }
}

export function originOf(pid: number): { command: string[]; directory: string; ancestors: number[] } {
  const ancestors: number[] = [];
  for (let above = findProcess(pid)?.parent; above; above = findProcess(above)?.parent) ancestors.push(above);
  try {
    const words = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replace(/\0+$/, '');
    // Chromium writes its command line over as one text.
    const command = words.split(words.includes('\0') ? '\0' : / (?=-|https?:)/);
    return { command, directory: readlinkSync(`/proc/${pid}/cwd`), ancestors };
  } catch {
    // It has exited, or belongs to another user.
    return { command: [], directory: '/', ancestors };
  }
}

/** The kernel's short name follows a script or a link, as people do, but is cut at 15 characters. */
export function processNameOf(pid: number): string {
  try {
    const short = readFileSync(`/proc/${pid}/comm`, 'utf8').trimEnd();
    if (short.length < 15) return short;
    const words = [
      ...readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0', 3),
      readlinkSync(`/proc/${pid}/exe`),
    ];
    return words.map((word) => basename(word)).find((name) => name.startsWith(short)) ?? short;
  } catch {
    // It has exited, or belongs to another user.
    return `pid-${pid}`;
  }
}

/** A process as it is known before it has said its own name. */
export function ownerOf(pid: number): Owner {
  const processName = processNameOf(pid);
  return { pid, processName, applicationName: processName };
}
