import type { Variables, Workflow } from '@terminator-kit/job-model';
import type { FixRequest, Wait } from '../repair/machine.ts';
import type { Failure } from '../steps/step-types.ts';

export interface Outcome {
  status: 'success' | 'failure' | 'cancelled' | 'skipped' | 'fix' | 'waiting';
  outputs: Variables;
  requests: FixRequest[];
  failure?: Failure;
  wait?: Wait;
  /** It passed before the recovery, and was not run again. */
  kept?: boolean;
}

export function outcomeOf(status: Outcome['status'], failure?: Failure): Outcome {
  return { status, outputs: {}, requests: [], failure };
}

export function describeFailure({ part, step, message }: Failure): string {
  const text = step === undefined ? message : `Step "${step}" failed: ${message}`;
  return part === undefined ? text : `In ${part}: ${text}`;
}

/** What other jobs see. */
export function resultOf({ status, failure }: Outcome, { policy }: Workflow): Outcome['status'] {
  return status === 'failure' && failure?.jobTimedOut ? policy.timedOutJobResult : status;
}

/** The outcome of a job from those of its legs or called jobs, by label. A later output replaces an earlier. */
export function combine(parts: ReadonlyMap<string, Outcome>): Outcome {
  const all = [...parts].map(([part, outcome]) => ({
    ...outcome,
    failure: outcome.failure && { part, ...outcome.failure },
  }));
  const first = (status: Outcome['status']): Outcome | undefined => all.find((one) => one.status === status);
  // A repair replays every part, so it outranks a failure that a repair may clear.
  const verdict =
    all.find(({ status, failure }) => status === 'failure' && failure?.final) ??
    first('fix') ??
    all.find(({ status, failure }) => status === 'failure' && !failure?.jobTimedOut) ??
    first('failure') ??
    first('cancelled') ??
    first('success') ??
    outcomeOf('skipped');
  return {
    status: verdict.status,
    failure: verdict.failure,
    outputs: Object.assign({}, ...all.map(({ outputs }) => outputs)) as Variables,
    requests: all.flatMap(({ requests }) => requests),
    kept: all.every(({ kept, status }) => kept || status === 'skipped'),
  };
}
