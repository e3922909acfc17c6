import type { AgentEvent } from '@terminator-kit/agents';
import { isRecord, parseJson, PRIVATE_FILE, readSlice } from '@terminator-kit/core';
import { addUsage, formatUsage, NO_USAGE, type Usage } from '@terminator-kit/run-registry';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';

const FILE = 'agents.ndjson';
const VERSION = 1;

export interface AgentPlace {
  job: string;
  step: string;
  /** Steps may share a name. */
  index: number;
  agent: string;
}

export type LoggedAgentEvent = AgentPlace & AgentEvent & { at: string };

export interface AgentWork extends AgentPlace {
  toolCalls: number;
  denials: number;
  usage?: Usage;
}

/** `event` must be masked. */
export function logAgentEvent(directory: string, event: AgentPlace & AgentEvent): void {
  const line = JSON.stringify({ version: VERSION, at: new Date().toISOString(), ...event });
  // The last writer may have been cut off in mid-line.
  appendFileSync(
    join(directory, FILE),
    `${event.type === 'conversation' ? '\n' : ''}${line}\n`,
    PRIVATE_FILE,
  );
}

export function readAgentLog(directory: string): LoggedAgentEvent[] {
  const lines = readSlice(join(directory, FILE), Infinity, 0).bytes.toString().split('\n');
  return lines.flatMap((line) => {
    const event = parseJson(line);
    return isRecord(event) && event.version === VERSION ? [event as unknown as LoggedAgentEvent] : [];
  });
}

/** What each step's agent did in these events. */
export function agentWork(events: readonly LoggedAgentEvent[]): AgentWork[] {
  const steps = new Map<string, AgentWork>();
  for (const event of events) {
    const { job, step, index, agent } = event;
    const key = JSON.stringify([job, step, index, agent]);
    const work = steps.get(key) ?? { job, step, index, agent, toolCalls: 0, denials: 0 };
    steps.set(key, work);
    if (event.type === 'tool') work.toolCalls++;
    if (event.type === 'denial') work.denials++;
    if (event.type === 'usage') work.usage = addUsage(work.usage ?? NO_USAGE, event.usage);
  }
  return [...steps.values()];
}

export function describeAgentWork({ agent, toolCalls, denials, usage }: AgentWork): string {
  const calls = `${toolCalls} tool call${toolCalls === 1 ? '' : 's'}${denials > 0 ? ` (${denials} denied)` : ''}`;
  return `${agent}: ${calls}${usage ? `, ${formatUsage(usage)}` : ''}`;
}
