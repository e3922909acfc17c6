import type { RunAddress } from '@terminator-kit/run-registry';
import type { Secrets } from '@terminator-kit/core';
import type { RunOrder } from '../worker/run-process.ts';

/** Where a run's own account of itself goes. */
export interface RunLog {
  /** Text that is laid out already. */
  write(text: string): void;
  /** A line that may quote an application or a script. */
  say(line: string): void;
}

/** One run in its own process on a worker. */
export interface Execution {
  order: RunOrder;
  /** Masks the secrets that the submission named. */
  secrets: Secrets;
  secretValues: Record<string, string>;
  log: RunLog;
  signal: AbortSignal;
  onStep(step: string): void;
  onRegistered(run: RunAddress): void;
}
