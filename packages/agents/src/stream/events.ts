import type { Usage } from '@terminator-kit/run-registry';

/** What any agent does, in the same terms. */
export type AgentEvent =
  /** It has begun, or gone on with, the conversation of this name. */
  | { type: 'conversation'; id: string }
  | { type: 'text'; text: string }
  | { type: 'tool'; name: string; detail: string }
  /** Its own permissions refused a call. */
  | { type: 'denial'; name: string; detail: string }
  | { type: 'retry'; reason: string }
  /** What it has used since the last such event. */
  | { type: 'usage'; usage: Usage }
  | { type: 'result'; error?: string };

/** The event's text in a log. Empty for one that has none. */
export function describeAgentEvent(event: AgentEvent): string {
  switch (event.type) {
    case 'text':
      return event.text.trim();
    case 'tool':
      return `→ ${event.name} ${event.detail}`.trimEnd();
    case 'denial':
      return `⊘ denied: ${event.name} ${event.detail}`.trimEnd();
    case 'retry':
      return `↻ retrying: ${event.reason}`;
    case 'result':
      return event.error === undefined ? '' : `error: ${event.error}`;
    default:
      return '';
  }
}
