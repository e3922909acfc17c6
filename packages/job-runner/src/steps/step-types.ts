import type { Progress } from '@terminator-kit/core';
import type { RemoteReference, Scope, Step, StepSyntax, Variables } from '@terminator-kit/job-model';
import type { Context } from '../github/contexts.ts';
import type { Exports } from '../github/step-files.ts';
import type { FixRequest, Wait } from '../repair/machine.ts';
import type { Transition } from '../report/events.ts';
import type { JobFrame } from '../run/frames.ts';
import type { StepResults } from '../run/saved-run.ts';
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
  /** The step has not failed, but the job stops at it until a person answers. */
  isWaiting?: boolean;
}

/** One attempt at a job. */
export interface Attempt {
  session: Session;
  frame: JobFrame;
  /** Handed down, since the kinds that hold other steps cannot import the table that they are in. */
  kinds: StepKinds;
  limit: TimeLimit;
  requests: FixRequest[];
  /** Run after the job's own steps, last first. */
  afterwards: ((steps: StepList) => Promise<Failure | undefined>)[];
  /** Set by a step that asks a person. */
  wait?: Wait;
  /** The label of the step that started last. */
  latestStep?: string;
  /** A descriptor that takes every step's stdout. */
  stdout?: number;
}

export interface BackgroundTask {
  id: string | undefined;
  cancel: AbortController;
  ended: Promise<Failure | undefined>;
  /** Until it is collected: makes its result and what it exported visible to later steps. */
  publish?: () => void;
}

/** The steps of a job, or of one use of a composite action. */
export interface StepList {
  attempt: Attempt;
  signal: AbortSignal;
  /** Once `signal` has ended, what limits the steps that still run. */
  cleanUp?: AbortSignal;
  results: StepResults;
  failure?: Failure;
  background: BackgroundTask[];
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
export interface ActiveStep<Own extends object = object> {
  list: StepList;
  step: Step<Own>;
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

/** What a step does. It gives the reason when it failed. */
export type StepBody<Own extends object = object> = (active: ActiveStep<Own>) => Promise<Failure | undefined>;

/** What a kind can see in a dry run. */
export interface PlanView {
  frame: JobFrame;
  kinds: StepKinds;
  describeSteps(steps: readonly Step[]): Promise<string[]>;
  /** For a hosted job: the folder with a remote repository's files, which lasts as long as the dry run. */
  fetch?(reference: RemoteReference): Promise<string>;
  /** Has the plan's last lines name the job as one that will not run to its end. */
  obstruct(cause: string): void;
}

/** Everything about one kind of step. `Own` is what it reads from the file. */
export interface StepKind<Own extends object = object> extends StepSyntax<Own> {
  /** The lines under the step's label in a dry run. */
  describe(step: Step<Own>, plan: PlanView): string[] | Promise<string[]>;
  /** Shown beside that label. */
  note?: string;
  /** Runs before the job's first step, for each step that is not a member of another. */
  prepare?(list: StepList, step: Step<Own>, place: StepPlace): Promise<Failure | undefined>;
  /** For a step with no `if`, in place of `success()`. */
  defaultCondition?(step: Step<Own>): string | undefined;
  /** Why a step whose condition held is skipped all the same. */
  omission?(step: Step<Own>, session: Session): string | undefined;
  /** Whether the step hands work to an agent, which a retest never does. */
  isAgent?(step: Step<Own>): boolean;
  /** The step waits for a person, which a retest never does. */
  asksPerson?: boolean;
  /** The steps that it holds. */
  members?(step: Step<Own>): Step[];
  /** `github.action`, for a step with no id. */
  contextName?(step: Step<Own>): string;
  /** Its process would take the workflow's `INPUT_*` for its own, so it gets none of them. */
  hasOwnInputs?: boolean;
  /** `run` decides what the step's `artifacts` mean. Otherwise one that is unwritten after it fails the step. */
  judgesArtifacts?: boolean;
  run(active: ActiveStep<Own>): Promise<Failure | undefined>;
}

export type StepKinds = Readonly<Record<string, StepKind>>;

export function kindOf({ kinds }: { kinds: StepKinds }, step: Step): StepKind {
  return kinds[step.kind] as StepKind;
}
