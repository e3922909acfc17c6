import type { ValueMap } from '@terminator-kit/job-model';
import type { ActiveStep, StepBody } from '../steps/step-types.ts';

/** What a step says about the action that it uses. */
export interface ActionUse {
  uses: string;
  with?: ValueMap;
}

export type ActiveUse = ActiveStep<ActionUse>;
export type ActionBody = StepBody<ActionUse>;
