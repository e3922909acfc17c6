import { hasCode, messageOf, Progress } from '@terminator-kit/core';
import { outcomeOfRun } from '../outcome.ts';
import { allSteps } from '../plan/read-plan.ts';
import { runParser } from './output-parser.ts';
import type { Failure, RunRecord, StepRecord } from './records.ts';
import type { RunContext } from './run-context.ts';
import { runStep, type Visit } from './run-step.ts';
import { advance, type Cursor, firstCursor, type Outcome } from './transitions.ts';
import type { Step } from '../plan/plan.ts';

const DESCRIBE_TIMEOUT_MS = 10_000;
const NOT_BACK = 'Troubleshooting did not jump back to the main steps.';

/** Runs the steps and then the parser. A failure is a result here, never an exception. */
export async function runPlan(run: RunContext, onStep: (index: number) => void): Promise<RunRecord> {
  const { plan, call, tally } = run;
  const { route, settings } = plan;
  const started = performance.now();
  // Clients draw one bar, so nested sequences report their steps alone.
  const emit = run.data.nesting === 0 ? call.emit : () => undefined;
  const report = (progress: number, message: string): void =>
    emit({ type: 'sequence_progress', progress, total: Math.max(progress, route.mainCount), message });
  emit({
    type: 'sequence',
    phase: 'start',
    steps: route.mainCount,
    stop_on_error: route.stopOnError,
    include_detailed_results: settings.include_detailed_results ?? false,
  });
  report(0, 'Starting');

  const results: StepRecord[] = [];
  let failure: Failure | undefined;
  /** What led into troubleshooting. */
  let trouble: Failure | undefined;
  let stepsNotRun = 0;
  let cursor = firstCursor(route);
  let stopped: unknown;
  const noticeStop = async (cutShort?: Failure): Promise<void> => {
    if (stopped || !call.progress.signal.aborted) return;
    stopped = call.progress.signal.reason;
    const error_type = hasCode(stopped, 'Timeout') ? 'Timeout' : 'Cancelled';
    failure = await withScreen({ ...(failure ?? cutShort), error: messageOf(stopped), error_type }, run);
    cursor = { ...cursor, halted: true };
  };
  while (cursor.index !== undefined && !tally.exhausted) {
    await noticeStop();
    const { index, halted } = cursor as Cursor & { index: number };
    const step = plan.steps[index] as Step;
    onStep(index);
    const visit = await runStep(
      step,
      { index, total: route.mainCount, depth: run.data.nesting, halted },
      run,
    );
    results.push(visit.record);
    await noticeStop(visit.failure);
    if (cursor.abandoned && !visit.record.executed) stepsNotRun++;
    if (!cursor.troubled) trouble = visit.failure;
    cursor = advance(route, cursor, outcomeOf(step, visit, run));
    tally.exhausted ||= cursor.exhausted;
    if (visit.goTo !== undefined && !cursor.halted && !tally.exhausted) {
      if (cursor.index === plan.indexById.get(visit.goTo)) visit.record.jumped_to = visit.goTo;
      else if (!visit.failure && (index !== route.end || route.jumpsAtEnd))
        run.warn(`The jump to "${visit.goTo}" leads past end_at_step, so the run ends before it`);
    }
    const cause =
      cursor.abandoned && trouble ? { ...trouble, error: `${trouble.error}\n${NOT_BACK}` } : visit.failure;
    // The screen is read now, before clean-up steps change it.
    if (cursor.failed && !tally.exhausted && cause) failure ??= await withScreen(cause, run);
    report(cursor.visits, `${step.name}: ${visit.record.status}`);
    // Steps that never wait would keep timers and signals from being served.
    if (cursor.visits % 50 === 0) await new Promise(setImmediate);
  }
  await noticeStop();
  if (tally.exhausted)
    failure ??= {
      error: `The run reached max_step_visits (${route.maxVisits}). A jump or fallback may be looping.`,
    };
  if (stepsNotRun > 0)
    run.warn(`Troubleshooting ended without a jump back, so ${stepsNotRun} main step(s) did not run`);

  const record: RunRecord = {
    action: 'execute_sequence',
    status: hasCode(stopped, 'Cancelled') ? 'cancelled' : failure ? 'failed' : 'success',
    total_tools: allSteps(plan.steps.slice(0, route.mainCount)).filter(({ kind }) => kind === 'tool').length,
    executed_tools: tally.executed,
    total_results: results.length,
    total_duration_ms: Math.round(performance.now() - started),
    used_fallback: cursor.usedFallback || tally.usedFallback,
    had_errors: tally.hadErrors || failure !== undefined,
    steps_not_run: cursor.troubled ? stepsNotRun : undefined,
    failure,
    trace_id: settings.trace_id,
    execution_id: settings.execution_id,
    results,
    env: { ...run.data.env },
  };
  const finished = conclude({ ...record, ...(plan.parser && (await runParser(plan.parser, record, run))) });
  // A parser that rejects what it read has found a fault on screen, as a failed step has.
  if (!failure && finished.failure) finished.failure = await withScreen(finished.failure, run);
  finished.total_duration_ms = Math.round(performance.now() - started);
  const { status, executed_tools, total_duration_ms: duration_ms } = finished;
  emit({ type: 'sequence', phase: 'end', status, executed_tools, duration_ms });
  return finished;
}

function outcomeOf(step: Step, { record, failure, goTo }: Visit, { plan }: RunContext): Outcome {
  const target = goTo === undefined ? undefined : plan.indexById.get(goTo);
  if (failure) return { kind: 'failed', tolerated: step.continueOnError, fallback: target };
  return record.executed ? { kind: 'succeeded', jump: target } : { kind: 'skipped' };
}

async function withScreen(failure: Failure, { options, call }: RunContext): Promise<Failure> {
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
