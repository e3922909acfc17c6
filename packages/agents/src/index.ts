export { type AgentRequest, allowFault } from './adapters/adapter.ts';
export { ADAPTERS, type AgentName, AGENTS, isAgentName } from './adapters/table.ts';
export { OUTCOME_LINE, readOutcome } from './outcome.ts';
export { detectProject } from './project/detect.ts';
export { findProgram, whatIsMissing } from './readiness.ts';
export { AgentStream } from './stream/agent-stream.ts';
export { type AgentEvent, describeAgentEvent } from './stream/events.ts';
