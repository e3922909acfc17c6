export { FleetClient } from './fleet-client.ts';
export { refuseOtherUse } from './id-reuse.ts';
export { cancelSubmission, overviewOf, standingOf } from './standing.ts';
export { watchOutages } from './waiting.ts';
export { describeOverview, describeRow, describeStanding } from './words.ts';
