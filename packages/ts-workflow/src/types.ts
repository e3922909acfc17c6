import type { Desktop } from '@terminator-kit/classic';

/** What a workflow leaves untyped is not checked, as with Terminator, so that its files compile unedited. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Unchecked = any;
export type Values = Record<string, Unchecked>;
/** A function that need not return anything. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type
export type Optional<T> = T | void;
export type Eventually<T> = Promise<T> | T;

export interface Logger {
  info(message: string): void;
  success(message: string): void;
  warn(message: string): void;
  error(message: string): void;
  debug(message: string): void;
}

export interface WorkflowContext<Input = Unchecked, State = Values> {
  /** Each step's `data`, by its id. It is the run's output, unless `onSuccess` gives another. */
  data: Values;
  state: State;
  /** The input. */
  variables: Input;
  /** Merges into `state`. Under `terminator mcp run`, it is saved before the next desktop call. */
  setState(update: Partial<State> | StateUpdater<State>): void;
}

// A method's parameters are compared both ways, so a step fits wherever the state has at least what it reads.
type StateUpdater<State> = { update(previous: State): Partial<State> }['update'];

interface Situation<Input, State> {
  input: Input;
  context: WorkflowContext<Input, State>;
}

export interface StepContext<Input = Unchecked, State = Values> extends Situation<Input, State> {
  desktop: Desktop;
  logger: Logger;
}

export interface ExpectationContext<
  Input = Unchecked,
  Output = Unchecked,
  State = Values,
> extends StepContext<Input, State> {
  /** The `data` that the step returned. */
  result: Output;
}

export interface ErrorContext<Input = Unchecked, Output = Unchecked, State = Values> extends StepContext<
  Input,
  State
> {
  error: Error;
  /** Counts from 0. */
  attempt: number;
  /** Runs the step again, and gives its `data`. */
  retry: () => Promise<Output>;
}

export interface ExpectationResult {
  success?: boolean;
  message?: string;
  data?: Unchecked;
}

export interface ErrorRecoveryResult {
  recoverable: boolean;
  reason?: string;
}

export interface StepResult<Data = Unchecked, Update = Values> extends Values {
  data?: Data;
  state?: Update;
}

export interface SuccessResult<Data = Values> extends Values {
  /** False fails the run. */
  success?: boolean;
  message?: string;
  summary?: string;
  data?: Data;
}

export interface RetryMarker {
  readonly __retry: true;
}

export interface NextStepMarker {
  readonly __nextStep: true;
  readonly stepId: string;
}

export interface WorkflowSuccessMarker {
  readonly __workflowSuccess: true;
  readonly result: SuccessResult;
}

export type Marker = RetryMarker | NextStepMarker | WorkflowSuccessMarker;

export interface StepMetadata {
  id: string;
  name: string;
  description?: string;
}

export interface StepConfig<
  Input = Unchecked,
  Output = Unchecked,
  StateIn extends Values = Values,
  StateOut extends Values = Values,
> extends StepMetadata {
  execute: (
    args: StepContext<Input, StateIn>,
  ) => Eventually<Optional<StepResult<Output, StateOut> | Output | Marker>>;
  /** False skips the step, and its `next`. */
  condition?: (args: Situation<Input, StateIn>) => boolean;
  /** Checks the step's work, once its state has been merged. */
  expect?: (args: ExpectationContext<Input, Output, StateIn>) => Eventually<ExpectationResult>;
  /** Milliseconds for `execute`. After them its input stops, and its desktop calls are refused. */
  timeout?: number;
  /** Further attempts. Ignored beside `onError`. */
  retries?: number;
  /** Before the first further attempt, and doubled for each later one. Default: 1000. */
  retryDelayMs?: number;
  /** Returning nothing, or `{recoverable: true}`, lets the run go on. */
  onError?: (
    args: ErrorContext<Input, Output, StateIn>,
  ) => Eventually<Optional<ErrorRecoveryResult | NoInfer<Output> | Marker>>;
  next?: string | ((args: Situation<Input, StateIn>) => string | undefined);
}

export interface Step<
  Input = Unchecked,
  Output = Unchecked,
  StateIn extends Values = Values,
  StateOut extends Values = Values,
> {
  config: StepConfig<Input, Output, StateIn, StateOut>;
  run(args: StepContext<Input, StateIn>): Promise<Optional<Output>>;
  getMetadata(): StepMetadata;
}

export type AnyStep = Step<Unchecked, Unchecked, Unchecked, Unchecked>;

export type ErrorCategory = 'business' | 'technical';

export interface ExecuteError {
  category: ErrorCategory;
  code: string;
  message: string;
  recoverable?: boolean;
  metadata?: Values;
}

/** The last three are how earlier releases of Terminator spelt them. */
export type ExecutionStatus =
  | 'executed_without_error'
  | 'execution_error'
  | 'executed_with_error'
  | 'executed_with_warnings'
  | 'user_input_required'
  | 'success'
  | 'error'
  | 'warning';

export interface ExecutionResponse<Data = Unchecked> extends Values {
  status: ExecutionStatus;
  message?: string;
  data?: Data;
  error?: ExecuteError;
  /** After a failure, the step that failed. */
  lastStepId?: string;
  lastStepIndex?: number;
  /** What `restoredState` takes. */
  state?: Unchecked;
}

export interface WorkflowExecutionContext<Input = Unchecked, State = Values> extends Situation<Input, State> {
  step: Step;
  logger: Logger;
}

export interface WorkflowSuccessContext<Input = Unchecked, State = Values> extends Situation<Input, State> {
  logger: Logger;
  duration: number;
  lastStepId?: string;
  lastStepIndex?: number;
}

export interface WorkflowErrorContext<Input = Unchecked, State = Values> extends StepContext<Input, State> {
  error: Error;
  step: Step;
}

export interface CronTrigger {
  type: 'cron';
  /** Five fields, or six with seconds first. */
  schedule: string;
  timezone?: string;
  enabled?: boolean;
}

export interface ManualTrigger {
  type: 'manual';
  enabled?: boolean;
}

export interface WebhookTrigger {
  type: 'webhook';
  path?: string;
  enabled?: boolean;
}

export type TriggerConfig = CronTrigger | ManualTrigger | WebhookTrigger;

/** A zod schema, of any version, whose values are `Input`. */
export interface InputSchema<Input> {
  readonly _output: Input;
  parse(data: unknown): NoInfer<Input>;
  safeParse(data: unknown): { success: true; data: NoInfer<Input> } | { success: false; error: Unchecked };
}

export interface WorkflowConfig<Input = Unchecked> {
  input: InputSchema<Input>;
  steps?: readonly AnyStep[];
  /** These three default to those in the working directory's `package.json`. */
  name?: string;
  version?: string;
  description?: string;
  tags?: string[];
  trigger?: TriggerConfig;
  /** Which inputs are secret, and which default to an environment variable, as in a YAML sequence. */
  variables?: Record<string, { secret?: boolean; from_env?: string }>;
  /** What it returns becomes the run's `data`. */
  onSuccess?: (args: WorkflowSuccessContext<Input>) => Eventually<Optional<SuccessResult>>;
  /** What it returns replaces the response. */
  onError?: (args: WorkflowErrorContext<Input>) => Eventually<Optional<ExecutionResponse>>;
}

export interface WorkflowState {
  context: WorkflowContext;
  stepResults: Record<string, { status: string; result?: Unchecked; error?: string }>;
  lastStepId?: string;
  lastStepIndex: number;
}

export interface Range {
  startFromStep?: string;
  endAtStep?: string;
  restoredState?: Partial<Omit<WorkflowState, 'context'>> & { context?: Partial<WorkflowContext> };
}

/** `Given` is the input before its schema has filled in the defaults. */
export interface Workflow<Input = Unchecked, Given = Input> {
  config: WorkflowConfig<Input> & { name: string };
  steps: Step[];
  run(input: Given, desktop?: Desktop, logger?: Logger, range?: Range): Promise<ExecutionResponse>;
  getMetadata(): {
    name: string;
    description?: string;
    version?: string;
    input: InputSchema<Input>;
    trigger?: TriggerConfig;
    steps: StepMetadata[];
  };
}
