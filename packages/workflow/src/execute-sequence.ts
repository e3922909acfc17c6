import {
  AutomationError,
  formatDiagnostic,
  maskError,
  objectSchema,
  readTextFile,
  type Tool,
  type ToolArguments,
  type ToolCall,
  type ToolRegistry,
  type ToolResult,
  withTraits,
} from '@terminator-kit/core';
import { findScriptFile } from '@terminator-kit/scripting';
import { dirname, resolve } from 'node:path';
import { statusReaders } from './plan/exit-statuses.ts';
import { fileFields, sequenceFields } from './plan/fields.ts';
import type { Plan, Step } from './plan/plan.ts';
import { allSteps } from './plan/read-plan.ts';
import { SEQUENCE_TOOL } from './plan/read-step.ts';
import { prepareSequence } from './prepare.ts';
import type { RunContext, SequenceOptions } from './run/run-context.ts';
import { RunData } from './run/run-data.ts';
import { runPlan } from './run/run-plan.ts';
import { secretsOf } from './run/secrets.ts';
import { StateWriter } from './state/state-writer.ts';
import { runWorkflow } from './typescript/run-workflow.ts';

const MAX_SEQUENCE_NESTING = 16;
const MAX_WARNINGS = 100;

export function executeSequenceTool(registry: ToolRegistry, options: SequenceOptions = {}): Tool {
  return {
    name: SEQUENCE_TOOL,
    description:
      'Run several tool calls in one request, with variables, conditions, retries and jumps. ' +
      'Every step is checked before the first one runs.',
    effect: options.readOnly ? 'read' : 'execute',
    keepsPlaceholders: true,
    input: objectSchema({
      ...sequenceFields,
      ...fileFields,
      selectors: withTraits({ kind: 'selector' }, sequenceFields.selectors),
      timeout_ms: withTraits({ logged: true }, sequenceFields.timeout_ms),
      url: withTraits({ kind: 'path' }, sequenceFields.url),
      scripts_base_path: withTraits({ kind: 'path' }, sequenceFields.scripts_base_path),
    }),
    listedArguments: [
      ...['steps', 'url', 'troubleshooting', 'variables', 'inputs', 'selectors', 'stop_on_error'],
      ...['output_parser', 'start_from_step', 'end_at_step', 'timeout_ms'],
    ],
    rewrite({ items, tools_json, ...args }) {
      const steps = args.steps ?? items ?? tools_json;
      return steps === undefined ? args : { ...args, steps };
    },
    checksOwnKeys: ({ url }) => url === undefined,
    run: (args, call) => executeSequence(args, call, registry, options),
  };
}

async function executeSequence(
  args: ToolArguments,
  call: ToolCall,
  registry: ToolRegistry,
  options: SequenceOptions,
): Promise<ToolResult> {
  const outer = call.sequence instanceof RunData ? call.sequence : undefined;
  const nesting = outer ? outer.nesting + 1 : 0;
  if (nesting > MAX_SEQUENCE_NESTING)
    throw new AutomationError('InvalidArgument', `Sequences may nest ${MAX_SEQUENCE_NESTING} deep`);
  // Steps written inside another sequence see its values. A file stands alone.
  const enclosing = args.url === undefined ? outer : undefined;
  const prepared = await prepareSequence(args, {
    registry,
    readOnly: options.readOnly ?? false,
    enclosing: outer,
    selectors: enclosing?.selectors,
    typedInputs: outer?.handedOn,
    progress: call.progress,
    directory: call.directory,
    secrets: secretsOf(call),
  });
  const { source, plan, values, secrets } = prepared;
  const { scripts_base_path, timeout_ms } = plan.settings;
  const directory =
    source.workflow?.project.folder ?? (source.file === undefined ? call.directory : dirname(source.file));
  const scriptsBasePath = scripts_base_path
    ? resolve(directory ?? '.', scripts_base_path)
    : enclosing?.scriptsBasePath;
  const inherited = enclosing && {
    defaults: { ...enclosing.variables, ...values.defaults },
    typed: { ...enclosing.typed, ...values.typed },
    env: { ...enclosing.env, ...values.env, ...values.inputs },
  };
  const data = new RunData(
    { ...values, ...inherited },
    {
      scriptsBasePath,
      nesting,
      fromFile: prepared.fromFile,
      inCode: outer?.inCode || source.workflow !== undefined,
    },
  );
  // Only the outermost sequence masks: the steps of an enclosing one need the real values.
  const mask = <T>(value: T): T => (outer ? value : secrets.mask(value));
  const emit: ToolCall['emit'] = (event) => call.emit(mask(event));
  const warnings = new Set<string>();
  const warn = (message: string): void => {
    if (warnings.has(message) || warnings.size >= MAX_WARNINGS) return;
    warnings.add(message);
    emit({ type: 'warning', message });
  };
  if (!enclosing)
    for (const warning of prepared.warnings) warn(formatDiagnostic({ ...warning, level: 'error' }));

  const tools = allSteps(plan.steps).flatMap((step) => (step.kind === 'tool' ? registry.get(step.tool) : []));
  options.onPlan?.(tools, call);

  const finished = call.progress.within(
    { timeoutMs: timeout_ms || undefined, what: 'The sequence' },
    async (progress) => {
      let stepIndex = 0;
      const saves = !options.readOnly && options.saveState !== false;
      const state = new StateWriter(saves ? prepared.owner : {}, prepared, warn);
      state.begin(data.env);
      const run: RunContext = {
        plan,
        registry,
        options,
        data,
        call: { ...call, progress, emit, directory, sequence: data },
        trees: new Map(),
        images: [],
        tally: { executed: 0, hadErrors: false, usedFallback: false, jumpsInGroups: 0, exhausted: false },
        statusIsRead: statusReaders(plan, (path) => readTextFile(findScriptFile(path, run.call))),
        warn,
        save(stepId, unnoted) {
          const changes = data.takeChanges();
          if (changes)
            state.save(
              { last_step_id: stepId ?? null, last_step_index: stepIndex, env: data.env },
              { ...changes, ...unnoted },
            );
        },
      };
      const onStep = (index: number): void => void (stepIndex = index);
      const { results, env, ...summary } = await (source.workflow
        ? runWorkflow(run, source.workflow, values, onStep)
        : runPlan(run, onStep));
      state.finish();
      const warned = warnings.size > 0 && { warnings: [...warnings] };
      const record = {
        ...summary,
        ...warned,
        results,
        env: outer ? ownValues(env, (name) => !enclosing || data.hasOwn(name), plan) : env,
      };
      return { data: mask(record), images: run.images, parserTree: run.trees.get(undefined) };
    },
  );
  return finished.catch((error: unknown) => {
    throw outer ? error : maskError(error, secrets);
  });
}

/**
 * A nested record becomes a value of the outer run. If it repeated what it inherited, or the records that its
 * own `results` hold, each such step would double the whole.
 */
function ownValues(env: RunData['env'], isOwn: (name: string) => boolean, { steps }: Plan): RunData['env'] {
  const holdsRecords = (step: Step): boolean => step.kind === 'group' || step.tool === SEQUENCE_TOOL;
  const repeated = new Set(
    allSteps(steps).flatMap((step) => (holdsRecords(step) ? `${step.id}_result` : [])),
  );
  return Object.fromEntries(Object.entries(env).filter(([name]) => isOwn(name) && !repeated.has(name)));
}
