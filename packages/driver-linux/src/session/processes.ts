import { findProcess } from '@terminator-kit/process';

/** The named variables, as the process was started with them. */
export function variablesOf(pid: number, names: readonly string[]): NodeJS.ProcessEnv {
  const variables: NodeJS.ProcessEnv = {};
  for (const entry of findProcess(pid)?.environment().split('\0') ?? []) {
    const name = entry.slice(0, entry.indexOf('='));
    if (names.includes(name)) variables[name] = entry.slice(name.length + 1);
  }
  return variables;
}
