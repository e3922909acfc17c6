import { readFileSync } from 'node:fs';

const ACCESSIBLE_LIBRARIES = /\/lib(atk|atspi|gtk|Qt|jvm|xul)/;

/** Whether a process has loaded a toolkit that can join the accessibility bus. */
export function mayShowTree(pid: number): boolean {
  try {
    return ACCESSIBLE_LIBRARIES.test(readFileSync(`/proc/${pid}/maps`, 'latin1'));
  } catch {
    // It belongs to another user, or has gone.
    return true;
  }
}
