export { AGENTS } from '@terminator-kit/agents';
export { TEMPLATE_NAMES } from './templates.ts';
export { writeStarter } from './write-starter.ts';
