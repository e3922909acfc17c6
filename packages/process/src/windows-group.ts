import { ProcessTree } from '@terminator-kit/win32';
import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { windowsCommand } from './windows-command.ts';

/** Windows soon gives an id to another process, so only trees whose leader is held open here are ever ended. */
const trees = new Map<number, ProcessTree>();

/** Not detached, since PowerShell does nothing without a console, and any other program would open a window. */
export function spawnTree(command: string, args: readonly string[], options: SpawnOptions): ChildProcess {
  const { file, args: all, verbatim } = windowsCommand(command, args, options.env ?? process.env);
  for (const pid of trees.keys()) signalTree(pid, 0);
  const child = spawn(file, all, {
    windowsHide: true,
    ...options,
    ...(verbatim && { windowsVerbatimArguments: true }),
  });
  const tree = child.pid === undefined ? undefined : ProcessTree.open(child.pid);
  if (tree && child.pid !== undefined) trees.set(child.pid, tree);
  return child;
}

/** Makes a group end with this process, and keeps every descendant in it. It does nothing off Windows. */
export function confineGroup(leaderPid: number): void {
  trees.get(leaderPid)?.confine();
}

/** Windows has no request to end, so every signal kills. */
export function signalTree(leaderPid: number, signal: NodeJS.Signals | 0): boolean {
  const tree = trees.get(leaderPid);
  if (tree?.running) {
    if (signal !== 0) tree.kill();
    return true;
  }
  tree?.close();
  trees.delete(leaderPid);
  return false;
}
