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
export { absolutePattern, matchFiles, matchFolders, patternLines } from './files/match-files.ts';
export {
  diagnoseWorkflow,
  findWorkflowFiles,
  readWorkflowCatalog,
  summarizeWorkflow,
} from './load/catalog.ts';
export { callFaults, MAX_CALL_DEPTH } from './check/check-calls.ts';
export { checkActionExpressions, inputVariable } from './check/check-expressions.ts';
export { checkAgainstSchema } from './check/check-schema.ts';
export { Findings } from './load/findings.ts';
export { parseWorkflowFile, requireWorkflow } from './load/load-workflow.ts';
export { readWithImports } from './load/merge-sources.ts';
export {
  type BlockName,
  declaredEntries,
  isControlStep,
  type Job,
  own,
  type RunConfig,
  type RunDirectoryEntry,
  type Scalar,
  type Step,
  stepLabel,
  toList,
  type Workflow,
} from './model/workflow.ts';
export {
  matchesAny,
  needsDocker,
  parseReference,
  type RemoteReference,
  repositoryOf,
  skipHint,
} from './model/reference.ts';
export { ACTION_SCHEMA, WORKFLOW_SCHEMA } from './model/schema.ts';
export {
  commandReads,
  renderCommand,
  runConfigOf,
  selectChoice,
  selectCommand,
  type Selection,
} from './plan/commands.ts';
export { type Inputs, inputsAsText, resolveInputs } from './plan/inputs.ts';
export { expandMatrix } from './plan/matrix.ts';
export { ancestorsOf, orderJobs, type PlannedJob } from './plan/order.ts';
export { selectRunner } from './plan/runners.ts';
export { type Metadata, readMetadata } from './load/load-action.ts';
