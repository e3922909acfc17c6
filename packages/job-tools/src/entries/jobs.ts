/** @public */
export { readWorkflowCatalog } from '@terminator-kit/job-model';
/** @public */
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
/** @public */
export {
  type JobProgress,
  type ProgressEvent,
  readWorkflowProgress,
  type RunRecord,
  summarizeWorkflowProgress,
  WorkflowRegistryService,
} from '@terminator-kit/run-registry';
/** @public */
export type { CallToolResult, EmbeddedTool } from '../embedded-tool.ts';
/** @public */
export {
  createEmbeddedWorkflowFeature,
  type EmbeddedWorkflowFeature,
  type EmbeddedWorkflowFeatureOptions,
} from '../feature.ts';
/** @public */
export type { RunReport } from '../interruptible.ts';
/** @public */
export type { RecoverService } from '../recover-service.ts';
/** @public */
export type { RunControl } from '../run-control.ts';
/** @public */
export type { RunService } from '../run-service.ts';
/** @public */
export type { WorkflowView } from '../tools/view.ts';
