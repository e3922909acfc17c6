import {
  type DataPath,
  didYouMean,
  isRecord,
  type ToolArguments,
  type ToolRegistry,
} from '@terminator-kit/core';
import { placeholdersIn } from '../language/template.ts';
import type { Checker } from './checker.ts';
import { DEFAULT_MAX_STEP_VISITS, fileFields, parserFields, sequenceFields } from './fields.ts';
import type { OutputParser, Plan, Route, Settings, Step } from './plan.ts';
import { readSteps, type StepReader } from './read-step.ts';
import { standsForFile } from './source.ts';
import { spelledValue } from './spellings.ts';
import { readVariables } from './variables.ts';

/** The parts of a nested sequence that it renders itself, step by step. */
export const LATE_FIELDS = new Set(['steps', 'troubleshooting', 'output_parser', 'output']);

const documentFields = { ...sequenceFields, ...fileFields, steps: { type: 'array', items: {} } } as const;

export interface PlanOptions {
  registry: ToolRegistry;
  readOnly: boolean;
  /** The named selectors of the sequence that this one is written in. */
  selectors?: Record<string, unknown>;
  /** The ids of a TypeScript workflow's steps. Its plan has a route over them, and no steps of its own. */
  codeSteps?: string[];
  /** Is told the `url` of each step that runs another file. */
  onNestedFile?(url: string): void;
}

export function allSteps(steps: Step[]): Step[] {
  return steps.flatMap((step) => (step.kind === 'group' ? [step, ...allSteps(step.steps)] : [step]));
}

/** Checks everything that needs no desktop. The plan is fit to run only if the checker has no error. */
export async function readPlan(fields: ToolArguments, checker: Checker, options: PlanOptions): Promise<Plan> {
  const settings = (await checker.read(fields, documentFields, [])) as Settings;
  const selectors = { ...options.selectors, ...settings.selectors };
  const reader: StepReader = {
    ...options,
    checker,
    selectors,
    targets: [],
    async checkNested(args, path) {
      if (typeof args.url === 'string') options.onNestedFile?.(args.url);
      if (args.url != null) return undefined;
      const inner = checker.below(path, standsForFile(args));
      if (typeof args.steps === 'string') return void inner.checkKeys(args, documentFields, []);
      const known = Object.entries(args).filter(
        ([key, value]) =>
          LATE_FIELDS.has(key) ||
          !Object.hasOwn(documentFields, key) ||
          typeof value !== 'string' ||
          placeholdersIn(value).length === 0,
      );
      return readPlan(Object.fromEntries(known), inner, { ...options, selectors });
    },
  };
  const { codeSteps } = options;
  if (!codeSteps && (fields.steps == null || settings.steps?.length === 0))
    checker.error(fields.steps ? ['steps'] : [], 'A sequence needs "steps", with at least one step.');
  const main = await readSteps(settings.steps ?? [], ['steps'], reader);
  const steps = [...main, ...(await readSteps(settings.troubleshooting ?? [], ['troubleshooting'], reader))];
  const listed = codeSteps ?? steps.map(({ id }) => id);
  const indexById = new Map(listed.flatMap((id, index) => (id === undefined ? [] : [[id, index] as const])));
  const mainCount = codeSteps?.length ?? main.length;
  const everyId = new Set(allSteps(steps).flatMap(({ id }) => id ?? []));

  const indexOf = (id: string | undefined, path: DataPath): number | undefined => {
    if (id === undefined || indexById.has(id)) return indexById.get(id ?? '');
    const ids = [...indexById.keys()];
    const advice = didYouMean(id, ids) || ` The ids are: ${ids.slice(0, 30).join(', ') || '(none)'}.`;
    if (everyId.has(id))
      checker.error(path, `The step "${id}" is inside a group. Give the group's id instead.`);
    else checker.error(path, `No step has the id "${id}".${advice}`);
    return undefined;
  };
  for (const { id, path } of reader.targets) indexOf(id, path);
  const route: Route = {
    mainCount,
    count: listed.length,
    start: indexOf(settings.start_from_step, ['start_from_step']) ?? 0,
    end: indexOf(settings.end_at_step, ['end_at_step']),
    stopOnError: settings.continue === undefined ? (settings.stop_on_error ?? true) : !settings.continue,
    followFallback: settings.follow_fallback ?? settings.end_at_step === undefined,
    jumpsAtEnd: settings.execute_jumps_at_end ?? false,
    maxVisits: settings.max_step_visits ?? DEFAULT_MAX_STEP_VISITS,
  };
  if (route.end !== undefined && route.end < route.start && route.start < mainCount)
    checker.error(['end_at_step'], 'end_at_step comes before start_from_step.');

  const variables = await readVariables(settings.variables ?? {}, ['variables'], checker);
  const inputs = spelledValue(settings.inputs, { properties: variables }, ['inputs'], checker.source);
  if (settings.inputs) settings.inputs = inputs.value as Settings['inputs'];
  const parserKey = settings.output_parser === undefined ? 'output' : 'output_parser';
  const parser = await readParser(settings[parserKey], [parserKey], checker);
  if (parser?.treeStepId !== undefined && !everyId.has(parser.treeStepId))
    indexOf(parser.treeStepId, [parserKey, 'ui_tree_source_step_id']);
  if (options.readOnly) {
    if (parser)
      checker.error([parserKey], 'An output parser runs code, which is not allowed in read-only mode.');
    for (const [name, { from_env }] of variables) {
      if (from_env)
        checker.error(['variables', name, 'from_env'], 'from_env is not allowed in read-only mode.');
    }
  }
  return {
    settings: { ...settings, selectors },
    steps,
    indexById,
    route,
    variables,
    parser,
    typedInputs: (inputs.typed ?? {}) as Plan['typedInputs'],
  };
}

async function readParser(
  written: unknown,
  path: DataPath,
  checker: Checker,
): Promise<OutputParser | undefined> {
  if (written === undefined) return undefined;
  if (typeof written === 'string') return { source: { code: written } };
  if (isRecord(written) && (written.itemContainerDefinition || written.fieldsToExtract)) {
    checker.error(path, 'The declarative parser was removed from Terminator. Write it as "javascript_code".');
    return undefined;
  }
  const fields = await checker.read(written, parserFields, path);
  const sources = [
    ...[fields.javascript_code, fields.run].flatMap((code) => (code === undefined ? [] : [{ code }])),
    ...(fields.javascript_file_path === undefined ? [] : [{ file: fields.javascript_file_path }]),
  ];
  const [source] = sources;
  if (source && sources.length === 1) return { source, treeStepId: fields.ui_tree_source_step_id };
  checker.error(path, 'A parser needs exactly one of "javascript_code", "run" and "javascript_file_path".');
  return undefined;
}
