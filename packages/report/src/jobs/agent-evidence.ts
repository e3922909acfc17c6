import { describeAgentEvent } from '@terminator-kit/agents';
import { agentWork, describeAgentWork, type LoggedAgentEvent } from '@terminator-kit/job-runner';
import type { Span } from '@terminator-kit/run-registry';
import type { Excerpt } from '../model.ts';

const CALLS: LoggedAgentEvent['type'][] = ['tool', 'denial', 'retry'];

/** What the agent did in one attempt at a step. A long log is cut, but this list is whole. */
export function agentEvidence(
  all: LoggedAgentEvent[],
  step: Span,
  job: Span,
): { note?: string; excerpts: Excerpt[] } {
  const end = step.to ?? job.to ?? Infinity;
  const events = all.filter(
    (event) =>
      event.job === job.name &&
      event.step === step.name &&
      event.index === step.first.index &&
      Date.parse(event.at) >= step.from &&
      Date.parse(event.at) <= end,
  );
  const text = events
    .filter(({ type }) => CALLS.includes(type))
    .map(describeAgentEvent)
    .join('\n');
  return {
    note: agentWork(events).map(describeAgentWork).join('; ') || undefined,
    excerpts: text ? [{ title: 'Tool calls', text }] : [],
  };
}
