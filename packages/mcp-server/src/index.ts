export { serve } from './serve.ts';
export type { Readiness, ToolService } from './service.ts';
export { listTools } from './tool-list.ts';
export { logCall, logEvent } from './records/activity-log.ts';
export { openExecutionRecords } from './records/execution-records.ts';
export { openLog } from './records/log.ts';
