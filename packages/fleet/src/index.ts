// Nothing here loads Temporal's SDK: `./client` and `./worker` do.
export { type EndStatus, type RunRequest, type Submission } from './protocol.ts';
export { isPlainName, newId } from './run-ids.ts';
export type { ServerFlags } from './settings.ts';
export { displayForSlots } from './slot-display.ts';
export { requireTemporal } from './temporal-sdk.ts';
export type { Display, RunMessage, RunOrder } from './worker/run-process.ts';
