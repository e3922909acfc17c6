export { executeSequenceTool } from './execute-sequence.ts';
export { outcomeOfRun, summaryOfRun } from './outcome.ts';
export { type PreparedSequence, prepareSequence } from './prepare.ts';
export type { Failure, RunRecord, StepRecord } from './run/records.ts';
export type { SequenceOptions } from './run/run-context.ts';
export { checkResult } from './output/check-result.ts';
export { describeDryRun } from './output/dry-run.ts';
export { Narrator } from './output/narrator.ts';
export { openRunLog } from './output/run-log.ts';
export { inlined, type InputType, inputUrl } from './sequence-call.ts';
export { scheduledTimes } from './schedule.ts';
export { requireUpdatable, updateSelectors } from './update-selectors.ts';
export { workflowFileTools } from './workflow-file-tools.ts';
export { sequenceFileSchema } from './plan/file-schema.ts';
export type { WorkflowFile } from './typescript/workflow-source.ts';
export { loadSource } from './plan/source.ts';
export { checkValues, fromText, secretValues } from './plan/variables.ts';
export { secretsOf } from './run/secrets.ts';
export type { RowStatus } from './rows/ledger-entries.ts';
export { readRows, type RowFormat } from './rows/read-rows.ts';
export {
  answerFor,
  type BatchSummary,
  checkChoices,
  type Doubt,
  openRun,
  type RowChoices,
  runBatch,
  takeUp,
} from './rows/row-batch.ts';
export type { RowLedger } from './rows/row-ledger.ts';
export { describeBatch, describeDoubt, RowMeter, tallyOf } from './rows/row-words.ts';
export type { Row, RowTable } from './rows/row.ts';
export { runRows } from './rows/run-rows.ts';
