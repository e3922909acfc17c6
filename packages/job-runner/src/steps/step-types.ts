import type { Progress } from '@terminator-kit/core';
import type { Scope, Step, Variables } from '@terminator-kit/job-model';
import type { Context } from '../github/contexts.ts';
import type { Exports } from '../github/step-files.ts';
import type { FixRequest } from '../repair/machine.ts';
import type { Transition } from '../report/events.ts';
import type { JobFrame } from '../run/frames.ts';
import type { Session } from '../run/session.ts';
import type { TimeLimit } from '../jobs/time-limit.ts';
import type { StepOutput } from './step-output.ts';

export interface Failure {
  message: string;
  /** The matrix leg or called job that it happened in. */
  part?: string;
  step?: string;
  tail?: string;
  /** What a repair is told, in place of the end of the step's output. */
  evidence?: string;
  /** Another attempt would not help: an agent gave up. */
  final?: boolean;
  /** The step made a request for a repair, which `continue-on-error` does not cover. */
  isRequest?: boolean;
  jobTimedOut?: boolean;
}

/** One attempt at a job. */
export interface Attempt {
  session: Session;
  frame: JobFrame;
  limit: TimeLimit;
  requests: FixRequest[];
  /** Run after the job's own steps, last first. */
  afterwards: ((steps: StepList) => Promise<Failure | undefined>)[];
  /** The label of the step that started last. */
  latestStep?: string;
  /** A descriptor that takes every step's stdout. */
  stdout?: number;
}

export type StepOutcome = 'success' | 'failure' | 'cancelled' | 'skipped';

/** The steps of a job, or of one use of a composite action. */
export interface StepList {
  attempt: Attempt;
  signal: AbortSignal;
  /** Once `signal` has ended, what limits the steps that still run. */
  cleanUp?: AbortSignal;
  results: Record<string, { outputs: Variables; outcome: StepOutcome; conclusion: StepOutcome }>;
  failure?: Failure;
  /** The `env` of the group or the action's step that these steps are in. */
  outerEnv?: Variables;
  /** For a background step: its exports, which wait here until a step collects it. */
  held?: (() => void)[];
  action?: {
    /** The step that uses the action, and the list which that is in. */
    user: ActiveStep;
    inputs: Variables;
    github: Context;
    /** The folder of the action's repository. */
    root: string;
    depth: number;
  };
}

export interface StepPlace {
  index: number;
  total: number;
  /** The label of the parallel group that the step is in. */
  group?: string;
  /** For a background step: aborted by a `cancel` step. */
  cancel?: AbortSignal;
  /** Produced entries are due by the end of this step. */
  isLast?: boolean;
}

/** A step whose condition held. */
export interface ActiveStep {
  list: StepList;
  step: Step;
  place: StepPlace;
  label: string;
  /** Holds its script and the files that it reports through. */
  directory: string;
  /** The step's own `env`, over that of the composite actions around it. */
  env: Variables;
  scope: Scope;
  progress: Progress;
  output: StepOutput;
  exports: Exports;
  /** Its own requests for a repair. */
  requests: FixRequest[];
  report(transition: Pick<Transition, 'status' | 'reason' | 'ref' | 'durationMs'>): void;
}

/** What a kind of step does. It gives the reason when it failed. */
export type StepBody = (active: ActiveStep) => Promise<Failure | undefined>;
