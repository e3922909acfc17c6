export { executeSequenceTool } from './execute-sequence.ts';
export { outcomeOfRow, outcomeOfRun } from './outcome.ts';
export { type PreparedSequence, prepareSequence } from './prepare.ts';
export type { Failure, RunRecord, StepRecord } from './run/records.ts';
export type { SequenceOptions } from './run/run-context.ts';
export { readRows, type Row } from './rows/read-rows.ts';
export {
  type BatchSummary,
  openRun,
  resultsFileFor,
  type RowChoices,
  summarizeBatch,
  takeUp,
} from './rows/row-batch.ts';
export { runRows } from './rows/run-rows.ts';
export { checkResult } from './output/check-result.ts';
export { Narrator } from './output/narrator.ts';
export { openRunLog } from './output/run-log.ts';
export { inlined, type InputType, inputUrl } from './sequence-call.ts';
export { RowLedger, type RowStatus } from './rows/row-ledger.ts';
export { scheduledTimes } from './schedule.ts';
export { workflowFileTools } from './workflow-file-tools.ts';
export { sequenceFileSchema } from './plan/file-schema.ts';
export { loadSource } from './plan/source.ts';
export { checkValues, fromText, secretValues } from './plan/variables.ts';
export { secretsOf } from './run/secrets.ts';
