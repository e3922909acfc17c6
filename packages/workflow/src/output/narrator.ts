import type { ToolEvent } from '@terminator-kit/core';
import { outcomeOfRun } from '../outcome.ts';
import type { Failure, RunRecord } from '../run/records.ts';

const SCREEN_LINES_SHOWN = 40;
const MARKS: Record<string, string> = { success: 'ok', partial_success: 'partly done', error: 'failed' };

type OnLine = (line: string, kind: 'step' | 'warning' | 'ending') => void;

/** Puts a run into lines of text: its steps as they happen, each warning once, and then how it ended. */
export class Narrator {
  readonly #onLine: OnLine;
  readonly #verbose: boolean;
  readonly #warned = new Set<string>();

  constructor(onLine: OnLine, verbose = false) {
    this.#onLine = onLine;
    this.#verbose = verbose;
  }

  onEvent(event: ToolEvent): void {
    if (event.type === 'warning') this.#warn(String(event.message));
    const said = saidIn(event, this.#verbose);
    for (const line of said?.split('\n') ?? []) this.#onLine(`  | ${line}`, 'step');
    if (event.type !== 'sequence_step') return;
    const indent = '  '.repeat(Number(event.depth ?? 0));
    for (const line of describeStep(event, this.#verbose)) this.#onLine(indent + line, 'step');
  }

  conclude(record: RunRecord): void {
    for (const warning of record.warnings ?? []) this.#warn(warning);
    if (this.#verbose) this.#onLine(JSON.stringify(record, null, 2), 'ending');
    for (const line of describeEnding(record)) this.#onLine(line, 'ending');
  }

  #warn(message: string): void {
    if (!this.#warned.has(message)) this.#onLine(`warning: ${message}`, 'warning');
    this.#warned.add(message);
  }
}

/** What a workflow printed or emitted. */
function saidIn(
  { type, level, message, text, current, total, key, value }: ToolEvent,
  verbose: boolean,
): string | undefined {
  if (type === 'workflow' && message !== undefined && (verbose || level !== 'debug')) return String(message);
  if (type === 'workflow.status') return String(text);
  if (type === 'workflow.progress') return `${current}/${total ?? '?'} ${message ?? ''}`.trimEnd();
  return type === 'workflow.data' && verbose ? `${key}: ${JSON.stringify(value)}` : undefined;
}

function describeStep(event: ToolEvent, verbose: boolean): string[] {
  const { phase, index, total, name, tool, status, duration_ms, error, reason, logs } = event;
  const number = Number(index) + 1;
  const place = number > Number(total) ? 'troubleshooting' : `${number}/${total}`;
  const title = `[${place}] ${name}${tool && tool !== name ? ` (${tool})` : ''}`;
  if (phase === 'begin') return [title];
  if (reason) return [...(event.begun ? [] : [title]), `  skipped: ${reason}`];
  const printed = verbose && Array.isArray(logs) ? logs.map((line) => `  | ${line}`) : [];
  if (!error) return [...printed, `  ${MARKS[String(status)] ?? status} in ${duration_ms} ms`];
  const mark = status === 'skipped' ? 'failed, and was let pass' : 'failed';
  return [...printed, `  ${mark}: ${String(error).split('\n', 1)[0]}`];
}

function describeEnding(record: RunRecord): string[] {
  const { status, failure, had_errors, parsed_output } = record;
  const { verdict, message } = outcomeOfRun(record);
  return [
    `\n${verdict.toUpperCase()}: ${message}`,
    ...(failure ? describeFailure(failure, message) : []),
    `Status: ${status}${status === 'success' && had_errors ? ' (some steps failed along the way)' : ''}`,
    `Steps: ${record.executed_tools} run, ${record.total_tools} in the sequence`,
    `Duration: ${record.total_duration_ms} ms`,
    ...(parsed_output === undefined ? [] : [`Output: ${JSON.stringify(parsed_output, null, 2)}`]),
  ];
}

function describeFailure(failure: Failure, alreadySaid: string): string[] {
  const { step, file, line, column, error, ui_tree, screenshot_path } = failure;
  const screen = ui_tree?.trimEnd().split('\n') ?? [];
  const hidden = screen.length - SCREEN_LINES_SHOWN;
  return [
    step && `Failed step: ${step}${file ? ` at ${file}:${line}:${column}` : ''}`,
    !step && file && `Failed at ${file}:${line}:${column}`,
    error !== alreadySaid && `Error: ${error}`,
    screen.length > 0 && 'On screen:',
    ...screen.slice(0, SCREEN_LINES_SHOWN).map((text) => `  ${text}`),
    hidden > 0 && `  (${hidden} more lines with --json)`,
    screenshot_path && `Screenshot: ${screenshot_path}`,
  ].filter((text) => typeof text === 'string');
}
