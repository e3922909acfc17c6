export { callFaults, MAX_CALL_DEPTH } from './check/check-calls.ts';
export { inputVariable } from './check/check-expressions.ts';
export {
  conditionHolds,
  expand,
  expandMap,
  resolveFlag,
  resolveMap,
  resolvePositive,
  resolveValue,
  type Scope,
  type Status,
  toText,
  type Variables,
} from './expressions/evaluate.ts';
export { conditionSource, parseExpression } from './expressions/parse.ts';
export { absolutePattern, matchFiles, matchFolders, matchPaths, patternLines } from './files/match-files.ts';
export { findWorkflowFiles, readWorkflowCatalog, summaryOf, type WorkflowSummary } from './load/catalog.ts';
export type { Finding } from './load/findings.ts';
export { loadAction, type Metadata } from './load/load-action.ts';
export { type CheckOptions, loadWorkflow } from './load/load-workflow.ts';
export type { RunDirectoryEntry, WorkflowFile } from './model/file.ts';
export type { Occasion } from './model/policy.ts';
export {
  matchesAny,
  parseReference,
  type RemoteReference,
  repositoryOf,
  skipHint,
} from './model/reference.ts';
export { schemaNodes } from './model/schema-nodes.ts';
export { workflowSchema } from './model/schema.ts';
export type { StepCheck, StepSyntax } from './model/step-syntax.ts';
export type { Step } from './model/step.ts';
export { own, type RunConfig, type Scalar, toList, type ValueMap } from './model/values.ts';
export {
  type BlockName,
  declaredEntries,
  type Job,
  type LoadedWorkflow,
  type Workflow,
} from './model/workflow.ts';
export { commandReads, renderCommand, type Selection } from './plan/commands.ts';
export { type Inputs, inputsAsText, numbersAsText, resolveInputs } from './plan/inputs.ts';
export { expandMatrix } from './plan/matrix.ts';
export { ancestorsOf, orderJobs, type PlannedJob } from './plan/order.ts';
export { selectRunner } from './plan/runners.ts';
