import { AutomationError, didYouMean, movePath } from '@terminator-kit/core';
import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ActiveRun } from './active-run.ts';
import {
  admitRun,
  assertClaimHeld,
  claimRun,
  hasLiveClaim,
  type Promotion,
  promoteRun,
  type Purpose,
  type Registration,
} from './admission.ts';
import { answerHint, safeSegment, suggestCommand } from './names.ts';
import { type Page, pageOf } from './page.ts';
import {
  isLive,
  isWaiting,
  type RecoveryClaim,
  type RunAddress,
  type RunRecord,
  type RunStage,
  statusOf,
} from './record.ts';
import type { RunFolder } from './run-folder.ts';
import { type ListOptions, RunStore } from './run-store.ts';

export type RunFilter = (record: RunRecord) => boolean;

export interface RunSelector {
  runKey?: string;
  runId?: string;
  workspace?: string;
  /** A run that fails this is treated exactly as one that does not exist. */
  filter?: RunFilter;
}

/** The runs of every repository and session of this user. */
export class WorkflowRegistryService {
  readonly home: string;
  readonly #store: RunStore;

  constructor(home?: string) {
    this.home = resolve(home || process.env.WORKFLOW_MCP_HOME || join(homedir(), '.workflow-mcp'));
    this.#store = new RunStore(this.home);
  }

  workspacesDirectory(): string {
    return this.#store.root;
  }

  resolveWorkspace(workspace?: string): string {
    return safeSegment('workspace', workspace?.trim() || 'default');
  }

  runDirectoryFor(record: RunAddress & { stage: RunStage }): string {
    return this.#store.folder(record).path;
  }

  /** Newest first; of every workspace unless one is named. */
  async listRuns(workspace?: string, options?: ListOptions): Promise<RunRecord[]> {
    const records = this.#store.list(workspace || undefined, options);
    await this.#store.sweep(records);
    return records;
  }

  async listRunsPage(
    query: { page?: number; pageSize?: number; workspace?: string; filter?: RunFilter } = {},
  ): Promise<Page<RunRecord>> {
    const runs = await this.listRuns(query.workspace);
    return pageOf(query.filter ? runs.filter(query.filter) : runs, query.page, query.pageSize);
  }

  async readRunByKey(workspace: string | undefined, stage: RunStage, runKey: string): Promise<RunRecord> {
    const address = { workspace: this.resolveWorkspace(workspace), runKey };
    return this.#store.readAt({ ...address, stage }) ?? missing(address, ` in stage ${stage}`);
  }

  /** The run in whichever stage it now is, if it still exists. */
  async readRun(address: RunAddress): Promise<RunRecord | undefined> {
    const record = this.#store.read(address);
    if (record) await this.#store.sweep([record]);
    return record;
  }

  /** The one run that a key or an id names. */
  async findRun({ runKey, runId, workspace, filter = () => true }: RunSelector): Promise<RunRecord> {
    if (runKey === undefined && runId === undefined)
      throw new AutomationError('InvalidArgument', 'Name the run by its key or its id');
    if (runKey !== undefined) safeSegment('run key', runKey);
    const visible = (): RunRecord[] => this.#store.list(workspace || undefined).filter(filter);
    const workspaces = workspace ? [workspace] : this.#store.workspaces();
    const named =
      runKey === undefined
        ? visible()
        : workspaces.flatMap((name) => this.#store.read({ workspace: name, runKey }) ?? []).filter(filter);
    await this.#store.sweep(named);
    const matches = named.filter((record) => runId === undefined || record.runId === runId);
    if (matches.length > 1) {
      throw new AutomationError(
        'Conflict',
        `Run ${runKey} exists in workspaces ${matches.map((record) => record.workspace).join(', ')}`,
        { hint: 'Name the workspace too.' },
      );
    }
    if (matches[0]) return matches[0];
    if (runKey !== undefined && named[0]) throw otherAttempt(named[0], runId);
    const nearest =
      runKey === undefined
        ? ''
        : didYouMean(
            runKey,
            visible().map((record) => record.runKey),
          );
    throw new AutomationError(
      'NotFound',
      `There is no run "${runKey ?? runId}"${workspace ? ` in workspace ${workspace}` : ''}.${nearest}`,
    );
  }

  /** Makes this process the runner of a new run, unless its file is at `maxWorkflows`. */
  async register(registration: Registration): Promise<ActiveRun> {
    const workspace = this.resolveWorkspace(registration.workspace);
    return new ActiveRun(
      this.#store,
      await this.#store.locked(() => admitRun(this.#store, workspace, registration)),
    );
  }

  async requestStop(
    workspace: string | undefined,
    runKey: string,
    reason?: string,
    runId?: string,
  ): Promise<RunRecord> {
    return this.#request(workspace, runKey, runId, (folder, run) =>
      folder.writeRequest('stop', { runId: run.runId, reason }),
    );
  }

  async requestPause(
    workspace: string | undefined,
    runKey: string,
    reason?: string,
    runId?: string,
  ): Promise<RunRecord> {
    return this.#request(workspace, runKey, runId, (folder, run) =>
      folder.writeRequest('pause', { runId: run.runId, reason }),
    );
  }

  async requestResume(workspace: string | undefined, runKey: string, runId?: string): Promise<RunRecord> {
    return this.#request(workspace, runKey, runId, (folder) => folder.withdrawRequest('pause'));
  }

  /** Finalizes the runs whose process is gone, and gives them. */
  async reconcile(workspace?: string, runKey?: string): Promise<RunRecord[]> {
    const stale = (): RunRecord[] =>
      this.#store
        .list(workspace, { stages: ['running'] })
        .filter((record) => record.stale && (runKey === undefined || record.runKey === runKey));
    return stale().length === 0
      ? []
      : this.#store.locked(() => stale().map((record) => this.#store.settle(record)));
  }

  /** Whether steps of a run that has lost its runner are still going. */
  hasOrphans(record: RunRecord): boolean {
    return !isLive(record) && this.#store.folder(record).hasOrphans();
  }

  /** Gives how many commands were ended. */
  async endOrphans(record: RunRecord): Promise<number> {
    return isLive(record) ? 0 : this.#store.folder(record).endOrphans();
  }

  /** What the engine last saved with `ActiveRun.saveState`. */
  async readState<T>(record: RunRecord): Promise<T | undefined> {
    return this.#store.folder(record).readState<T>();
  }

  async claimRunRecovery(
    workspace: string | undefined,
    runKey: string,
    sessionId?: string,
    runId?: string,
    purpose: Purpose = 'recover',
  ): Promise<RecoveryClaim> {
    return this.#change(workspace, runKey, (record) => {
      if (runId !== undefined && record.runId !== runId && !isLive(record)) throw otherAttempt(record, runId);
      return claimRun(this.#store, record, sessionId, purpose);
    });
  }

  /** Does nothing once the claim has been promoted or retaken. */
  async releaseRunRecoveryClaim(
    workspace: string | undefined,
    runKey: string,
    claimId: string,
  ): Promise<void> {
    await this.#change(workspace, runKey, ({ recoveryClaim, ...record }) => {
      if (recoveryClaim?.claimId === claimId) this.#store.folder(record).writeRecord(record);
    });
  }

  /** Ends what the failed attempt left running, and makes this process the runner of the replay. */
  async promoteRecovery(
    { workspace, runKey }: RunAddress,
    claimId: string | undefined,
    promotion: Promotion = {},
  ): Promise<ActiveRun> {
    const claimed = this.#store.read({ workspace, runKey }) ?? missing({ workspace, runKey });
    assertClaimHeld(claimed, claimId);
    await this.endOrphans(claimed);
    return this.#change(workspace, runKey, (record) => {
      assertClaimHeld(record, claimId);
      return new ActiveRun(this.#store, promoteRun(this.#store, record, promotion));
    });
  }

  /** Deletes a finished run's directory, unless a recovery has taken it since it was read. */
  async removeRun({ workspace, runKey, runId }: RunRecord, claimId?: string): Promise<void> {
    const bin = join(this.home, `removed-${randomUUID()}`);
    await this.#change(workspace, runKey, (record) => {
      if (
        isLive(record) ||
        record.runId !== runId ||
        (hasLiveClaim(record) && record.recoveryClaim?.claimId !== claimId)
      ) {
        throw new AutomationError('Conflict', `Run ${runKey} is in use`);
      }
      movePath(this.runDirectoryFor(record), bin);
    });
    await rm(bin, { recursive: true });
  }

  #change<T>(workspace: string | undefined, runKey: string, work: (record: RunRecord) => T): Promise<T> {
    const address = { workspace: this.resolveWorkspace(workspace), runKey };
    return this.#store.locked(() => work(this.#store.read(address) ?? missing(address)));
  }

  #request(
    workspace: string | undefined,
    runKey: string,
    runId: string | undefined,
    write: (folder: RunFolder, record: RunRecord) => void,
  ): Promise<RunRecord> {
    return this.#change(workspace, runKey, (record) => {
      if (runId !== undefined && record.runId !== runId) throw otherAttempt(record, runId);
      if (!isLive(record)) {
        const resume = record.stale ? `Resume it: ${suggestCommand('recover-workflow', record)}` : undefined;
        throw new AutomationError('Conflict', `Run ${runKey} is not running (${statusOf(record)})`, {
          hint: isWaiting(record) ? answerHint(record) : resume,
        });
      }
      if (record.formatVersion === undefined) {
        throw new AutomationError(
          'UnsupportedOperation',
          `Run ${runKey} was started by another workflow-mcp, which must be used to control it`,
        );
      }
      write(this.#store.folder(record), record);
      return this.#store.read(record) ?? record;
    });
  }
}

function missing({ workspace, runKey }: RunAddress, detail = ''): never {
  throw new AutomationError('NotFound', `There is no run "${runKey}" in workspace ${workspace}${detail}.`);
}

function otherAttempt(record: RunRecord, expectedId: string | undefined): AutomationError {
  return new AutomationError(
    'Conflict',
    `Run ${record.runKey} now has id ${record.runId}, not ${expectedId}`,
  );
}
