import { AutomationError } from '@terminator-kit/core';
import type { RegisteredRun } from '@terminator-kit/job-runner';
import {
  hasFailed,
  isLive,
  OWNER_ENV,
  type RunRecord,
  type WorkflowRegistryService,
} from '@terminator-kit/run-registry';
import { resolve } from 'node:path';
import type { RunReport } from './interruptible.ts';
import { type RecoverRequest, RecoverService } from './recover-service.ts';
import type { RunRequest, RunService } from './run-service.ts';

const DEFAULT_CEILING = 5;
const REGISTRATION_MS = 15_000;

export interface SessionOptions {
  /** Given, the session sees only the runs that carry this id, and stamps it on those that it starts. */
  ownerSessionId?: () => string | undefined;
  /** What relative paths are resolved against. */
  cwd?: () => string;
  /** Told of a launch that failed after its caller had been told that it was handed off. */
  onLateFailure?: (message: string) => void;
}

export interface Selector {
  runKey: string;
  workspace?: string;
}

/** Neither field is set while the launch is still under way. */
export interface Launched {
  run?: RegisteredRun;
  /** Of a launch that ended well without a run, such as a dry one. */
  output?: string;
}

/** One agent's view of the registry: which runs it may see, and how many it may have going. */
export class Session {
  readonly registry: WorkflowRegistryService;
  readonly #runService: RunService;
  readonly #recoverService: RecoverService;
  readonly #options: SessionOptions;
  readonly #started = new Set<string>();
  #unregistered = 0;
  #launches: Promise<unknown> = Promise.resolve();

  constructor(registry: WorkflowRegistryService, runService: RunService, options: SessionOptions = {}) {
    this.registry = registry;
    this.#runService = runService;
    this.#recoverService = new RecoverService(registry, runService);
    this.#options = options;
  }

  get cwd(): string {
    return this.#options.cwd?.() ?? process.cwd();
  }

  readonly sees = (record: RunRecord): boolean => {
    if (!this.#options.ownerSessionId) return true;
    const id = this.#options.ownerSessionId();
    return Boolean(id) && record.env?.[OWNER_ENV] === id;
  };

  async list(workspace?: string): Promise<RunRecord[]> {
    return (await this.registry.listRuns(workspace)).filter(this.sees);
  }

  find({ runKey, workspace }: Selector): Promise<RunRecord> {
    return this.registry.findRun({ runKey, workspace, filter: this.sees });
  }

  /** A failed run is anyone's to recover. */
  findForRecovery({ runKey, workspace }: Selector): Promise<RunRecord> {
    return this.registry.findRun({
      runKey,
      workspace,
      filter: (record) => this.sees(record) || hasFailed(record),
    });
  }

  async launch(request: RunRequest): Promise<Launched> {
    const owner = this.#owner();
    const env = owner ? { ...request.env, [OWNER_ENV]: owner } : request.env;
    const cwd = resolve(this.cwd, request.cwd ?? '.');
    return this.#begin(request.dryRun, (onRegistered) =>
      this.#runService.run({ ...request, cwd, env, onRegistered }),
    );
  }

  async recover(request: RecoverRequest): Promise<Launched> {
    const { workspace } = await (request.review ? this.find(request) : this.findForRecovery(request));
    const ownerSessionId = this.#owner();
    return this.#begin(request.dryRun, (onRegistered) =>
      this.#recoverService.recover({ ...request, workspace, ownerSessionId, onRegistered }),
    );
  }

  #owner(): string | undefined {
    const id = this.#options.ownerSessionId?.();
    if (id || !this.#options.ownerSessionId) return id;
    throw new AutomationError('Conflict', 'This session has no id yet, so it cannot own a run');
  }

  /** One at a time, so that launches made together cannot all pass the ceiling. */
  #begin(
    dryRun: boolean | undefined,
    start: (onRegistered: (run: RegisteredRun) => void) => Promise<RunReport>,
  ): Promise<Launched> {
    const launched = this.#launches.then(async () => {
      if (!dryRun) await this.#checkCeiling();
      return this.#awaitRegistration(start);
    });
    this.#launches = launched.catch(() => undefined);
    return launched;
  }

  #awaitRegistration(
    start: (onRegistered: (run: RegisteredRun) => void) => Promise<RunReport>,
  ): Promise<Launched> {
    return new Promise((resolve, reject) => {
      let registered = false;
      let handedOff = false;
      const timer = setTimeout(() => {
        handedOff = true;
        resolve({});
      }, REGISTRATION_MS);
      const endWait = (): void => {
        clearTimeout(timer);
        this.#unregistered--;
      };
      this.#unregistered++;
      start((run) => {
        if (!registered) endWait();
        registered = true;
        this.#started.add(run.runId);
        resolve({ run });
      }).then(({ exitCode, output }) => {
        if (registered) return;
        endWait();
        if (exitCode === 0) resolve({ output });
        else if (handedOff) this.#options.onLateFailure?.(output);
        else reject(new AutomationError('LaunchFailed', output.trim()));
      }, reject);
    });
  }

  async #checkCeiling(): Promise<void> {
    const setting = process.env.WORKFLOW_MCP_MAX_CONCURRENT?.trim();
    if (setting && !/^[1-9]\d*$/.test(setting)) {
      throw new AutomationError(
        'InvalidArgument',
        `WORKFLOW_MCP_MAX_CONCURRENT must be a whole number from 1, not "${setting}"`,
      );
    }
    const ceiling = Number(setting || DEFAULT_CEILING);
    const own = (record: RunRecord): boolean =>
      this.#options.ownerSessionId ? this.sees(record) : this.#started.has(record.runId ?? '');
    const live = (await this.registry.listRuns(undefined, { stages: ['running'] }))
      .filter(isLive)
      .filter(own);
    if (live.length + this.#unregistered < ceiling) return;
    throw new AutomationError(
      'Conflict',
      `This session is at its limit of ${ceiling} concurrent runs: ${live.map(({ runKey }) => runKey).join(', ')}`,
      {
        hint: 'Wait for one to finish, stop one, or raise WORKFLOW_MCP_MAX_CONCURRENT.',
      },
    );
  }
}
