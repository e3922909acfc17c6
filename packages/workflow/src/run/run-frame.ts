// How a run begins and ends, whether its steps are a sequence's or a TypeScript workflow's.
import { hasCode, Progress, type ToolEvent } from '@terminator-kit/core';
import { outcomeOfRun } from '../outcome.ts';
import type { Failure, RunRecord } from './records.ts';
import type { RunContext } from './run-context.ts';

const DESCRIBE_TIMEOUT_MS = 10_000;

/** Clients draw one bar, so nested sequences report their steps alone. */
function emitOutermost({ data, call }: RunContext, event: ToolEvent): void {
  if (data.nesting === 0) call.emit(event);
}

export function announceStart(run: RunContext): void {
  const { route, settings } = run.plan;
  emitOutermost(run, {
    type: 'sequence',
    phase: 'start',
    steps: route.mainCount,
    stop_on_error: route.stopOnError,
    include_detailed_results: settings.include_detailed_results ?? false,
  });
  reportProgress(run, 0, 'Starting');
}

export function reportProgress(run: RunContext, progress: number, message: string): void {
  const total = Math.max(progress, run.plan.route.mainCount);
  emitOutermost(run, { type: 'sequence_progress', progress, total, message });
}

export async function finishRecord(run: RunContext, started: number, record: RunRecord): Promise<RunRecord> {
  const { failure } = record;
  const finished = conclude(record);
  // A parser that rejects what it read has found a fault on screen, as a failed step has.
  if (!failure && finished.failure) finished.failure = await withScreen(finished.failure, run);
  finished.total_duration_ms = Math.round(performance.now() - started);
  const { status, executed_tools, total_duration_ms: duration_ms } = finished;
  emitOutermost(run, { type: 'sequence', phase: 'end', status, executed_tools, duration_ms });
  return finished;
}

export async function withScreen(failure: Failure, { options, call }: RunContext): Promise<Failure> {
  const { describeFailure } = options;
  const { signal } = call.progress;
  // Someone who cancels is waiting for the end, while a run that is out of time has failed.
  if (!describeFailure || failure.screenshot_path || hasCode(signal.reason, 'Cancelled')) return failure;
  const limit = { timeoutMs: DESCRIBE_TIMEOUT_MS, signal: signal.aborted ? undefined : signal };
  const screen = Progress.run(limit, (progress) => progress.race(describeFailure({ ...call, progress })));
  // A screen that cannot be read must not hide the failure that is being reported.
  return { ...failure, ...(await screen.catch(() => undefined)) };
}

/** Makes the status say what the verdict says, for those who read nothing else. */
function conclude(record: RunRecord): RunRecord {
  if (record.parser_error !== undefined && record.status === 'success') {
    record.status = 'failed';
    record.failure = { step: 'output parser', error: record.parser_error, error_type: 'ScriptFailed' };
  }
  const { verdict, message } = outcomeOfRun(record);
  if (verdict === 'success' || verdict === 'skipped') return { ...record, status: 'success' };
  if (record.status === 'success') record.status = 'failed';
  record.had_errors = true;
  record.failure ??= { step: 'output parser', error: message };
  const { status, had_errors, used_fallback, executed_tools, total_results } = record;
  record.debug_info_on_failure = {
    final_status: status,
    had_critical_error: status === 'failed',
    had_errors,
    used_fallback,
    executed_count: executed_tools,
    total_results,
  };
  return record;
}
