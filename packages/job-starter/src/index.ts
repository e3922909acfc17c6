export { writeStarter } from './write-starter.ts';
export { AGENTS } from './starter-workflow.ts';
