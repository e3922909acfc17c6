import {
  type AutomationError,
  hasCode,
  movePath,
  namesIn,
  PRIVATE_FOLDER,
  unlessMissing,
} from '@terminator-kit/core';
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isAlive, withLock } from '@terminator-kit/process';
import { safeSegment } from './names.ts';
import { type RunAddress, type RunEnding, type RunRecord, type RunStage, stageOf, STAGES } from './record.ts';
import { releaseReserves } from './reserve.ts';
import { RunFolder } from './run-folder.ts';

/** Some file systems keep a folder's time no finer than this. */
const CLOCK_GRAIN_MS = 2000;

type Place = RunAddress & { stage: RunStage };

export interface ListOptions {
  stages?: readonly RunStage[];
  /** Runs that ended before this time may be left out. */
  since?: number;
  onUnreadable?(error: AutomationError): void;
}

/**
 * Where runs lie on disk. Only its own process writes a live run's record; whatever creates, moves or
 * removes a directory, or changes another's record, holds the lock. Readers need none.
 */
export class RunStore {
  readonly home: string;
  readonly root: string;

  constructor(home: string) {
    this.home = home;
    this.root = join(home, 'workspaces');
  }

  locked<T>(work: () => T): Promise<T> {
    return withLock(join(this.home, 'lock'), work);
  }

  folder({ workspace, stage, runKey }: Place): RunFolder {
    const segments = [
      safeSegment('workspace', workspace),
      safeSegment('stage', stage),
      safeSegment('run key', runKey),
    ];
    return new RunFolder(join(this.root, ...segments));
  }

  workspaces(): string[] {
    return namesIn(this.root).filter((name) => !name.startsWith('.'));
  }

  has(address: RunAddress): boolean {
    return STAGES.some((stage) => existsSync(this.folder({ ...address, stage }).path));
  }

  /** The record as it stands now: its folder decides the stage, and a dead process makes it stale. */
  readAt({ workspace, stage, runKey }: Place): RunRecord | undefined {
    const folder = this.folder({ workspace, stage, runKey });
    const stored = folder.readRecord();
    if (!stored) return undefined;
    const record = { ...stored, workspace, stage, runKey };
    if (stage !== 'running') return record;
    if (isAlive(record)) return { ...record, executionState: requestedState(record, folder) };
    // The process may have finished in good order since the record was read.
    const last = folder.readRecord();
    if (!last) return undefined;
    if (last.pid !== stored.pid) return this.readAt(record);
    const effectiveOutcome = last.outcome ?? 'interrupted';
    const staleReason = `The runner (process ${last.pid}) is gone`;
    return {
      ...last,
      workspace,
      stage,
      runKey,
      stale: true,
      staleReason,
      effectiveStage: stageOf(effectiveOutcome),
      effectiveOutcome,
    };
  }

  read(address: RunAddress): RunRecord | undefined {
    // A recovery moves a run back, so `running` is tried at both ends.
    for (const stage of [...STAGES, 'running'] as const) {
      const record = this.readAt({ ...address, stage });
      if (record) return record;
    }
    return undefined;
  }

  /** Newest first. An unreadable record hides no other. */
  list(workspace?: string, { stages = STAGES, since, onUnreadable }: ListOptions = {}): RunRecord[] {
    const records = new Map<string, RunRecord>();
    for (const name of workspace === undefined ? this.workspaces() : [safeSegment('workspace', workspace)]) {
      for (const stage of stages) {
        const folder = join(this.root, name, stage);
        const keys = since === undefined || stage === 'running' ? namesIn(folder) : changedIn(folder, since);
        for (const runKey of keys) {
          try {
            const record = this.readAt({ workspace: name, stage, runKey });
            if (record?.startedAt) records.set(`${name}/${runKey}`, record);
          } catch (error) {
            if (!hasCode(error, 'InvalidFile', 'InvalidArgument')) throw error;
            if (error.code === 'InvalidFile') onUnreadable?.(error);
          }
        }
      }
    }
    return [...records.values()].sort((a, b) => Date.parse(b.startedAt) - Date.parse(a.startedAt));
  }

  move(from: RunFolder, to: Place): RunFolder {
    const target = this.folder(to);
    mkdirSync(dirname(target.path), PRIVATE_FOLDER);
    movePath(from.path, target.path);
    return target;
  }

  /** The ending is written before the move, so a kill between the two loses no verdict. */
  finalize(running: RunRecord, ending: RunEnding): RunRecord {
    const { executionState, effectiveStage, effectiveOutcome, ...kept } = running;
    const finishedAt = running.finishedAt ?? new Date().toISOString();
    const record = { ...kept, ...ending, stage: stageOf(ending.outcome), finishedAt };
    const folder = this.folder(running);
    // Work in a worktree may yet be revised or retested, which must mask what the run did.
    const isOver = record.stage === 'completed' && !record.worktreeBranch;
    if (isOver && folder.hasMasks) record.masksForgotten = true;
    releaseReserves(folder.privatePath);
    folder.writeRecord(record);
    if (folder.needsSweep) folder.sweep();
    if (isOver) folder.forgetMasks();
    this.move(folder, record);
    return record;
  }

  /** Sweeps those of the runs that have lost their runner. The lock keeps a recovery from starting meanwhile. */
  async sweep(records: RunRecord[]): Promise<void> {
    const isLeft = (record?: RunRecord): boolean =>
      record?.stage === 'running' && record.stale === true && this.folder(record).needsSweep;
    for (const record of records.filter(isLeft)) {
      // Whoever may only read the registry still gets to read it.
      await this.locked(() => isLeft(this.readAt(record)) && this.folder(record).sweep()).catch(
        () => undefined,
      );
    }
  }

  /** Finalizes a stale record, and gives any other back as it is. */
  settle(record: RunRecord): RunRecord {
    if (record.stage !== 'running' || !record.stale) return record;
    const { stale, staleReason, ...rest } = record;
    if (rest.outcome) return this.finalize(rest, { outcome: rest.outcome, exitCode: rest.exitCode ?? 1 });
    return this.finalize(record, {
      outcome: 'interrupted',
      exitCode: 130,
      errorMessage: staleReason,
      failedJob: record.executionCursor?.job,
      failedStep: record.executionCursor?.stepName,
    });
  }
}

function changedIn(folder: string, since: number): string[] {
  const hasChanged = (path: string): boolean =>
    (unlessMissing(() => statSync(path).ctimeMs) ?? 0) >= since - CLOCK_GRAIN_MS;
  return hasChanged(folder) ? namesIn(folder).filter((name) => hasChanged(join(folder, name))) : [];
}

/** A request shows at once, before the run's own process has noticed it. */
export function requestedState(record: RunRecord, folder: RunFolder): RunRecord['executionState'] {
  const paused = record.executionState === 'paused';
  if (folder.readRequest('pause', record.runId)) return paused ? 'paused' : 'pause_requested';
  return paused ? 'resume_requested' : 'running';
}
