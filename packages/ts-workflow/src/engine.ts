import type { Desktop } from '@terminator-kit/classic';
import { isPastCallLimit } from '@terminator-kit/classic/client';
import { didYouMean } from '@terminator-kit/core/basics';
import { asError, type StepError } from './errors.ts';
import { emit } from './events.ts';
import { visitStep } from './step.ts';
import type { Supervision, VisitReport } from './supervision.ts';
import { surroundings } from './surroundings.ts';
import type { AnyStep, Logger, Range, SuccessResult, WorkflowContext, WorkflowState } from './types.ts';

const MAX_VISITS = 1000;

export interface Course extends Range, Supervision {
  steps: readonly AnyStep[];
  input: unknown;
  desktop: Desktop;
  logger: Logger;
}

export interface Ending {
  error?: StepError;
  /** What a step passed to `success()`. */
  early?: SuccessResult;
}

export function startingState(input: unknown, restored: Range['restoredState']): WorkflowState {
  const context: WorkflowContext = {
    data: restored?.context?.data ?? {},
    state: restored?.context?.state ?? {},
    variables: input,
    setState(update) {
      // A step that has timed out may still be running, beside its own retry or a later step.
      if (isPastCallLimit()) return;
      Object.assign(context.state, typeof update === 'function' ? update(context.state) : update);
      surroundings.onStateSet?.();
    },
  };
  const { stepResults, lastStepId, lastStepIndex } = restored ?? {};
  return { context, stepResults: stepResults ?? {}, lastStepId, lastStepIndex: lastStepIndex ?? -1 };
}

/** Walks the steps, keeping `state` up to date. Only an unknown end of the range throws. */
export async function runSteps(course: Course, state: WorkflowState): Promise<Ending> {
  const { steps, startFromStep, endAtStep, maxVisits = MAX_VISITS } = course;
  const first = startFromStep ? indexOf(steps, startFromStep, 'Start step') : 0;
  const last = endAtStep ? indexOf(steps, endAtStep, 'End step') : steps.length - 1;
  if (endAtStep && last < first) throw new Error(`End step '${endAtStep}' comes before '${startFromStep}'`);
  course.onState?.(state);
  for (let index = first, visits = 0; index <= last; visits++) {
    if (visits >= maxVisits)
      return {
        error: new Error(
          `Workflow exceeded maximum iterations (${maxVisits}). A jump may be looping. To go through more items, loop inside a step.`,
        ),
      };
    const { target, ...report } = await visit(course, index, state);
    const isInRange = target !== undefined && target <= last && (target >= first || course.jumpsBack);
    const targetId = target === undefined ? undefined : steps[target]?.config.id;
    if (target !== undefined && !isInRange) {
      const warning = `The jump to "${targetId}" leads out of the range of steps, and is ignored`;
      if (course.onWarning) course.onWarning(warning);
      else course.logger.warn(warning);
    }
    course.onVisit?.({ ...report, jumpedTo: isInRange ? targetId : undefined });
    if (report.error) return { error: report.error };
    if (report.marker && '__workflowSuccess' in report.marker) return { early: report.marker.result };
    index = isInRange ? target : index + 1;
  }
  return {};
}

async function visit(
  course: Course,
  index: number,
  state: WorkflowState,
): Promise<VisitReport & { target?: number }> {
  const { steps, input, desktop, logger } = course;
  const { context } = state;
  const step = steps[index] as AnyStep;
  const { id, name, next } = step.config;
  const tally = { attempts: 0 };
  const started = performance.now();
  const measured = (): Pick<VisitReport, 'index' | 'durationMs' | 'attempts'> => ({
    index,
    durationMs: Math.round(performance.now() - started),
    ...tally,
  });
  Object.assign(state, { lastStepId: id, lastStepIndex: index });
  // Those who supervise a run hear of its steps from `onBegin` and `onVisit`.
  const events = course.onBegin ? undefined : emit;
  course.onBegin?.(index);
  events?.stepStarted(id, name, index + 1, steps.length);
  try {
    const outcome = await visitStep(step, { desktop, input, context, logger }, tally);
    const { marker, skipped, data } = outcome;
    let targetId = marker && '__nextStep' in marker ? String(marker.stepId) : undefined;
    if (!marker && !skipped)
      targetId = (typeof next === 'function' ? await next({ input, context }) : next) || undefined;
    const target = targetId === undefined ? undefined : indexOf(steps, targetId, 'Next step');
    state.stepResults[id] = skipped
      ? { status: 'skipped' }
      : { status: 'executed_without_error', result: data };
    events?.stepCompleted(id, name, measured().durationMs, index + 1, steps.length);
    return { ...outcome, ...measured(), target };
  } catch (thrown) {
    const error = asError(thrown);
    state.stepResults[id] = { status: 'executed_with_error', error: error.message };
    events?.stepFailed(id, name, error.message, measured().durationMs);
    return { ...measured(), error };
  }
}

function indexOf(steps: readonly AnyStep[], id: string, role: string): number {
  const index = steps.findIndex(({ config }) => config.id === id);
  if (index >= 0) return index;
  const ids = steps.map(({ config }) => config.id);
  throw new Error(`${role} '${id}' not found.${didYouMean(id, ids)}`);
}
