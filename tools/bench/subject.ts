// What a group measures. `index.ts` chooses it, and tells each group's process.
import { commandPath as commandIn } from '@terminator-kit/core';

export interface Subject {
  node: string;
  /** The package's folder. */
  root: string;
}

const subject = JSON.parse(process.env.BENCH_SUBJECT ?? '{}') as Subject;

/** The Node that runs our commands, and that they are compared with. */
export const NODE = subject.node;

export function commandPath(name: 'terminator' | 'terminator-mcp-agent' | 'workflow-mcp'): string {
  return commandIn(name, subject.root);
}
