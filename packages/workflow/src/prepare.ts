import {
  AutomationError,
  type Concealer,
  type Diagnostic,
  formatDiagnostic,
  isRecord,
  nearestWord,
  type Progress,
  Secrets,
  type ToolArguments,
} from '@terminator-kit/core';
import { dirname } from 'node:path';
import { Checker } from './plan/checker.ts';
import { checkNames } from './plan/condition-names.ts';
import { refusedInNestedFiles } from './plan/nested-files.ts';
import type { Plan } from './plan/plan.ts';
import { type PlanOptions, readPlan } from './plan/read-plan.ts';
import { loadSource, type SequenceSource, standsForFile, withInputSpellings } from './plan/source.ts';
import { defaultedVariables, unusedInputs } from './plan/unused-inputs.ts';
import { checkValues, defaultValues, secretValues } from './plan/variables.ts';
import type { StartingValues } from './run/run-data.ts';
import { readSchedule, type Schedule } from './schedule.ts';
import { envToResume } from './state/choose-state.ts';
import { revealEnv, stateConcealer } from './state/resumed-env.ts';
import { runKey, type StateOwner } from './state/state-files.ts';
import type { LoadOptions } from './typescript/workflow-source.ts';

export interface PrepareOptions extends PlanOptions, Pick<LoadOptions, 'scheduled' | 'notify'> {
  progress: Progress;
  /** What a relative `url` starts from. */
  directory?: string;
  secrets?: Secrets;
  /** The running sequence that this one is a step of. */
  enclosing?: { fromFile: boolean };
  /** The call's inputs as an enclosing sequence spelt them. */
  typedInputs?: unknown;
  /** The inputs come later, row by row, so their absence is no problem yet. */
  inputsPending?: boolean;
}

export interface PreparedSequence {
  source: SequenceSource;
  fromFile: boolean;
  plan: Plan;
  values: StartingValues;
  owner: StateOwner;
  schedule?: Schedule;
  secrets: Secrets;
  /** Keeps the secrets out of the saved state. */
  concealer: Concealer;
  /** What tells this run's saved state from those of runs with other inputs. */
  stateKey: string;
  warnings: Diagnostic[];
  /** Where the inputs were pending: the names in conditions that these do not supply either. */
  checkNames(columns: string[]): Diagnostic[];
}

/** Loads and checks a sequence, touching no desktop. One error lists every problem. */
export async function prepareSequence(
  args: ToolArguments,
  options: PrepareOptions,
): Promise<PreparedSequence> {
  const loading = { ...options, checksTypes: args.skip_type_check !== true };
  const source = await loadSource(args, options.progress, options.directory, loading);
  try {
    return await prepareSource(withInputSpellings(source, options.typedInputs), args, options);
  } catch (error) {
    await source.workflow?.discard();
    throw error;
  }
}

async function prepareSource(
  source: SequenceSource,
  args: ToolArguments,
  options: PrepareOptions,
): Promise<PreparedSequence> {
  const { secrets = new Secrets() } = options;
  const { workflow } = source;
  const fromFile = options.enclosing?.fromFile === true || standsForFile(args);
  // Where nothing can be changed, a made-up key is as harmless as it is to any other read.
  const checker = new Checker(source, fromFile || options.readOnly);
  for (const warning of workflow?.warnings ?? []) checker.warn([], warning);
  const nestedUrls: string[] = [];
  const plan = await readPlan(source.fields, checker, {
    ...options,
    codeSteps: workflow?.steps.map(({ id }) => id),
    onNestedFile: (url) => void nestedUrls.push(url),
  });
  const { settings, variables } = plan;
  const owner = { file: source.file, folder: workflow?.project.folder, workflowId: settings.workflow_id };

  const schedule = await readSchedule(settings, checker);
  if (options.scheduled && settings.cron == null && !schedule)
    checker.error([], 'There is no schedule to follow: a workflow needs a cron trigger that is enabled.');
  const defaults = defaultValues(variables);
  // For a variable with a default, null stands for no input.
  const stated = (values: unknown): Record<string, unknown> =>
    Object.fromEntries(
      Object.entries(isRecord(values) ? values : {}).filter(
        ([name, value]) => value != null || !Object.hasOwn(defaults, name),
      ),
    );
  const given = stated(settings.inputs);
  const declared = [defaults, given].flatMap((values) => secretValues(variables, values));
  for (const [name, value] of declared) secrets.add(value, name);
  const ownSecrets = new Map(declared);
  const concealer = stateConcealer(secrets, ownSecrets);
  const resumes = settings.start_from_step !== undefined && plan.indexById.has(settings.start_from_step);
  const called = Object.fromEntries(Object.keys(stated(args.inputs)).map((name) => [name, given[name]]));
  const stored =
    resumes && !options.inputsPending
      ? envToResume(owner, { called, given, defaults, plan, concealer, checker })
      : undefined;
  const awaits = (name: string): boolean => !ownSecrets.has(name) && variables.has(name.split('.')[0] ?? '');
  // Any step of a workflow may read any part of its context.
  const fields = workflow ? { context: true } : source.fields;
  const saved = stored && revealEnv(stored, { concealer, checker, called, awaits, fields });
  const inputs = { ...given, ...stated(saved?.inputs), ...called };

  warnOfSlips(Object.keys(given), plan, source, checker);
  if (!options.inputsPending && workflow) {
    for (const { message } of (await workflow.check([{ ...defaults, ...inputs }])).flat())
      checker.error([], `Input validation failed: ${message}`);
  } else if (!options.inputsPending) {
    for (const [name, problem] of checkValues(variables, { ...defaults, ...inputs }))
      checker.error(['variables', name], problem);
  }
  const supplied = Object.keys({ ...saved, ...inputs });
  const checkNamesWith = (columns: string[], into: Checker): void => {
    if (settings.check_names !== false) checkNames(plan, [...supplied, ...columns], into);
  };
  // Steps that are written inside another sequence were checked with it.
  if (!options.inputsPending && !(options.enclosing && args.url === undefined)) checkNamesWith([], checker);
  const diagnostics = checker.diagnostics.toSorted(
    ({ position: a }, { position: b }) =>
      (a?.line ?? 0) - (b?.line ?? 0) || (a?.column ?? 0) - (b?.column ?? 0),
  );
  if (!options.enclosing) {
    const directory = source.file === undefined ? options.directory : dirname(source.file);
    for (const refused of await refusedInNestedFiles(nestedUrls, directory, options))
      diagnostics.push(refused);
  }
  if (diagnostics.some(({ level }) => level === 'error'))
    throw refusal(secrets.maskFields(diagnostics), source, plan);
  const values = {
    defaults,
    inputs,
    selectors: settings.selectors ?? {},
    env: saved ? { ...saved, ...(!workflow && called) } : {},
    typed: {
      ...Object.fromEntries(
        [...variables].map(([name, { typedDefault }]) => [
          name,
          Object.hasOwn(inputs, name) ? undefined : typedDefault,
        ]),
      ),
      ...plan.typedInputs,
    },
  };
  return {
    ...{ source, fromFile, plan, values, owner, schedule, secrets, concealer, warnings: diagnostics },
    stateKey: runKey(variables, { ...defaults, ...inputs }),
    checkNames(columns) {
      const own = new Checker(source, fromFile);
      checkNamesWith(columns, own);
      return own.diagnostics;
    },
  };
}

/** Under a misspelt name, an input would quietly give way to its variable's default. */
function warnOfSlips(
  names: string[],
  { variables }: Plan,
  { fields }: SequenceSource,
  checker: Checker,
): void {
  for (const name of unusedInputs(names, variables, fields)) {
    const meant = nearestWord(name, defaultedVariables(names, variables));
    if (meant)
      checker.warn(['inputs', name], `Nothing uses the input "${name}", and "${meant}" takes its default.`);
  }
}

function refusal(diagnostics: Diagnostic[], source: SequenceSource, plan: Plan): AutomationError {
  const hasInvalidStep = plan.steps.some((step) => step.kind === 'group' && step.steps.length === 0);
  const data = {
    diagnostics,
    available_steps: [...plan.indexById.keys()],
    ...(hasInvalidStep && { error_type: 'invalid_step' }),
  };
  const code = source.locate([]) ? 'InvalidFile' : 'InvalidArgument';
  return new AutomationError(code, diagnostics.map(formatDiagnostic).join('\n'), { data });
}
