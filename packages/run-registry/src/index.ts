export type { ActiveRun } from './active-run.ts';
export { assertReopenable } from './admission.ts';
export { durationOf, endOf } from './duration.ts';
export { answerHint, firstFreeName, safeSegment, shellWord, slugOf, suggestCommand } from './names.ts';
export { pageOf } from './page.ts';
export {
  type JobProgress,
  type ProgressEvent,
  type ProgressStatus,
  readProgressFrom,
  readWorkflowProgress,
  summarizeWorkflowProgress,
} from './progress-log.ts';
export {
  type ApprovalRequest,
  hasFailed,
  isLive,
  isWaiting,
  type Launcher,
  OWNER_ENV,
  type RunAddress,
  type RunCaveats,
  type RunEnding,
  type RunOutcome,
  type RunRecord,
  statusOf,
  type Usage,
} from './record.ts';
export { type RunFilter, WorkflowRegistryService } from './registry-service.ts';
export { masksPathOf, scratchPathOf } from './run-folder.ts';
export { type Span, spansOf } from './job-spans.ts';
export { addUsage, formatTokens, formatUsage, formatUsd, NO_USAGE, tokensOf } from './usage.ts';
