import type { RunOutcome, RunRecord, WorkflowRegistryService } from '@terminator-kit/run-registry';
import type { Clash } from '@terminator-kit/workspace';
import type { Annotation, RunEvent } from '../report/events.ts';
import type { StepExecutor } from '../steps/host-executor.ts';

export interface RegisteredRun {
  workspace: string;
  runKey: string;
  runId: string;
  runDir: string;
}

/** What a person has decided about a run that waits or has finished. */
export type Review =
  | { type: 'approve' }
  | { type: 'reject'; prompt: string }
  | { type: 'revise'; prompt: string }
  | ({ type: 'resolve' } & Clash);

export interface RunOptions {
  workflowPath: string;
  /** The checkout that steps run in. Default: this process's directory. */
  cwd?: string;
  prompt?: string;
  inputs?: Record<string, unknown>;
  env?: Record<string, string>;
  runner?: string;
  command?: string;
  choice?: string;
  /** Runs only this job and what it needs. In a recovery, the job to resume from. */
  job?: string;
  name?: string;
  workspace?: string;
  runId?: string;
  dryRun?: boolean;
  skipLaunch?: boolean;
  keepGoing?: boolean;
  parallel?: number;
  event?: string;
  eventFile?: string;
  secrets?: Record<string, string>;
  secretFile?: string;
  vars?: Record<string, string>;
  /** Globs of actions whose steps are skipped. */
  skipUses?: string[];
  /** An MCP client started the launching process, and may have kept the user's variables from it. */
  fromClient?: boolean;
  /** Files of the checkout that the workflow puts in its worktree by itself. */
  supplied?: string[];
  /** Treats any file as hosted. */
  github?: boolean;
  /** A hosted job checks out the last commit, without what is uncommitted. */
  committed?: boolean;
  /** Hosted jobs share the checkout, in place of a workspace each. */
  inPlace?: boolean;
  /** By `runs-on` label: `host` runs its jobs here, whatever system it names. */
  platforms?: Record<string, string>;
  /** Resumes this claimed run, with the settings that it was launched with. */
  recover?: { record: RunRecord; claimId?: string };
  /** With `recover`: why the run goes on, if that is not to get past a failure. */
  review?: Review;
  /** In place of the file's `budget.usd` and `budget.tokens`, for the whole run. */
  budgetUsd?: number;
  budgetTokens?: number;
  /** Globs of protected files that the jobs may change all the same. */
  allowProtected?: string[];
  /** Lets a recovery go on although the tree has changed since the run left it. */
  acceptChanges?: boolean;
  /** A failed hosted job goes on at its failed step, in its kept workspace, with the latest edits. */
  fromFailedStep?: boolean;

  registry?: WorkflowRegistryService;
  /** What steps inherit. Default: this process's environment. */
  hostEnv?: NodeJS.ProcessEnv;
  /** Whether interactive steps may take over this process's terminal. */
  terminal?: boolean;
  /** Stops the run gracefully. */
  signal?: AbortSignal;
  /** Kills what is running, and skips the clean-up steps. */
  forceSignal?: AbortSignal;
  stepExecutor?: StepExecutor;
  askPrompt?(signal: AbortSignal): Promise<string>;
  onRegistered?(run: RegisteredRun): void;
  /** A promise returned for an `output` event holds back the step's further output until it settles. */
  onEvent?(event: RunEvent): unknown;
}

export interface JobResult {
  /** The job's id; for a matrix leg, followed by its values in brackets. */
  job: string;
  /** The `name` that a hosted file gives it. */
  title?: string;
  status: 'completed' | 'failed' | 'skipped' | 'waiting';
  reason?: string;
  durationMs?: number;
  /** The end of the failed step's output. */
  tail?: string;
}

export interface RunResult {
  exitCode: number;
  outcome: RunOutcome | 'delegated' | 'dry-run';
  run?: RegisteredRun;
  /** The finished record. */
  record?: RunRecord;
  errorMessage?: string;
  failedJob?: string;
  failedStep?: string;
  terminalStop?: boolean;
  durationMs?: number;
  jobs: JobResult[];
  annotations?: Annotation[];
  stepSummaries?: { job: string; markdown: string }[];
  /** Actions that `skipUses` left out. */
  skippedActions?: string[];
  /** Why the worktree's folder is still there. */
  worktreeKept?: string;
}
