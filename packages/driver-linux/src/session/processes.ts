import { findProcess } from '@terminator-kit/process';
import { readFileSync } from 'node:fs';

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
