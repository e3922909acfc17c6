export { FleetClient } from './fleet-client.ts';
export { refuseOtherUse } from './id-reuse.ts';
export { hasEnded, type RunState } from './run-state.ts';
export { type BatchState, cancelSubmission, overviewOf, standingOf } from './standing.ts';
export { watchOutages } from './waiting.ts';
