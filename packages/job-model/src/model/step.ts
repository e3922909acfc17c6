import type { RunConfig, Scalar, ValueMap } from './values.ts';

/** The keys that mean the same on every kind of step. */
export interface CommonKeys {
  id?: string;
  name?: Scalar;
  description?: string;
  if?: Scalar;
  env?: ValueMap;
  background?: boolean;
  shell?: string;
  'working-directory'?: string;
  'timeout-minutes'?: number | string;
  'continue-on-error'?: boolean | string;
  'restart-from'?: string;
  artifacts?: string[];
  runConfig?: RunConfig;
}

/** A step as the file has it, once the schema has passed it. The other keys are declared by the kinds. */
export interface WrittenStep extends CommonKeys {
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- Hosts read these from parseWorkflowFile.
  [key: string]: any;
}

/** A loaded step. `Own` is what its kind read from it, which no other code can see. */
export type Step<Own extends object = object> = Own &
  CommonKeys & {
    /** Its kind's name in the table. */
    kind: string;
    label: string;
  };
