import { isRecord } from '@terminator-kit/core';
import type { Entry, EntryStatus, Excerpt, Picture } from '../model.ts';
import { type Failure, outcomeOfRun, type RunRecord, type StepRecord } from '@terminator-kit/workflow';

/** Where a screenshot that a record names is on this machine, if it is. */
export type Locate = (path: string) => string | undefined;

/** The timeline of one run of a sequence that began at `startMs`. */
export function sequenceEntries(record: RunRecord, startMs: number, locate: Locate): Entry[] {
  const entries = stepEntries(record.results, startMs, locate);
  const { verdict, message } = outcomeOfRun(record);
  const { failure, parsed_output, parser_error, parser_logs } = record;
  const cause = failure && markCause(entries, failure);
  const last = entries.at(-1);
  const endMs = last ? last.startMs + last.durationMs : startMs;
  const unexplained = !cause && (verdict === 'failure' || verdict === 'exception');
  const rejects = isRecord(parsed_output) && parsed_output.success === false;
  const parsed = parsed_output !== undefined || parser_error !== undefined;
  const ending: Entry = {
    name: record.metadata ? 'The result' : parsed ? 'Output parser' : 'The sequence',
    status:
      unexplained || (rejects && verdict !== 'skipped')
        ? 'failed'
        : parser_error === undefined
          ? 'passed'
          : 'tolerated',
    startMs: endMs,
    durationMs: Math.max(0, startMs + record.total_duration_ms - endMs),
    message: parser_error ?? (unexplained ? message : undefined),
    excerpts: [...excerpt('Output', parsed_output), ...excerpt('Log', lines(parser_logs))],
    isCause: unexplained,
  };
  if (failure) addEvidence(cause ?? ending, failure, locate);
  return parsed || unexplained ? [...entries, ending] : entries;
}

function stepEntries(steps: StepRecord[], startMs: number, locate: Locate): Entry[] {
  let nextMs = startMs;
  return steps.map((step) => {
    const entry = stepEntry(step, nextMs, locate);
    nextMs += entry.durationMs;
    return entry;
  });
}

function stepEntry(step: StepRecord, startMs: number, locate: Locate): Entry {
  const { index, step_name, step_id, group_name, tool_name, attempts, jumped_to } = step;
  const [first] = step.result?.content ?? [];
  const reply = isRecord(first) ? first : {};
  const name = step_name ?? group_name ?? step_id ?? tool_name;
  const inner = tool_name === 'execute_sequence' ? (reply.results as StepRecord[] | undefined) : step.results;
  const notes = [
    name !== tool_name && tool_name,
    reply.effect === 'unconfirmed' && 'effect unconfirmed',
    attempts && `${attempts} attempts`,
    jumped_to && `went on at ${jumped_to}`,
  ];
  return {
    name: `${index + 1}. ${name}`,
    note: notes.filter(Boolean).join(', '),
    status: statusOf(step),
    startMs,
    durationMs: step.duration_ms ?? 0,
    message: step.error ?? step.reason,
    excerpts: [
      ...excerpt('What changed', reply.has_ui_changes ? reply.ui_diff : '').map((diff) => ({
        ...diff,
        isDiff: true,
      })),
      ...excerpt('Warnings', lines(reply.warnings)),
      ...excerpt('Standard output', lines(reply.stdout)),
      ...excerpt('Standard error', lines(reply.stderr)),
      ...excerpt('Log', lines(step.logs)),
      ...excerpt('Call log', lines(step.server_logs)),
      ...excerpt('Tree', reply.ui_tree),
    ],
    pictures: [
      ...pictures('The window after this step', reply.window_screenshot_path, locate),
      ...pictures('A monitor after this step', reply.monitor_screenshot_paths, locate),
    ],
    children: inner && stepEntries(inner, startMs, locate),
  };
}

function statusOf({ executed, status, error, jumped_to }: StepRecord): EntryStatus {
  if (!executed) return 'skipped';
  if (error === undefined) return 'passed';
  return status === 'skipped' || jumped_to !== undefined ? 'tolerated' : 'failed';
}

/** Marks the way down to the step that the run's failure is about, and gives that step. */
function markCause(entries: Entry[], failure: Failure): Entry | undefined {
  const entry = entries.find(({ status, message }) => status === 'failed' && message === failure.error);
  if (!entry) return undefined;
  entry.isCause = true;
  return markCause(entry.children ?? [], failure) ?? entry;
}

function addEvidence(entry: Entry, failure: Failure, locate: Locate): void {
  const { file, line, ui_tree, app_stderr, screenshot_path } = failure;
  if (file !== undefined) entry.message = `${entry.message}\n\nAt ${file}:${line}`;
  entry.excerpts = [
    ...(entry.excerpts ?? []),
    ...excerpt('On screen', ui_tree),
    ...excerpt("The applications' standard error", app_stderr),
  ];
  entry.pictures = [
    ...(entry.pictures ?? []),
    ...pictures('The screen at the failure', screenshot_path, locate),
  ];
}

function lines(value: unknown): unknown {
  return Array.isArray(value) ? value.join('\n') : value;
}

function excerpt(title: string, value: unknown): Excerpt[] {
  const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2);
  return value === undefined || text.trim() === '' ? [] : [{ title, text }];
}

function pictures(caption: string, paths: unknown, locate: Locate): Picture[] {
  return [paths].flat().flatMap((path) => {
    const source = typeof path === 'string' ? locate(path) : undefined;
    return source === undefined ? [] : [{ caption, source }];
  });
}
