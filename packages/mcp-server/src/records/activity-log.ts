import type { ToolEvent } from '@terminator-kit/core';
import type { CallRecord } from '../service.ts';
import type { Log } from './log.ts';

/** The words that users of Terminator search their logs for. */
const SEARCH_WORDS: Record<string, string> = {
  ElementNotFound: 'find_element timed out',
  ScriptFailed: 'EVAL_ERROR',
};

const STEP_FIELDS = ['index', 'id', 'tool', 'group', 'retries', 'fallback_id', 'status', 'error_type'];

function fields(values: Record<string, unknown>, names = Object.keys(values)): string {
  const stated = names.filter((name) => values[name] != null);
  return stated.map((name) => `${name}=${JSON.stringify(values[name])}`).join(' ');
}

function searchWords(errorType: unknown): string {
  const words = SEARCH_WORDS[String(errorType)];
  return words ? ` (${words})` : '';
}

/** Messages and arguments stay out of the log: they can quote what was typed. */
export function logCall(
  log: Log,
  { requestId, tool, args, status, errorType, durationMs }: CallRecord,
): void {
  const selector = errorType === 'ElementNotFound' ? args.selector : undefined;
  const details = fields({ status, error_type: errorType, selector, duration_ms: durationMs });
  log(errorType ? 'warn' : 'info', `[${requestId}] ${tool} ${details}${searchWords(errorType)}`);
}

export function logEvent(log: Log, event: ToolEvent, requestId: string): void {
  const { type, phase, status } = event;
  if (type === 'sequence_step') {
    const routine = phase === 'begin' && event.fallback_id == null;
    const line = `[${requestId}] step ${String(phase)} ${fields(event, STEP_FIELDS)}${searchWords(event.error_type)}`;
    log(event.error_type ? 'warn' : routine ? 'debug' : 'info', line);
  } else if (type === 'sequence' && phase === 'end') {
    const failed = status === 'failed';
    const details = fields({ status, executed_tools: event.executed_tools, critical_error_occurred: failed });
    log(failed ? 'warn' : 'info', `[${requestId}] sequence end ${details}`);
  }
}
