import type { ToolArguments } from '@terminator-kit/core';
import type { InspectOptions } from '@terminator-kit/inspector';
import type { Remark } from '@terminator-kit/session';
import type { VerbName } from './names.ts';

export type Display = 'private' | 'current';

export interface VerbRequest {
  kind: 'verb';
  words: [VerbName, ...string[]];
  /** Standard input, under `--stdin`. */
  input?: string;
}

export type SessionRequest =
  | VerbRequest
  | { kind: 'close-windows' }
  | { kind: 'tool'; tool: string; args: ToolArguments; display?: Display }
  | { kind: 'inspect'; app?: string; options: InspectOptions; display?: Display };

export interface SessionStatus {
  hidden: boolean;
  display?: string;
  version: string;
  windows: string[];
}

export const printRemark = {
  onRemark({ out, err }: Remark): void {
    if (err) process.stderr.write(err);
    if (out) process.stdout.write(out);
  },
};
