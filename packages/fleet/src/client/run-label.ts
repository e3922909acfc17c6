import type { WorkflowExecutionInfo } from '@temporalio/client';
import { digestOf } from '@terminator-kit/core';
import { posix } from 'node:path';
import type { RunRequest, Submission } from '../protocol.ts';

/** Kept as the workflow's memo, which listings give without the files. */
export interface RunLabel {
  file: string;
  kind: Submission['kind'];
  retries: number;
  /** Of the whole submission. */
  digest: string;
  row?: number;
  /** How many rows its batch has sent. */
  rows?: number;
  /** A digest of the inputs that the rows of its batch share. */
  shared?: string;
}

export function labelOf({ retries, lostAfterMs, ...submission }: RunRequest): RunLabel {
  const digest = digestOf(JSON.stringify(submission), 16);
  const { main } = submission;
  // A TypeScript workflow is known by its folder too.
  return {
    file: /\.[cm]?[jt]s$/i.test(main) ? main : posix.basename(main),
    kind: submission.kind,
    retries,
    digest,
  };
}

/** A run that was started with Temporal's own tools has none. */
export function labelIn({ memo }: Pick<WorkflowExecutionInfo, 'memo'>): RunLabel | undefined {
  return memo?.terminator as RunLabel | undefined;
}
