import { Progress } from '@terminator-kit/core';
import { callsAlways, holds } from '../language/condition.ts';
import { DEFAULT_CLEANUP_TIMEOUT_MS } from '../plan/fields.ts';
import type { Condition, GroupStep, Step } from '../plan/plan.ts';
import { SEQUENCE_TOOL } from '../plan/read-step.ts';
import { type Attempt, callTool, failedAttempt } from './call-tool.ts';
import type { Failure, RunRecord, StepRecord } from './records.ts';
import type { RunContext } from './run-context.ts';

const RETRY_PAUSE_MS = 500;
const NOT_RETRIED = 'The step was not retried, because its input may have reached the application.';

export interface Visit {
  record: StepRecord;
  failure?: Failure;
  /** The id of a jump's target or, after a failure, of the fallback. */
  goTo?: string;
}

export interface Place {
  index: number;
  /** How many steps its list has. */
  total: number;
  /** How many groups and sequences enclose it. */
  depth: number;
  /** An earlier failure has stopped the list. */
  halted: boolean;
}

/** The one wrapper that gives tools and groups alike their `if`, retries, delay, result and jumps. */
export async function runStep(step: Step, place: Place, run: RunContext): Promise<Visit> {
  const { index, total, depth } = place;
  const { id, name, condition } = step;
  const [identity, kind] =
    step.kind === 'tool'
      ? [{ tool_name: step.tool }, { tool: step.tool }]
      : [{ group_name: step.group }, { group: step.group, steps: step.steps.length }];
  const named = ![id, ...Object.values(identity)].includes(name) && { step_name: name };
  const announce = (fields: object): void =>
    run.call.emit({
      type: 'sequence_step',
      index,
      id,
      name,
      total,
      depth,
      step_type: step.kind,
      ...kind,
      ...fields,
    });
  const remember = (status: string, result?: unknown): void => {
    if (id === undefined) return;
    run.data.setEnv({ [`${id}_status`]: status, ...(result !== undefined && { [`${id}_result`]: result }) });
  };
  const skip = (reason: string): Visit => {
    announce({ phase: 'end', status: 'skipped', reason });
    return {
      record: { ...identity, ...named, index, step_id: id, status: 'skipped', executed: false, reason },
    };
  };

  const cleansUp = condition && callsAlways(condition.expression);
  if (run.call.progress.signal.aborted) {
    if (!cleansUp) return skip('The run was stopped');
    const { cleanup_timeout_ms: limit = DEFAULT_CLEANUP_TIMEOUT_MS } = run.plan.settings;
    const timeoutMs = Math.floor((run.tally.cleanUpUntil ??= performance.now() + limit) - performance.now());
    if (timeoutMs <= 0) return skip('The time for cleaning up (cleanup_timeout_ms) was over');
    return Progress.run({ timeoutMs, what: 'Cleaning up' }, async (progress) => {
      const visit = await runStep(step, place, { ...run, call: { ...run.call, progress } });
      // A timer may fire a moment before the clock agrees.
      if (progress.signal.aborted) run.tally.cleanUpUntil = 0;
      return visit;
    });
  }
  if (place.halted && !cleansUp) return skip('An earlier step failed');
  let undecided: Attempt | undefined;
  const isTrue = ({ expression }: Condition): boolean => {
    try {
      return holds(expression, run.data.context);
    } catch (error) {
      undecided ??= failedAttempt(step, error);
      return true;
    }
  };
  if (condition && !isTrue(condition)) {
    remember('skipped');
    run.save(id);
    return skip(`The condition is false: ${condition.text}`);
  }

  announce({ phase: 'begin', retries: step.retries, if: condition?.text, fallback_id: step.fallbackId });
  const started = performance.now();
  const done = undecided ?? (await attemptUntilDone(step, depth, run));
  if (!done.failure)
    remember(done.missed ? 'error' : 'success', done.record.result?.content ?? done.record.results);
  const jump = done.failure ? undefined : step.jumps.find((each) => isTrue(each.condition));
  const attempt = undecided
    ? { ...undecided, record: { ...done.record, status: undefined, ...undecided.record } }
    : done;
  const { failure } = attempt;
  const failedStatus = step.continueOnError && step.fallbackId === undefined ? 'skipped' : 'error';
  const record: StepRecord = {
    ...identity,
    ...named,
    index,
    step_id: id,
    executed: true,
    duration_ms: Math.round(performance.now() - started),
    ...attempt.record,
    status: attempt.record.status ?? (failure ? failedStatus : 'success'),
  };
  if (failure) {
    run.tally.hadErrors = true;
    remember('error', { ...attempt.reply, ...(attempt.reply && { 0: attempt.reply }), ...record });
  }
  run.save(id);

  const { status, duration_ms, error, error_type, logs } = record;
  announce({ phase: 'end', status, duration_ms, error, error_type, logs });
  if (step.kind === 'tool' && step.tool !== SEQUENCE_TOOL && !run.data.inCode) {
    const failed = failure !== undefined || done.missed === true;
    await run.options.afterStep?.({ name, place: `${depth} ${step.path.join('.')}`, failed }, run.call);
  }
  return { record, failure, goTo: attempt.goTo ?? (failure ? step.fallbackId : jump?.toId) };
}

async function attemptUntilDone(step: Step, depth: number, run: RunContext): Promise<Attempt> {
  const { progress } = run.call;
  // The loop over the steps notices a cancellation; this step's record is still wanted.
  const pause = (ms: number): Promise<void> => progress.sleep(ms).catch(() => undefined);
  for (let attempts = 1; ; attempts++) {
    const attempt = step.kind === 'tool' ? await callTool(step, run) : await runGroup(step, depth + 1, run);
    if (step.delayMs > 0) await pause(step.delayMs);
    const wanted = attempt.failure !== undefined && attempts <= step.retries;
    const again = wanted && !mayHaveActed(attempt.record);
    if (wanted && !again && attempt.failure)
      attempt.record.error = attempt.failure.error += `\n${NOT_RETRIED}`;
    if (again) await pause(RETRY_PAUSE_MS);
    if (again && !progress.signal.aborted) continue;
    if (attempts > 1) attempt.record.attempts = attempts;
    return attempt;
  }
}

/** A second click on "Pay" is worse than a failed step. */
function mayHaveActed({ error_data, results, result }: Partial<StepRecord>): boolean {
  const reply = result?.content[0] as Partial<RunRecord> | undefined;
  const inner = reply?.action === 'execute_sequence' ? reply.results : results;
  return error_data?.delivered === true || (inner ?? []).some(mayHaveActed);
}

async function runGroup(group: GroupStep, depth: number, run: RunContext): Promise<Attempt> {
  const { tally, plan } = run;
  const results: StepRecord[] = [];
  let failure: Failure | undefined;
  let goTo: string | undefined;
  for (let index = 0, step; (step = group.steps[index]); index++) {
    if (run.call.progress.signal.aborted || tally.exhausted)
      failure ??= { step: group.name, error: 'The run ended before the group did' };
    if (tally.exhausted) break;
    const halted = failure !== undefined;
    const visit = await runStep(step, { index, total: group.steps.length, depth, halted }, run);
    results.push(visit.record);
    if (halted) continue;
    const isFree = visit.goTo !== undefined && !run.call.progress.signal.aborted;
    const sibling = isFree ? group.steps.findLastIndex(({ id }) => id === visit.goTo) : -1;
    if (sibling >= 0) {
      visit.record.jumped_to = visit.goTo;
      tally.usedFallback ||= visit.failure !== undefined;
      tally.exhausted = ++tally.jumpsInGroups >= plan.route.maxVisits;
      index = sibling - 1;
      // Steps that never wait would keep timers and signals from being served.
      await new Promise(setImmediate);
      continue;
    }
    const tolerated = step.continueOnError && !group.skippable && visit.goTo === undefined;
    if (!tolerated) failure = visit.failure;
    goTo = isFree ? visit.goTo : undefined;
    if (goTo !== undefined && !failure) break;
  }
  const flawless = !failure && results.every(({ error, status }) => !error && status !== 'partial_success');
  const status = flawless ? 'success' : 'partial_success';
  return { record: { status, results, error: failure?.error }, failure, goTo };
}
