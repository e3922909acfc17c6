import type { Scope, Status, Variables } from '@terminator-kit/job-model';
import { jobContext, scopeOf, statusWord } from '../run/frames.ts';
import type { StepList } from './step-types.ts';

/** What the steps of a list can see. */
export function listScope(list: StepList, env: Variables = {}, github: object = {}): Scope {
  const { attempt, action, results } = list;
  const status = statusOf(list);
  return scopeOf(
    attempt.frame,
    status,
    { ...list.outerEnv, ...env },
    {
      steps: results,
      job: jobContext(attempt.frame, statusOf(outermost(list))),
      github: {
        ...attempt.frame.github,
        ...(action && { ...action.github, action_status: statusWord(status) }),
        ...github,
      },
      ...(action && { inputs: action.inputs }),
    },
  );
}

function statusOf({ failure, signal }: StepList): Status {
  return { success: !failure && !signal.aborted, failure: !!failure, cancelled: signal.aborted };
}

function outermost(list: StepList): StepList {
  return list.action ? outermost(list.action.user.list) : list;
}
