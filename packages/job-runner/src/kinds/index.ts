import type { StepKinds } from '../steps/step-types.ts';
import { action } from './action.ts';
import { agent } from './agent/agent.ts';
import { approve } from './approve.ts';
import { cancel } from './cancel.ts';
import { command } from './command/command.ts';
import { parallel } from './parallel.ts';
import { wait } from './wait.ts';

/** The schema, the checks, the dry run and the run all learn of a kind of step from this table alone. */
export const STEP_KINDS: StepKinds = {
  command,
  agent,
  approve,
  action,
  parallel,
  wait,
  cancel,
};
