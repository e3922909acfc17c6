export type { ActiveRun } from './active-run.ts';
export { assertRecoverable, type Promotion, type Registration } from './admission.ts';
export { firstFreeName, generatedName, safeSegment, shellWord, slugOf, suggestCommand } from './names.ts';
export { type Page, pageOf } from './page.ts';
export {
  appendProgress,
  type JobProgress,
  PROGRESS_FILE,
  type ProgressEvent,
  type ProgressStatus,
  readProgressFrom,
  readWorkflowProgress,
  type StepProgress,
  summarizeWorkflowProgress,
} from './progress-log.ts';
export {
  type ExecutionCursor,
  type ExecutionState,
  FORMAT_VERSION,
  hasFailed,
  isLive,
  type Launcher,
  OWNER_ENV,
  type RecoveryClaim,
  type RunAddress,
  type RunEnding,
  type RunLaunch,
  type RunOutcome,
  type RunRecord,
  type RunStage,
  stageOf,
  STAGES,
  statusOf,
} from './record.ts';
export { type RunFilter, type RunSelector, WorkflowRegistryService } from './registry-service.ts';
export { masksPathOf, scratchPathOf } from './run-folder.ts';
