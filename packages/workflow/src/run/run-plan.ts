import { hasCode, messageOf } from '@terminator-kit/core';
import { allSteps } from '../plan/read-plan.ts';
import { announceStart, finishRecord, reportProgress, withScreen } from './run-frame.ts';
import { runParser } from './output-parser.ts';
import type { Failure, RunRecord, StepRecord } from './records.ts';
import type { RunContext } from './run-context.ts';
import { runStep, type Visit } from './run-step.ts';
import { advance, type Cursor, firstCursor, type Outcome } from './transitions.ts';
import type { Step } from '../plan/plan.ts';

const NOT_BACK = 'Troubleshooting did not jump back to the main steps.';

/** Runs the steps and then the parser. A failure is a result here, never an exception. */
export async function runPlan(run: RunContext, onStep: (index: number) => void): Promise<RunRecord> {
  const { plan, call, tally } = run;
  const { route, settings } = plan;
  const started = performance.now();
  announceStart(run);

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
    reportProgress(run, cursor.visits, `${step.name}: ${visit.record.status}`);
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
  return finishRecord(run, started, {
    ...record,
    ...(plan.parser && (await runParser(plan.parser, record, run))),
  });
}

function outcomeOf(step: Step, { record, failure, goTo }: Visit, { plan }: RunContext): Outcome {
  const target = goTo === undefined ? undefined : plan.indexById.get(goTo);
  if (failure) return { kind: 'failed', tolerated: step.continueOnError, fallback: target };
  return record.executed ? { kind: 'succeeded', jump: target } : { kind: 'skipped' };
}
