import type { WorkflowRegistryService } from '@terminator-kit/run-registry';
import { Interruptible, type RunReport } from './interruptible.ts';
import { type RecoveryChoices, withRecovery } from './recovery.ts';
import type { RunRequest, RunService } from './run-service.ts';

export interface RecoverRequest
  extends RecoveryChoices, Pick<RunRequest, 'onRegistered' | 'skipLaunch' | 'secrets' | 'signal'> {
  runKey: string;
  workspace?: string;
  /** Act only if the run still has this id. */
  runId?: string;
}

/** Resumes failed runs for a host. */
export class RecoverService extends Interruptible {
  readonly #registry: WorkflowRegistryService;
  readonly #runService: RunService;

  constructor(registry: WorkflowRegistryService, runService: RunService) {
    super();
    this.#registry = registry;
    this.#runService = runService;
  }

  /** Settles as `RunService.run` does. */
  recover({
    runKey,
    workspace,
    runId,
    onRegistered,
    skipLaunch,
    secrets,
    signal: given,
    ...choices
  }: RecoverRequest): Promise<RunReport> {
    return this.track(given, async (signal) => {
      const record = await this.#registry.findRun({ runKey, workspace, runId });
      return withRecovery(this.#registry, record, choices, (options) =>
        this.#runService.run({ ...options, onRegistered, skipLaunch, secrets, signal }),
      );
    });
  }
}
