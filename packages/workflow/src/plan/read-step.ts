import {
  type DataPath,
  didYouMean,
  isRecord,
  messageOf,
  prepareArguments,
  type Tool,
  type ToolArguments,
  type ToolRegistry,
} from '@terminator-kit/core';
import { parseCondition } from '../language/condition-parser.ts';
import { placeholdersIn, render } from '../language/template.ts';
import type { Checker } from './checker.ts';
import { jumpFields, stepFields } from './fields.ts';
import type { Condition, Step } from './plan.ts';
import { bareToolName } from './source.ts';
import { allSpelled, spelledArguments } from './spellings.ts';

export const SEQUENCE_TOOL = 'execute_sequence';

const UNIT_MS: [RegExp, number][] = [
  [/^(?:ms|msecs?|millis|milliseconds?)?$/, 1],
  [/^(?:s|secs?|seconds?)$/, 1000],
  [/^(?:m|mins?|minutes?)$/, 60_000],
  [/^(?:h|hrs?|hours?)$/, 3_600_000],
];

export interface StepReader {
  checker: Checker;
  registry: ToolRegistry;
  readOnly: boolean;
  selectors: Record<string, unknown>;
  /** The ids that steps go to, to be checked once every step is known. */
  targets: { id: string; path: DataPath }[];
  checkNested(args: ToolArguments, path: DataPath): Promise<void>;
}

export async function readSteps(list: unknown[], path: DataPath, reader: StepReader): Promise<Step[]> {
  const steps: Step[] = [];
  for (const [index, written] of list.entries())
    steps.push(await readStep(written, [...path, index], reader));
  return steps;
}

async function readStep(written: unknown, path: DataPath, reader: StepReader): Promise<Step> {
  const { checker, registry } = reader;
  const all = isRecord(written) ? written : {};
  const tool = registry.find(bareToolName(String(all.tool_name)));
  const strays = Object.keys(all).filter((key) => tool && isArgument(tool, key, all));
  const own = Object.fromEntries(Object.entries(all).filter(([key]) => !strays.includes(key)));
  const fields = await checker.read(own, stepFields, path);
  const { tool_name, group_name, skippable = false } = fields;
  if (fields.fallback_id) reader.targets.push({ id: fields.fallback_id, path: [...path, 'fallback_id'] });
  const base = {
    id: fields.id,
    name: fields.name ?? group_name ?? fields.description ?? fields.id ?? bareToolName(tool_name ?? 'group'),
    position: checker.source.locate(path),
    condition: fields.if === undefined ? undefined : readCondition(fields.if, [...path, 'if'], checker),
    retries: fields.retries ?? 0,
    continueOnError: fields.continue_on_error === true || skippable,
    delayMs: fields.delay === undefined ? (fields.delay_ms ?? 0) : readDelay(fields.delay, path, checker),
    fallbackId: fields.fallback_id || undefined,
    jumps: await readJumps(fields.jumps ?? [], [...path, 'jumps'], reader),
  };
  if ((tool_name === undefined) === (fields.steps === undefined))
    checker.error(path, 'A step needs either "tool_name", or "group_name" with "steps".');
  if (tool_name === undefined) {
    const targets: StepReader['targets'] = [];
    const steps = await readSteps(fields.steps ?? [], [...path, 'steps'], { ...reader, targets });
    const ownIds = new Set(steps.map(({ id }) => id));
    reader.targets.push(...targets.filter(({ id }) => !ownIds.has(id)));
    return { ...base, kind: 'group', group: group_name ?? base.name, skippable, steps };
  }
  for (const key of strays)
    checker.warn([...path, key], `"${key}" was moved into "arguments", where it belongs.`);
  let args = { ...Object.fromEntries(strays.map((key) => [key, all[key]])), ...fields.arguments };
  if (!tool) {
    const nearest = didYouMean(
      bareToolName(tool_name),
      registry.tools.map(({ name }) => name),
    );
    checker.error(
      [...path, 'tool_name'],
      `There is no tool "${tool_name}"${reader.readOnly ? ' in read-only mode' : ''}.${nearest}`,
    );
  } else if (reader.readOnly && tool.effect !== 'read') {
    checker.error([...path, 'tool_name'], `${tool.name} is not allowed in read-only mode.`);
  } else {
    const pathOf = (inner: DataPath): DataPath =>
      strays.includes(String(inner[0])) ? [...path, ...inner] : [...path, 'arguments', ...inner];
    args = spelledArguments(tool, args, pathOf, checker.source, (at, message) => checker.warn(at, message));
    if (tool.name === SEQUENCE_TOOL) await reader.checkNested(args, [...path, 'arguments']);
    else await checkArguments(tool, args, pathOf, reader);
  }
  return {
    ...base,
    kind: 'tool',
    tool: bareToolName(tool_name),
    arguments: args,
    typedInputs: allSpelled(args.inputs, [...path, 'arguments', 'inputs'], checker.source),
    expectsEffect: fields.expect_effect === true,
  };
}

/** Whether a key beside `tool_name` is really one of the tool's arguments, under its present or an older name. */
function isArgument(tool: Tool, key: string, step: Record<string, unknown>): boolean {
  // A step's own key stays its own, unless the tool cannot do without it, as with the delay tool's delay_ms.
  if (Object.hasOwn(stepFields, key)) return tool.input.required.includes(key) && step.arguments == null;
  const names = Object.keys(tool.rewrite?.({ [key]: step[key] }) ?? {});
  const always = Object.keys(tool.rewrite?.({}) ?? {});
  return [key, ...names.filter((name) => !always.includes(name))].some((name) =>
    Object.hasOwn(tool.input.properties, name),
  );
}

/** Named selectors are known already. What holds any other placeholder is checked when the step runs. */
async function checkArguments(
  tool: Tool,
  args: ToolArguments,
  pathOf: (inner: DataPath) => DataPath,
  { checker, selectors }: StepReader,
): Promise<void> {
  const withSelectors = Object.entries(args).map(([name, value]) => {
    if (placeholdersIn(value).some((placeholder) => /[(=]/.test(placeholder))) return [name, value];
    const rendered = render(
      value,
      (root) => (root === 'selectors' ? selectors : undefined),
      (placeholder) => {
        const missing = /^\$\{\{\s*selectors\.([^\s}]+)/.exec(placeholder)?.[1];
        if (missing === undefined) return;
        const nearest = didYouMean(missing, Object.keys(selectors));
        checker.error(pathOf([name]), `There is no selector named "${missing}".${nearest}`);
      },
    );
    return [name, rendered];
  });
  const prepared = await prepareArguments(tool, Object.fromEntries(withSelectors) as ToolArguments);
  const isPending = (name: unknown): boolean => placeholdersIn(prepared.args[String(name)]).length > 0;
  // A pending argument of the wrong type is hidden from the tool's own checks, which may then miss it.
  const hidden = prepared.errors.some(
    ({ path: [name] }) => isPending(name) && tool.input.properties[String(name)]?.type !== 'string',
  );
  for (const { path, message } of prepared.warnings) checker.warn(pathOf(path), message);
  for (const { path, message } of prepared.errors) {
    const isAbsent = !Object.hasOwn(prepared.args, path[0] ?? '');
    if (!isPending(path[0]) && !(hidden && isAbsent))
      checker.error(pathOf(path), message + quotingHint(args[String(path[0])]));
  }
}

/** YAML reads an unquoted {Enter} as a map whose one key has no value. */
function quotingHint(value: unknown): string {
  return isRecord(value) && String(Object.values(value).map(String)) === 'null'
    ? '. Put a value that starts with { in quotes.'
    : '';
}

async function readJumps(list: unknown[], listPath: DataPath, reader: StepReader): Promise<Step['jumps']> {
  const jumps: Step['jumps'] = [];
  for (const [index, written] of list.entries()) {
    const path = [...listPath, index];
    const { if: text, to_id: toId, reason } = await reader.checker.read(written, jumpFields, path);
    if (text === undefined || toId === undefined) {
      reader.checker.error(path, 'A jump needs "if" and "to_id".');
      continue;
    }
    reader.targets.push({ id: toId, path: [...path, 'to_id'] });
    const condition = readCondition(text, [...path, 'if'], reader.checker);
    if (condition) jumps.push({ condition, toId, reason });
  }
  return jumps;
}

function readCondition(text: string, path: DataPath, checker: Checker): Condition | undefined {
  try {
    return { text, expression: parseCondition(text) };
  } catch (error) {
    checker.error(path, `Cannot read the condition: ${messageOf(error)}`);
    return undefined;
  }
}

function readDelay(text: string, stepPath: DataPath, checker: Checker): number {
  const [, amount, unit = '?'] = /^(\d+(?:\.\d*)?|\.\d+)\s*([a-z]*)$/.exec(text.trim().toLowerCase()) ?? [];
  const unitMs = UNIT_MS.find(([pattern]) => pattern.test(unit))?.[1];
  if (unitMs !== undefined) return Number(amount) * unitMs;
  checker.error([...stepPath, 'delay'], `"${text}" is not a duration such as 500ms, 1.5s, 2m or 1h.`);
  return 0;
}
