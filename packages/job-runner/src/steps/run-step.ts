import { describeError } from '@terminator-kit/core';
import { conditionHolds, expand, expandMap, resolveFlag, type Step } from '@terminator-kit/job-model';
import { type Exports, stepFilePaths } from '../github/step-files.ts';
import { firstLine } from '../report/plain-lines.ts';
import type { StepOutcome } from '../run/saved-run.ts';
import { bodyOf } from './expect-artifacts.ts';
import { listScope } from './list-scope.ts';
import { stepVariables } from './step-environment.ts';
import {
  type ActiveStep,
  type Failure,
  kindOf,
  type StepBody,
  type StepList,
  type StepPlace,
} from './step-types.ts';
import { standsAlone, supervise } from './supervise.ts';

/**
 * Applies what every kind of step has in common: `if`, `env`, the timeout, `continue-on-error`, the files that
 * it reports through, and repair requests. Gives the failure that its list must take on. `body` stands in for its kind's.
 */
export async function runStep<Own extends object>(
  list: StepList,
  step: Step<Own>,
  place: StepPlace,
  body?: StepBody<Own>,
): Promise<Failure | undefined> {
  const { session, frame } = list.attempt;
  const kind = kindOf(list.attempt, step);
  if (standsAlone(list, place)) await list.attempt.limit.excluding(session.pauseIfRequested());
  const label = labelOf(list, step, place);
  const directory = session.newScratchPath('step');
  const exports: Exports = { outputs: {}, env: {}, state: {}, paths: [] };
  const report: ActiveStep['report'] = (transition) => {
    const { index, total, group: partOf = list.action?.user.label } = place;
    session.reporter.transition({
      type: 'step',
      job: frame.label,
      step: label,
      index,
      total,
      partOf,
      ...transition,
    });
  };
  const conclude = (outcome: StepOutcome, conclusion = outcome): void => {
    if (step.id !== undefined) list.results[step.id] = { outputs: exports.outputs, outcome, conclusion };
  };

  const startedAt = performance.now();
  const signal = list.signal.aborted ? (list.cleanUp ??= session.orCleanUp(list.signal)) : list.signal;
  let failure: Failure | undefined;
  let tolerated = false;
  try {
    const action =
      step.id ?? kind.contextName?.(step) ?? (place.index === 0 ? '__run' : `__run_${place.index + 1}`);
    const github = { ...stepFilePaths(directory), action };
    const variables = stepVariables(frame.label, label, directory);
    const env = { ...list.outerEnv, ...expandMap(step.env, listScope(list, variables, github), 'env') };
    const scope = listScope(list, { ...env, ...variables }, github);
    const condition = step.if === undefined ? kind.defaultCondition?.(step) : step.if;
    const isDue = !signal.aborted && conditionHolds(condition, scope);
    const omission = isDue ? kind.omission?.(step, session) : undefined;
    if (!isDue || omission) {
      conclude('skipped');
      report({ status: 'skipped', reason: omission });
      return undefined;
    }
    list.attempt.latestStep = label;
    session.cursor.moveToStep(session.launch.masker.maskText(label));
    report({ status: 'running' });
    tolerated = resolveFlag(step['continue-on-error'], scope, 'continue-on-error') === true;
    failure = await supervise(
      { list, step, place, label, directory, env, scope, exports, report, requests: [] },
      signal,
      (active) => (body ?? bodyOf(kind))({ ...active, step }),
    );
  } catch (error) {
    failure = { message: describeError(error) };
  }

  const durationMs = performance.now() - startedAt;
  if (signal.aborted && failure) {
    conclude('cancelled');
    report({ status: place.cancel?.aborted ? 'completed' : 'failed', reason: 'cancelled', durationMs });
    // A clean-up step that ran out of time has failed; otherwise the cancellation itself is the verdict.
    return signal === list.signal ? undefined : { message: 'cancelled', step: label };
  }
  if (failure?.isWaiting) {
    report({ status: 'waiting', reason: failure.message });
    return { step: label, ...failure };
  }
  tolerated &&= !failure?.isRequest;
  conclude(failure ? 'failure' : 'success', failure && !tolerated ? 'failure' : 'success');
  const reason = failure && `${failure.message}${tolerated ? ' (continue-on-error)' : ''}`;
  report({ status: failure ? 'failed' : 'completed', reason, durationMs });
  return failure && !tolerated ? { step: label, ...failure } : undefined;
}

function labelOf(list: StepList, step: Step, place: StepPlace): string {
  let { label } = step;
  try {
    if (label.includes('${{')) label = expand(label, listScope(list));
  } catch {
    // As on GitHub, a name that cannot be worked out is shown as written.
  }
  const outer = list.action?.user.label ?? (step.name === undefined ? place.group : undefined);
  return [outer, firstLine(label.trim())].filter(Boolean).join(' › ');
}
