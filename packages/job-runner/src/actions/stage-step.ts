import type { Scalar, Step } from '@terminator-kit/job-model';
import { runStep } from '../steps/run-step.ts';
import type { Failure, StepList, StepPlace } from '../steps/step-types.ts';
import type { ActionBody, ActionUse } from './action-use.ts';

/** What an action does before or after the job's own steps. */
export interface Stage {
  title: 'Pre' | 'Post';
  of: Step<ActionUse>;
  place: StepPlace;
  condition: Scalar;
  run: ActionBody;
}

export function runStage(
  list: StepList,
  { title, of, place, condition, run }: Stage,
): Promise<Failure | undefined> {
  const { id: _id, 'restart-from': _target, ...shared } = of;
  const name = `${title} ${of.label}`;
  const { index, total } = place;
  return runStep(list, { ...shared, name, label: name, if: condition }, { index, total }, run);
}

/** Its inputs are worked out afresh where the step stood, under the status that the job has by then. */
export function runStageAfterJob(list: StepList, stage: Stage): void {
  list.attempt.afterwards.push(({ signal, cleanUp, failure }) =>
    runStage({ ...list, signal, cleanUp, failure }, stage),
  );
}
