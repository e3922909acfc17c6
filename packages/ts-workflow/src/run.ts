import type { Desktop as DesktopApi } from '@terminator-kit/classic';
import { Desktop } from '@terminator-kit/classic/client';
import type { InputProblem } from '@terminator-kit/ts-project';
import { type Course, type Ending, runSteps, startingState } from './engine.ts';
import { asError, describeFailure, type StepError, WorkflowError } from './errors.ts';
import { ConsoleLogger } from './logger.ts';
import type { RunOptions } from './supervision.ts';
import { surroundings } from './surroundings.ts';
import type {
  AnyStep,
  ExecutionResponse,
  InputSchema,
  Logger,
  Range,
  SuccessResult,
  Workflow,
  WorkflowState,
} from './types.ts';

/** What is wrong with an input, with the name of the field that each problem is in. */
export function inputProblems(schema: InputSchema<unknown>, input: unknown): InputProblem[] {
  const parsed = schema.safeParse(input);
  return parsed.success ? [] : problemsIn(parsed.error);
}

function problemsIn({ issues }: { issues: { path: unknown[]; message: string }[] }): InputProblem[] {
  return issues.map(({ path, message }) =>
    path.length > 0 ? { name: String(path[0]), message: `${path.join('.')}: ${message}` } : { message },
  );
}

function parseInput({ config }: Workflow, input: unknown): unknown {
  const parsed = config.input.safeParse(input);
  if (parsed.success) return parsed.data;
  throw new Error(
    `Input validation failed: ${problemsIn(parsed.error)
      .map(({ message }) => message)
      .join('; ')}`,
    { cause: parsed.error },
  );
}

function courseOf(
  workflow: Workflow,
  given: unknown,
  options: RunOptions,
  desktop?: DesktopApi,
  logger?: Logger,
): Course {
  if (surroundings.isLoading)
    throw new Error(
      'The file runs its workflow as it is imported, so the workflow would run twice. ' +
        'Put that call under "if (require.main === module)".',
    );
  const input = parseInput(workflow, given);
  return {
    ...options,
    steps: workflow.steps,
    input,
    desktop: desktop ?? new Desktop(),
    logger: logger ?? new ConsoleLogger(),
  };
}

/** A result that says `success: false` is a failure, however it came about. */
function verdictOn(result: unknown): StepError | undefined {
  const { success, message, error } = Object(result) as SuccessResult;
  if (success !== false) return undefined;
  const said = message ?? (typeof error === 'string' ? error : 'The workflow reported a failure');
  return WorkflowError({ category: 'business', code: 'WORKFLOW_UNSUCCESSFUL', message: String(said) });
}

export async function runWorkflow(
  workflow: Workflow,
  given: unknown,
  desktop?: DesktopApi,
  logger?: Logger,
  range: Range = {},
): Promise<ExecutionResponse> {
  const supervised = surroundings.supervised?.steps === workflow.steps ? surroundings.supervised : undefined;
  if (supervised) surroundings.supervised = undefined;
  const options: RunOptions = supervised?.options ?? range;
  const course = courseOf(workflow, given, options, desktop, logger);
  const isRanged = Boolean(options.startFromStep || options.endAtStep || options.restoredState);
  // A resume finishes the run, whose verdict may come from onSuccess. Terminator's own `run` skips both handlers.
  const isResume = supervised !== undefined && !options.endAtStep;
  const { onSuccess, onError } = isRanged && !isResume ? {} : workflow.config;
  const state = startingState(course.input, options.restoredState);
  const { context } = state;
  const shared = { input: course.input, context, logger: course.logger };
  const started = Date.now();
  const ending: Ending = await runSteps(course, state);
  const place = { lastStepId: state.lastStepId, lastStepIndex: state.lastStepIndex };
  const position = { ...place, state: isRanged ? state : { context, ...place } };

  let result = ending.early;
  try {
    if (!ending.error && !result)
      result = (await onSuccess?.({ ...shared, ...place, duration: Date.now() - started })) ?? undefined;
  } catch (thrown) {
    ending.error = asError(thrown);
  }
  const data = result ?? context.data;
  const error = ending.error ?? verdictOn(data);
  if (!error) {
    const message = result?.message ?? `Workflow completed successfully in ${Date.now() - started}ms`;
    return { status: 'executed_without_error', message, data, ...position };
  }

  options.onFailure?.(error);
  try {
    const step = workflow.steps[state.lastStepIndex] as AnyStep;
    const answer = ending.error && (await onError?.({ ...shared, desktop: course.desktop, error, step }));
    if (typeof answer === 'object' && answer !== null) return { ...position, ...answer };
  } catch (thrown) {
    course.logger.error(`The workflow's onError failed: ${asError(thrown).message}`);
  }
  const status = isRanged ? 'executed_with_error' : 'execution_error';
  return { status, message: error.message, data, error: describeFailure(error), ...position };
}

export interface WorkflowRunnerOptions extends Range {
  workflow: Workflow;
  inputs: unknown;
}

/** Runs a range of a workflow's steps, without the workflow's own handlers. */
export class WorkflowRunner {
  readonly #options: WorkflowRunnerOptions;
  readonly #state: WorkflowState;

  constructor(options: WorkflowRunnerOptions) {
    this.#options = options;
    this.#state = startingState(options.inputs, options.restoredState);
  }

  async run(): Promise<{ status: string; lastStepId?: string; lastStepIndex: number; error?: string }> {
    const { workflow, inputs, ...range } = this.#options;
    const state = this.#state;
    const course = courseOf(workflow, inputs, range);
    state.context.variables = course.input;
    const ending = await runSteps(course, state);
    if (ending.early) state.context.data = ending.early;
    const error = ending.error ?? verdictOn(state.context.data);
    const place = { lastStepId: state.lastStepId, lastStepIndex: state.lastStepIndex };
    return error
      ? { status: 'executed_with_error', ...place, error: error.message }
      : { status: 'executed_without_error', ...place };
  }

  getState(): WorkflowState {
    return this.#state;
  }
}

export function createWorkflowRunner(options: WorkflowRunnerOptions): WorkflowRunner {
  return new WorkflowRunner(options);
}
