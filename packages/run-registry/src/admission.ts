import { AutomationError, PRIVATE_FILE, PRIVATE_FOLDER, unlessMissing } from '@terminator-kit/core';
import { randomUUID } from 'node:crypto';
import { mkdirSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { durationOf } from './duration.ts';
import { answerHint, firstFreeName, generatedName, slugOf, suggestCommand } from './names.ts';
import { isAlive, ownIdentity } from '@terminator-kit/process';
import { endProgressLine, PROGRESS_FILE } from './progress-log.ts';
import {
  FORMAT_VERSION,
  hasFailed,
  isLive,
  isWaiting,
  OWNER_ENV,
  type RecoveryClaim,
  type RunLaunch,
  type RunRecord,
  statusOf,
} from './record.ts';
import { RunFolder } from './run-folder.ts';
import type { RunStore } from './run-store.ts';

const ADOPTION_MS = 60_000;

export interface Registration extends RunLaunch {
  name?: string;
  workspace?: string;
  maxWorkflows?: number;
  /** The engine's first state, so that no run is ever without one. */
  state?: unknown;
}

export type Promotion = Pick<Registration, 'runner' | 'maxWorkflows' | 'launcher' | 'runId'>;

// Everything here that takes the store runs under its lock.

export function admitRun(
  store: RunStore,
  workspace: string,
  { name, maxWorkflows, state, ...launch }: Registration,
): RunRecord {
  const workflowPath = resolve(launch.workflowPath);
  checkCapacity(store, workflowPath, maxWorkflows);
  const displayName = name?.trim() || generatedName();
  const record: RunRecord = {
    ...launch,
    ...liveFields(launch),
    runKey: firstFreeName(slugOf(displayName), (runKey) => store.has({ workspace, runKey })),
    workspace,
    displayName,
    workflowPath,
    workflowId: parse(workflowPath).name,
    dryRun: false,
  };
  // Filled in elsewhere and then moved, so that no reader meets half a run.
  const draft = new RunFolder(join(store.home, 'draft'));
  rmSync(draft.path, { recursive: true, force: true });
  draft.create();
  draft.writeRecord(record);
  if (state !== undefined) draft.writeState(state);
  writeFileSync(join(draft.path, 'context.md'), launch.prompt ?? '', PRIVATE_FILE);
  for (const log of [PROGRESS_FILE, 'changelog.md']) writeFileSync(join(draft.path, log), '', PRIVATE_FILE);
  // On a full disk there would be no room to make it.
  mkdirSync(dirname(store.folder({ ...record, stage: 'error' }).path), PRIVATE_FOLDER);
  store.move(draft, record);
  return record;
}

/** Why a run that has ended is to become live again. */
export type Purpose = 'recover' | 'answer' | 'revise';

export function assertReopenable(record: RunRecord, purpose: Purpose): void {
  const { runKey } = record;
  if (isWaiting(record)) {
    if (purpose === 'answer') return;
    throw new AutomationError('Conflict', `Run ${runKey} is waiting for approval`, {
      hint: answerHint(record),
    });
  }
  if (purpose === 'answer')
    throw new AutomationError('Conflict', `Run ${runKey} is not waiting for approval (${statusOf(record)})`);
  if (purpose === 'recover') return assertRecoverable(record);
  if (isLive(record)) {
    throw new AutomationError('Conflict', `Run ${runKey} is still at work`, {
      hint: `Wait for it, or stop it: ${suggestCommand('stop-workflow', record)}`,
    });
  }
  if (record.masksForgotten) {
    const message = `Run ${runKey} had secrets and no worktree, so it kept nothing to mask them by and cannot be revised`;
    throw new AutomationError('Conflict', message, { hint: 'Start a new run.' });
  }
}

function assertRecoverable(record: RunRecord): void {
  if (hasFailed(record)) return;
  const state = !isLive(record)
    ? record.outcome === 'skipped'
      ? 'was skipped, since no job ran'
      : 'has completed'
    : record.recoveredFrom
      ? 'is already claimed by a recovery that is running'
      : 'is still running';
  throw new AutomationError(
    'Conflict',
    `Run ${record.runKey} ${state}; only a failed or interrupted run can be recovered`,
  );
}

export function claimRun(
  store: RunStore,
  found: RunRecord,
  ownerSessionId: string | undefined,
  purpose: Purpose,
): RecoveryClaim {
  assertReopenable(found, purpose);
  const record = store.settle(found);
  if (hasLiveClaim(record)) throw alreadyClaimed(record);
  const recoveryClaim = {
    claimId: randomUUID(),
    claimedAt: new Date().toISOString(),
    ownerSessionId,
    ...ownIdentity(),
  };
  store.folder(record).writeRecord({ ...record, recoveryClaim });
  return recoveryClaim;
}

export function hasLiveClaim({ recoveryClaim: claim }: RunRecord): boolean {
  return claim !== undefined && isAlive(claim) && Date.now() - Date.parse(claim.claimedAt) < ADOPTION_MS;
}

export function assertClaimHeld(record: RunRecord, claimId: string | undefined): void {
  if (claimId !== undefined && record.recoveryClaim?.claimId === claimId) return;
  assertReopenable(record, 'recover');
  if (record.recoveryClaim) throw alreadyClaimed(record);
  throw new AutomationError('Conflict', `Run ${record.runKey} has no recovery claim ${claimId}`, {
    hint: `Start a new recovery: ${suggestCommand('recover-workflow', record)}`,
  });
}

/** Turns a claimed record into this process's live run, owned by whoever made the claim. */
export function promoteRun(store: RunStore, failed: RunRecord, promotion: Promotion): RunRecord {
  checkCapacity(store, failed.workflowPath, promotion.maxWorkflows);
  const {
    recoveryClaim,
    finishedAt,
    outcome,
    exitCode,
    errorMessage,
    failedJob,
    failedStep,
    terminalStop,
    notRun,
    resumedAt,
    keptWorkspaces,
    waitingFor,
    testChanges,
    stale,
    staleReason,
    ...kept
  } = failed;
  const { [OWNER_ENV]: _previousOwner, ...env } = failed.env ?? {};
  const owner = recoveryClaim?.ownerSessionId;
  const ended = store.folder(failed);
  ended.create();
  endProgressLine(ended.path);
  const record: RunRecord = {
    ...kept,
    ...liveFields(promotion),
    runner: promotion.runner ?? failed.runner,
    env: owner ? { ...env, [OWNER_ENV]: owner } : env,
    recoveredFrom: failed.runId,
    progressOffset: statSync(join(ended.path, PROGRESS_FILE)).size,
    earlierMs: durationOf(failed, ended.path),
  };
  const folder = store.move(ended, record);
  try {
    folder.writeRecord(record);
  } catch (error) {
    store.move(folder, failed);
    throw error;
  }
  return record;
}

function liveFields({
  runId,
  launcher,
}: Promotion): Pick<RunRecord, 'stage' | 'startedAt'> & Partial<RunRecord> {
  return {
    formatVersion: FORMAT_VERSION,
    runId: runId ?? randomUUID(),
    stage: 'running',
    startedAt: new Date().toISOString(),
    executionState: 'running',
    launcher: launcher ?? { type: 'native', pid: process.pid },
    ...ownIdentity(),
  };
}

function checkCapacity(store: RunStore, workflowPath: string, maxWorkflows: number | undefined): void {
  if (maxWorkflows === undefined) return;
  const real = (path: string): string => unlessMissing(() => realpathSync(path)) ?? path;
  const file = real(workflowPath);
  const live = store
    .list(undefined, { stages: ['running'] })
    .filter((run) => isLive(run) && real(run.workflowPath) === file);
  if (live.length < maxWorkflows) return;
  // The runs go unnamed: they may be another session's.
  throw new AutomationError('Conflict', `${workflowPath} is at its limit of max-workflows: ${maxWorkflows}`, {
    hint: 'Wait for one of its runs to finish, or stop one. To list them: workflow-mcp list-workflow-statuses',
  });
}

function alreadyClaimed({ runKey, recoveryClaim }: RunRecord): AutomationError {
  return new AutomationError(
    'Conflict',
    `Run ${runKey} is already claimed for recovery by process ${recoveryClaim?.pid}`,
  );
}
