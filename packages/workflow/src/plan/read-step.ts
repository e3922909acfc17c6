import {
  type DataPath,
  didYouMean,
  isRecord,
  messageOf,
  type ToolArguments,
  type ToolRegistry,
} from '@terminator-kit/core';
import { parseCondition } from '../language/condition-parser.ts';
import type { Checker } from './checker.ts';
import { jumpFields, stepFields } from './fields.ts';
import type { Condition, Plan, Step } from './plan.ts';
import { bareToolName } from './source.ts';
import { allSpelled, spelledArguments } from './spellings.ts';
import { checkArguments, checkNames, isArgument, keysOfStep } from './step-arguments.ts';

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
  checkNested(args: ToolArguments, path: DataPath): Promise<Plan | undefined>;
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
  const fields = await checker.read(own, stepFields, path, tool && keysOfStep(tool, all));
  const { tool_name, group_name, skippable = false } = fields;
  if (fields.fallback_id) reader.targets.push({ id: fields.fallback_id, path: [...path, 'fallback_id'] });
  const base = {
    id: fields.id,
    name: fields.name ?? group_name ?? fields.description ?? fields.id ?? bareToolName(tool_name ?? 'group'),
    path,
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
  let inner: Plan | undefined;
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
    const pathOf = (rest: DataPath): DataPath =>
      strays.includes(String(rest[0])) ? [...path, ...rest] : [...path, 'arguments', ...rest];
    args = spelledArguments(tool, args, pathOf, checker.source, (at, message) => checker.warn(at, message));
    if (tool.name === SEQUENCE_TOOL) {
      args = await checkNames(tool, args, pathOf, checker);
      inner = await reader.checkNested(args, [...path, 'arguments']);
    } else args = await checkArguments(tool, args, pathOf, reader);
  }
  return {
    ...base,
    kind: 'tool',
    tool: bareToolName(tool_name),
    arguments: args,
    typedInputs: allSpelled(args.inputs, [...path, 'arguments', 'inputs'], checker.source),
    inner,
    expectsEffect: fields.expect_effect === true,
  };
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
