import { AutomationError } from '@terminator-kit/core';
import { type RunRecord, shellWord, suggestCommand } from '@terminator-kit/run-registry';

/** Where judging jobs are to run again. */
export interface RetestPlace {
  /** The top of the worktree. */
  root: string;
  /** The launch directory's counterpart in it. */
  workingDirectory: string;
  /** The worktree was made for this, so it has yet to be set up. */
  isNew: boolean;
  /** The commit that the work was merged with for this, if any. */
  target?: string;
}

/** The run's judging jobs, which only the runner knows how to run. */
export interface Judges {
  jobs: string[];
  /** The workflow's globs of ignored files to bring along. */
  copy: string[];
  /** Gives why they failed, if they did. */
  run(place: RetestPlace): Promise<string | undefined>;
}

export interface MergeRequest {
  /** Where the command was typed. */
  cwd: string;
  /** The run was named by its id, so no namesake can have been meant. */
  byId?: boolean;
  message?: string;
  squash?: boolean;
  /** Takes work that did not pass. */
  force?: boolean;
  /** Ignored files or folders to commit, and those to leave in the worktree. */
  include?: string[];
  leave?: string[];
  /** Opens a pull request, and leaves the checkout alone. */
  pr?: boolean;
  /** Left out, nothing is tested again. */
  judges?(record: RunRecord): Promise<Judges>;
  onNotice(level: 'info' | 'warning', message: string): void;
}

/** How a run's work and the user's branch do not go together. */
export interface Clash {
  into: string;
  /** The commit that the branch is at. */
  target: string;
  conflicts: string[];
  /** Why the judges failed on the two together, where git could merge them. */
  failure?: string;
}

/** A refusal that the run's agent may be able to clear. */
export class MergeClash extends AutomationError {
  readonly clash: Clash;

  constructor(message: string, hint: string, clash: Clash) {
    super('Conflict', message, { hint });
    this.clash = clash;
  }
}

/** The command as it was typed, for this run and with more flags. */
export function mergeCommand(record: RunRecord, request: MergeRequest, ...more: string[]): string {
  const { byId, message, squash, force, include = [], leave = [], pr, judges } = request;
  const flags = [
    ...(message === undefined ? [] : ['-m', shellWord(message)]),
    ...Object.entries({ '--squash': squash, '--force': force, '--pr': pr, '--no-retest': !judges }).flatMap(
      ([flag, isGiven]) => (isGiven ? flag : []),
    ),
    ...include.map((path) => `--include ${shellWord(path)}`),
    ...leave.map((path) => `--leave ${shellWord(path)}`),
  ];
  const runKey = (byId && record.runId) || record.runKey;
  return suggestCommand('merge', { ...record, runKey }, ...flags, ...more);
}
