export { ActionLog } from './action-log.ts';
export { serveWatch } from './server.ts';
