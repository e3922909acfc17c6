import { readTextFile } from '@terminator-kit/core/basics';
import { runWorkflow } from './run.ts';
import type {
  AnyStep,
  Eventually,
  Optional,
  Step,
  SuccessResult,
  Unchecked,
  Values,
  Workflow,
  WorkflowConfig,
  WorkflowErrorContext,
  WorkflowSuccessContext,
} from './types.ts';

type NoState = Record<never, never>;
/** Finds the type of the input before its defaults. A schema that does not say is taken too. */
type Takes<Given> = { input: { _input: Given } | object };

/** Adds steps one at a time. Each knows the state that the earlier ones have set. */
export class WorkflowBuilder<Input = Unchecked, State extends Values = NoState, Given = Input> {
  private readonly settings: WorkflowConfig;
  private readonly added: AnyStep[] = [];

  constructor(config: WorkflowConfig<Input>) {
    this.settings = { ...config };
  }

  step<Update extends Values = NoState>(
    step: Step<Input, Unchecked, State, Update>,
  ): WorkflowBuilder<Input, State & Update, Given> {
    this.added.push(step);
    return this as WorkflowBuilder<Input, Unchecked, Given>;
  }

  onSuccess(
    handler: (args: WorkflowSuccessContext<Input, State>) => Eventually<Optional<SuccessResult>>,
  ): this {
    this.settings.onSuccess = handler as WorkflowConfig['onSuccess'];
    return this;
  }

  /** What the handler returns is ignored. */
  onError(handler: (args: WorkflowErrorContext<Input, State>) => unknown): this {
    const { onError } = this.settings;
    this.settings.onError = async (args) =>
      (await onError?.(args)) ?? void (await handler(args as WorkflowErrorContext<Input, Unchecked>));
    return this;
  }

  build(): Workflow<Input, Given> {
    return assemble(this.settings, [...this.added]);
  }
}

/** With no steps, gives a builder. */
export function createWorkflow<Input = Unchecked, Given = Input>(
  config: WorkflowConfig<Input> & Takes<Given> & { steps?: readonly [] },
): WorkflowBuilder<Input, NoState, Given>;
/** The second half of the union lets `'build' in workflow ? workflow.build() : workflow` compile. */
export function createWorkflow<Input = Unchecked, Given = Input>(
  config: WorkflowConfig<Input> & Takes<Given>,
): Workflow<Input, Given> | (Workflow<Input, Given> & WorkflowBuilder<Input, NoState, Given>);
export function createWorkflow(config: WorkflowConfig): Workflow | WorkflowBuilder {
  if (typeof config?.input?.safeParse !== 'function')
    throw new TypeError('createWorkflow needs "input", a zod schema such as z.object({})');
  return config.steps?.length ? assemble(config, [...config.steps]) : new WorkflowBuilder(config);
}

function assemble(settings: WorkflowConfig, steps: AnyStep[]): Workflow {
  const stranger = steps.findIndex((step) => typeof step?.run !== 'function' || !step.config);
  if (stranger >= 0) throw new TypeError(`Step ${stranger + 1} of the workflow was not made by createStep`);
  const project = projectFacts();
  const { name = project.name ?? 'Unnamed Workflow', version = project.version } = settings;
  const { description = project.description, input, trigger } = settings;
  const workflow: Workflow = {
    config: { ...settings, name, version, description },
    steps,
    run: (given, desktop, logger, range) => runWorkflow(workflow, given, desktop, logger, range ?? undefined),
    getMetadata: () => ({
      name,
      description,
      version,
      input,
      trigger,
      steps: steps.map((step) => step.getMetadata()),
    }),
  };
  return workflow;
}

function projectFacts(): { name?: string; version?: string; description?: string } {
  try {
    return { ...(JSON.parse(readTextFile('package.json')) as object) };
  } catch {
    return {};
  }
}
