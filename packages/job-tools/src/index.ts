export { callTool } from './call-tool.ts';
export { readOutput } from './follow-output.ts';
export { type RecoveryChoices, withRecovery } from './recovery.ts';
export { RunControl, type RunControlEvents, type RunControlOptions } from './run-control.ts';
export { type OutputTail, printable, tailOutput } from './run-output.ts';
export { type RunLogger, type RunRequest, RunService, type RunServiceOptions } from './run-service.ts';
export { type ControlRequest, sendRequest } from './send-request.ts';
export { type Launched, type Selector, Session, type SessionOptions } from './session.ts';
export {
  defineJobTool,
  type JobToolContext,
  pageFields,
  reasonField,
  selectorFields,
} from './tools/define.ts';
export { jobTools } from './tools/index.ts';
export { describeRun } from './tools/inspect.ts';
export { recoverFields } from './tools/launch.ts';
