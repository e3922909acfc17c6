export {
  gateStepDecision,
  markStepDone,
  /** @public */
  readStepDecision,
  WORKFLOW_DECISION_FILE_ENV,
  WORKFLOW_DECISION_STEERING_ENV,
  WORKFLOW_DECISION_STEERING_HOST,
} from './decisions/decision-file.ts';
export { answerStopHook, decideStep, isSteeredByHost } from './decisions/step-commands.ts';
export { readSequenceRuns, type SequenceRun } from './desktop/sequence-runs.ts';
export {
  agentWork,
  type AgentWork,
  describeAgentWork,
  type LoggedAgentEvent,
  readAgentLog,
} from './kinds/agent/agent-log.ts';
export { delegateLaunch } from './launch/delegate.ts';
export { continueLaunch } from './launch/hand-off.ts';
export { hasOwnTerminal, launchProcess } from './launch/launchers.ts';
export { WorkflowTerminalService } from './launch/terminal-service.ts';
export { type ArchivedRepair, readRepairs } from './repair/archive.ts';
export { isPartOf, type RunEvent, type Transition } from './report/events.ts';
export {
  describeTransition,
  firstLine,
  formatDuration,
  formatEvent,
  MARKS,
  plainLines,
  titled,
} from './report/plain-lines.ts';
export { describeApproval, describeCaveats, describeWorkspaces, formatSummary } from './report/summary.ts';
export type { RegisteredRun, Review, RunOptions } from './run/options.ts';
export { judgesOf } from './run/retest.ts';
export { revisionsOf } from './run/saved-run.ts';
export { addressOf, runWorkflow } from './run/run-workflow.ts';
/** @public */
export type { CommandStepRequest, CustomStepRequest, StepExecutor } from './steps/host-executor.ts';
export { diagnoseWorkflow, parseWorkflowFile, summarizeWorkflow, WORKFLOW_SCHEMA } from './workflow-files.ts';
