import { AutomationError, headOf, tailOf } from '@terminator-kit/core';
import {
  addressOf,
  delegateLaunch,
  formatSummary,
  parseWorkflowFile,
  plainLines,
  type RunOptions,
  runWorkflow,
} from '@terminator-kit/job-runner';
import type { WorkflowRegistryService } from '@terminator-kit/run-registry';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Interruptible, type RunReport } from './interruptible.ts';

const OUTPUT_CHARS = 32_000;
/** The run keeps its own log, and nobody is left to read the process's. */
const DETACHED_LAUNCH = 'exec {command} >/dev/null 2>&1';

export type RunRequest = Omit<
  RunOptions,
  | 'registry'
  | 'terminal'
  | 'askPrompt'
  | 'onEvent'
  | 'stepExecutor'
  | 'forceSignal'
  | 'fromClient'
  | 'supplied'
>;

export interface RunLogger {
  info(line: string): void;
}

export interface RunServiceOptions {
  registry: WorkflowRegistryService;
  stepExecutor?: RunOptions['stepExecutor'];
  logger?: RunLogger;
  /** Gives every run a process of its own, which outlives this one. */
  detach?: boolean;
  fromClient?: RunOptions['fromClient'];
}

/** Runs workflows for a host, without touching its terminal. */
export class RunService extends Interruptible {
  readonly #options: RunServiceOptions;

  constructor(options: RunServiceOptions) {
    super();
    this.#options = options;
  }

  /** Settles when the run has ended, or has registered in another process. A refusal is exit code 1. */
  run(request: RunRequest): Promise<RunReport> {
    return this.track(request.signal, (signal) => this.#start({ ...request, signal }));
  }

  async #start(given: RunRequest): Promise<RunReport> {
    const { registry, stepExecutor, logger } = this.#options;
    const cwd = resolve(given.cwd ?? '.');
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
      throw new AutomationError('NotFound', `There is no directory ${cwd} to run in`);
    const request = { ...given, cwd, fromClient: this.#options.fromClient };
    const launchCommand = this.#launchCommand(request, cwd);
    if (launchCommand) {
      const name = request.name ?? request.recover?.record.runKey;
      const { record, ...report } = await delegateLaunch({
        registry,
        launchCommand,
        name,
        cwd,
        options: request,
        signal: request.signal,
      });
      if (record) request.onRegistered?.(addressOf({ registry }, record));
      return report;
    }
    let output = '';
    const write = (text: string): void => {
      output = request.dryRun ? output + text : tailOf(output + text, OUTPUT_CHARS);
      logger?.info(text.replace(/\n$/, ''));
    };
    const result = await runWorkflow({
      ...request,
      registry,
      stepExecutor,
      terminal: false,
      onEvent: plainLines(write),
    });
    write(formatSummary(result));
    return { exitCode: result.exitCode, output: request.dryRun ? startOfPlan(output) : output };
  }

  /** The engine delegates a first launch by itself, but never a replay. */
  #launchCommand({ workflowPath, dryRun, skipLaunch, recover }: RunRequest, cwd: string): string | undefined {
    const { detach } = this.#options;
    if (dryRun || !(detach || recover)) return undefined;
    const declared = skipLaunch ? undefined : parseWorkflowFile(resolve(cwd, workflowPath))['launch-command'];
    return declared ?? (detach ? DETACHED_LAUNCH : undefined);
  }
}

/** A run's output matters most at its end, but a plan is read from its start. */
function startOfPlan(plan: string): string {
  if (plan.length <= OUTPUT_CHARS) return plan;
  return `${headOf(plan, OUTPUT_CHARS)}\n[The plan goes on. "workflow-mcp run-workflow --dry-run" prints all of it.]\n`;
}
