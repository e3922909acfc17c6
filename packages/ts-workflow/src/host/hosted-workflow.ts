import type { Position } from '@terminator-kit/core';
import type { Description, Fault, InputProblem, Notice, RunEnd, RunOrder } from '@terminator-kit/ts-project';
import { type Loader, MissingModule } from '@terminator-kit/ts-project/loader';
import { asError, type StepError } from '../errors.ts';
import { inputProblems } from '../run.ts';
import { originOf } from '../step.ts';
import type { VisitReport } from '../supervision.ts';
import { surroundings } from '../surroundings.ts';
import type { AnyStep, Range, Unchecked, Values, Workflow, WorkflowState } from '../types.ts';
import { plainData, restoredData } from '../values.ts';
import { ContextWatch } from './context-changes.ts';
import { describeInput } from './variables.ts';

const MAX_POSITIONS = 8;

/** An error with no frame in the user's files, such as a failed expectation, is put down to where `step` was written. */
export function faultOf(thrown: unknown, loader: Loader | undefined, step?: AnyStep): Fault {
  const error: StepError & { position?: Position } = asError(thrown);
  const { name, message, metadata, position } = error;
  const isTimeout = name === 'StepTimeout';
  const stacks = [isTimeout ? '' : String(error.stack), (step && originOf(step)) ?? ''];
  const found = stacks
    .map((stack) => loader?.positionsIn(stack) ?? [])
    .find((positions) => positions.length > 0);
  const isBug = [TypeError, ReferenceError, SyntaxError, RangeError].some((Kind) => error instanceof Kind);
  const reason =
    typeof metadata?.reason === 'string' && !message.includes(metadata.reason) ? `\n${metadata.reason}` : '';
  return {
    message: (isBug ? `${name}: ${message}` : message) + reason,
    code: typeof error.code === 'string' ? error.code : isTimeout ? 'Timeout' : undefined,
    positions: position?.file ? [position] : (found ?? []).slice(0, MAX_POSITIONS),
    missing: error instanceof MissingModule ? error.wanted : undefined,
  };
}

function workflowIn(exported: Unchecked): Workflow {
  const isOne = (value: Unchecked): boolean =>
    typeof (value?.run ?? value?.build) === 'function' && !value.config?.execute;
  const named = [...new Set(Object.values(exported ?? {}).filter(isOne))];
  const found = [exported?.default, exported, named.length === 1 && named[0]].find(isOne);
  if (!found)
    throw new Error('It exports no workflow. End it with: export default createWorkflow({ input, steps })');
  const workflow: Workflow = found.run ? found : found.build();
  if (workflow.steps?.length === 0) throw new Error('The workflow has no steps');
  return workflow;
}

/** A loaded workflow, as the process that started this one sees it. */
export class HostedWorkflow {
  readonly #workflow: Workflow;
  readonly #steps: AnyStep[];
  readonly #loader: Loader;
  readonly #tell: (notice: Notice) => void;
  #state: WorkflowState | undefined;
  readonly #watch = new ContextWatch();
  #savedIndex = -1;
  #isDirty = false;

  constructor(exported: unknown, loader: Loader, tell: (notice: Notice) => void) {
    this.#workflow = workflowIn(exported);
    this.#steps = this.#workflow.steps ?? [];
    this.#loader = loader;
    this.#tell = tell;
  }

  get currentStep(): AnyStep | undefined {
    return this.#steps[this.#state?.lastStepIndex ?? -1];
  }

  describe(): Description {
    const config: Partial<Workflow['config']> = this.#workflow.config ?? {};
    const { name, description, version, trigger } = config;
    return {
      ...{ name, description, version, trigger },
      steps: this.#steps.map((step) => step.getMetadata()),
      ...describeInput(config),
      startsPrograms:
        this.#loader.mentions(/\b(?:child_process|run_command)\b/) && this.#loader.mentions(/\bdesktop\b/),
      files: this.#loader.files,
    };
  }

  check(input: Values): InputProblem[] {
    const schema = this.#workflow.config?.input;
    return schema ? inputProblems(schema, input) : [];
  }

  async run({ inputs, saved, startFromStep, endAtStep, ...limits }: RunOrder): Promise<RunEnd> {
    const context = restoredData(saved, 'context') as NonNullable<Range['restoredState']>['context'];
    const range = { startFromStep, endAtStep, restoredState: context && { context } };
    let fault: Fault | undefined;
    surroundings.onStateSet = () => {
      if (!this.#isDirty) setImmediate(() => this.saveChanges());
      this.#isDirty = true;
    };
    surroundings.supervised = {
      steps: this.#steps,
      options: {
        ...range,
        maxVisits: limits.maxVisits,
        jumpsBack: limits.jumpsBack,
        onState: (state) => void ((this.#state = state), this.#save()),
        onBegin: (index) => this.#tell({ kind: 'begin', index }),
        onVisit: (report) => this.#reportVisit(report),
        onWarning: (message) => this.#tell({ kind: 'warning', message }),
        onFailure: (error) => (fault = faultOf(error, this.#loader, this.currentStep)),
      },
    };
    const answer = await this.#workflow.run(inputs, undefined, undefined, range);
    // The workflow's own handlers may have changed it.
    this.#save();
    const { status, message, data, error } = answer ?? {};
    return { response: plainData({ status, message, data, error }) as RunEnd['response'], fault };
  }

  /** Called before each desktop call, so that what a step has noted is on disk before its next input is sent. */
  saveChanges(): void {
    if (this.#isDirty) this.#save();
  }

  #save(): void {
    this.#isDirty = false;
    if (!this.#state) return;
    const { context, lastStepId, lastStepIndex } = this.#state;
    const changes = this.#watch.changesIn(context);
    if (changes.context || changes.patch || lastStepIndex !== this.#savedIndex)
      this.#tell({ kind: 'state', lastStepId, lastStepIndex, ...changes });
    this.#savedIndex = lastStepIndex;
  }

  #reportVisit({ error, swallowed, data, marker: _marker, ...report }: VisitReport): void {
    this.#save();
    const failed = error ?? swallowed;
    const fault = failed && faultOf(failed, this.#loader, this.currentStep);
    this.#tell({ kind: 'visit', ...report, data: plainData(data), fault, tolerated: !error });
  }
}
