// What crosses Temporal. The workflow's sandbox loads this file too, so it imports nothing.

/** Raised when a request changes so that an older worker would misread it. */
export const FORMAT_VERSION = 1;
export const WORKFLOW_TYPE = 'terminatorRun';

/** A checked file with all that it imports. It names secrets, and holds none. */
export interface Submission {
  version: number;
  kind: 'sequence' | 'job';
  /** The submitted file, as a key of `files`. */
  main: string;
  /** Base64, by relative path with forward slashes. */
  files: Record<string, string>;
  inputs: Record<string, unknown>;
  /** Variables of the worker's environment. */
  secrets: string[];
  prompt?: string;
  runner?: string;
  job?: string;
}

export interface RunRequest extends Submission {
  retries: number;
  /** How long a started run may go without a heartbeat. */
  lostAfterMs: number;
}

/** Where a started run is. Every heartbeat carries it. */
export interface Whereabouts {
  /** How many times the run has been started. */
  attempts: number;
  worker?: string;
  step?: string;
  /** A file on the worker. */
  log?: string;
}

export type EndStatus = 'success' | 'skipped' | 'waiting' | 'failed' | 'interrupted' | 'cancelled';

export interface RunResult extends Whereabouts {
  status: EndStatus;
  message: string;
  output?: unknown;
  /** Files on the worker. */
  record?: string;
  screenshot?: string;
  duration_ms?: number;
  /** Some step of a sequence failed, whether or not the run went on. */
  had_errors?: boolean;
}

export interface Activities {
  /** Gives null if it did not start the run. */
  executeRun(request: RunRequest, attempt: number): Promise<RunResult | null>;
}

export function lostResult(last: Whereabouts): RunResult {
  return { ...last, status: 'interrupted', message: 'Its worker stopped answering' };
}

/** The run's result after its latest started attempt, or undefined if it is to be queued again. */
export function verdictAfter(
  latest: RunResult | undefined,
  { retries, cancelled }: { retries: number; cancelled: boolean },
): RunResult | undefined {
  const repeatable = latest?.status === 'failed' || latest?.status === 'interrupted';
  if (latest && (!repeatable || latest.attempts > retries)) return latest;
  if (!cancelled) return undefined;
  return latest
    ? { ...latest, status: 'cancelled', message: 'Cancelled before its retry' }
    : { attempts: 0, status: 'cancelled', message: 'Cancelled before it started' };
}

export function isGood({ status }: { status: string }): boolean {
  return status === 'success' || status === 'skipped';
}
