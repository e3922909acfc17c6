export { readWorkflowCatalog } from '@terminator-kit/job-model';
export {
  diagnoseWorkflow,
  gateStepDecision,
  readStepDecision,
  type StepExecutor,
  summarizeWorkflow,
  WORKFLOW_DECISION_FILE_ENV,
  WORKFLOW_DECISION_STEERING_ENV,
  WORKFLOW_DECISION_STEERING_HOST,
  WorkflowTerminalService,
} from '@terminator-kit/job-runner';
export {
  type JobProgress,
  type ProgressEvent,
  readWorkflowProgress,
  type RunRecord,
  summarizeWorkflowProgress,
  WorkflowRegistryService,
} from '@terminator-kit/run-registry';
export type { CallToolResult, EmbeddedTool } from '../embedded-tool.ts';
export {
  createEmbeddedWorkflowFeature,
  type EmbeddedWorkflowFeature,
  type EmbeddedWorkflowFeatureOptions,
} from '../feature.ts';
export type { RunReport } from '../interruptible.ts';
export type { RecoverRequest, RecoverService } from '../recover-service.ts';
export type { RunControl, RunControlEvents } from '../run-control.ts';
export type { RunRequest, RunService } from '../run-service.ts';
