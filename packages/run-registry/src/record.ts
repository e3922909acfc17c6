/** Raised when a stored shape changes so that an older release would misread it. */
export const FORMAT_VERSION = 1;

export const STAGES = ['running', 'completed', 'error', 'waiting'] as const;
export type RunStage = (typeof STAGES)[number];
export type RunOutcome = 'success' | 'skipped' | 'failed' | 'interrupted' | 'waiting';
export type ExecutionState = 'running' | 'pause_requested' | 'paused' | 'resume_requested';

/** The variable in a record's `env` that names the session which owns the run. */
export const OWNER_ENV = 'PI_SESSION_ID';

export interface ExecutionCursor {
  phase: string;
  job?: string;
  stepName?: string;
  /** The latest tool call of the step's agent. */
  activity?: string;
}

export type Launcher =
  | { type: 'native'; pid: number }
  | {
      type: 'tmux';
      sessionName: string;
      sessionId: string;
      windowId: string;
      paneId: string;
      socketPath?: string;
    }
  | { type: 'cmux'; workspaceId: string; surfaceId?: string };

export interface RecoveryClaim {
  claimId: string;
  claimedAt: string;
  ownerSessionId?: string;
  pid: number;
  pidStart?: string;
}

/** What a launch says about its run. It holds no secrets: all of it is stored. */
export interface RunLaunch {
  workflowPath: string;
  workflowName?: string;
  runId?: string;
  prompt?: string;
  runner?: string;
  job?: string;
  /** Only what the launch set explicitly. */
  env?: Record<string, string>;
  inputs?: Record<string, unknown>;
  command?: string;
  choice?: string;
  originalRepoPath?: string;
  /** The workflow's `run-directory` block. */
  runDirectory?: unknown;
  launcher?: Launcher;
}

/** What a waiting run asks of a person. */
export interface ApprovalRequest {
  job: string;
  step: string;
  message: string;
  /** Absolute, or else within the run directory. */
  file?: string;
  /** The start of the file, as it was when the run asked. */
  content?: string;
}

/** What qualifies the verdict of a run with hosted jobs. */
export interface RunCaveats {
  /** The jobs and legs that ask for another system. */
  notRun?: { job: string; runsOn: string }[];
  /** Those that went on at a step in a used workspace, which makes the run no clean one. */
  resumedAt?: { job: string; step: string }[];
  keptWorkspaces?: { job: string; path: string }[];
}

export interface RunEnding extends RunCaveats {
  outcome: RunOutcome;
  exitCode: number;
  errorMessage?: string;
  failedJob?: string;
  failedStep?: string;
  terminalStop?: boolean;
  waitingFor?: ApprovalRequest;
  /** Changed test commands, and deleted or skipped tests, a sentence each. */
  testChanges?: string[];
}

/** What agents have used. `cost_usd` is there only if one of them reported a cost. */
export interface Usage {
  input_tokens: number;
  output_tokens: number;
  cost_usd?: number;
}

/** The content of `run.json`. */
export interface RunRecord extends RunLaunch, Partial<RunEnding> {
  /** Absent in records that workflow-mcp wrote. */
  formatVersion?: number;
  runKey: string;
  workspace: string;
  displayName: string;
  stage: RunStage;
  startedAt: string;
  finishedAt?: string;
  dryRun: boolean;
  workflowId?: string;
  pid?: number;
  /** Tells the process from a later one with the same id. */
  pidStart?: string;
  executionState?: ExecutionState;
  executionCursor?: ExecutionCursor;
  activeRepairId?: string;
  /** Of all its attempts. */
  usage?: Usage;
  worktreeBranch?: string;
  worktreePath?: string;
  /** The commit that the worktree started from. */
  worktreeBase?: string;
  /** Set while the worktree is being made, before any step has run in it. */
  worktreeIncomplete?: boolean;
  /** The worktree was removed after a pass, with all of its work on the branch. */
  worktreeClosed?: boolean;
  /** The run knew secrets, and no longer has what it would recognise them by. */
  masksForgotten?: boolean;
  /** The `runId` that this replay took over from. */
  recoveredFrom?: string;
  /** The length of `progress.ndjson` when this replay began. */
  progressOffset?: number;
  /** How long the attempts before this replay ran. */
  earlierMs?: number;
  recoveryClaim?: RecoveryClaim;
  stale?: boolean;
  staleReason?: string;
  effectiveStage?: RunStage;
  effectiveOutcome?: RunOutcome;
}

export type RunAddress = Pick<RunRecord, 'workspace' | 'runKey'>;

export function stageOf(outcome: RunOutcome): RunStage {
  if (outcome === 'waiting') return outcome;
  return outcome === 'success' || outcome === 'skipped' ? 'completed' : 'error';
}

export function isLive(record: RunRecord): boolean {
  return record.stage === 'running' && !record.stale;
}

/** Failed, interrupted or stale: what a recovery can resume. */
export function hasFailed(record: RunRecord): boolean {
  return (record.effectiveStage ?? record.stage) === 'error';
}

/** It has no process, and goes on once a person has answered. */
export function isWaiting(record: RunRecord): boolean {
  return (record.effectiveStage ?? record.stage) === 'waiting';
}

/** One word for where a run stands. */
export function statusOf(record: RunRecord): string {
  if (record.stage !== 'running') return record.outcome ?? record.stage;
  return record.stale ? (record.outcome ?? 'stale') : (record.executionState ?? 'running');
}
