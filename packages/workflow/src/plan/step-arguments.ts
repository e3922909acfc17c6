import {
  type DataPath,
  didYouMean,
  isRecord,
  prepareArguments,
  type Tool,
  type ToolArguments,
  type UnknownArgument,
} from '@terminator-kit/core';
import { placeholdersIn, render } from '../language/template.ts';
import type { Checker } from './checker.ts';
import { stepFields } from './fields.ts';

type PathOf = (inner: DataPath) => DataPath;

const TOOL_STEP_KEYS = Object.keys(stepFields).filter((key) => key !== 'steps');

/** What an unknown key beside `tool_name` may be a slip for. A read only ever warns of its arguments. */
export function keysOfStep(tool: Tool, { arguments: given }: Record<string, unknown>): string[] {
  const names = tool.effect === 'read' ? [] : Object.keys(tool.input.properties);
  return [...TOOL_STEP_KEYS, ...names.filter((name) => !isRecord(given) || !Object.hasOwn(given, name))];
}

/** Whether a key beside `tool_name` is really one of the tool's arguments, under its present or an older name. */
export function isArgument(tool: Tool, key: string, step: Record<string, unknown>): boolean {
  // A step's own key stays its own, unless the tool cannot do without it, as with the delay tool's delay_ms.
  if (Object.hasOwn(stepFields, key)) return tool.input.required.includes(key) && step.arguments == null;
  const names = [key, ...presentNames(tool, key, step[key])];
  return names.some((name) => Object.hasOwn(tool.input.properties, name));
}

/**
 * Gives the arguments that the step will run with. Named selectors are known already; a value that holds
 * any other placeholder is checked when the step runs.
 */
export async function checkArguments(
  tool: Tool,
  args: ToolArguments,
  pathOf: PathOf,
  { checker, selectors }: { checker: Checker; selectors: Record<string, unknown> },
): Promise<ToolArguments> {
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
  const prepared = await prepareArguments(tool, Object.fromEntries(withSelectors) as ToolArguments, checker);
  const isPending = (name: unknown): boolean => placeholdersIn(prepared.args[String(name)]).length > 0;
  // A pending argument of the wrong type is hidden from the tool's own checks, which may then miss it.
  const hidden = prepared.errors.some(
    ({ path: [name] }) => isPending(name) && tool.input.properties[String(name)]?.type !== 'string',
  );
  for (const { path, message } of prepared.errors) {
    const isAbsent = !Object.hasOwn(prepared.args, path[0] ?? '');
    if (!isPending(path[0]) && !(hidden && isAbsent))
      checker.error(pathOf(path), message + quotingHint(args[String(path[0])]));
  }
  return withoutUnknown(tool, args, prepared.unknown, pathOf, checker);
}

/** The same for the names alone, where the values are checked in another way. */
export async function checkNames(
  tool: Tool,
  args: ToolArguments,
  pathOf: PathOf,
  checker: Checker,
): Promise<ToolArguments> {
  const { unknown } = await prepareArguments(tool, args, checker);
  return withoutUnknown(tool, args, unknown, pathOf, checker);
}

/** They are reported here and left out, so that the run neither fills them in nor judges them again. */
function withoutUnknown(
  tool: Tool,
  args: ToolArguments,
  unknown: UnknownArgument[],
  pathOf: PathOf,
  checker: Checker,
): ToolArguments {
  if (unknown.length === 0) return args;
  for (const found of unknown) checker.unknown({ ...found, path: pathOf(found.path) });
  const reported = new Set(unknown.flatMap(({ path }) => (path.length === 1 ? path : [])));
  return Object.fromEntries(
    Object.entries(args).filter(([key, value]) => {
      const names = presentNames(tool, key, value);
      return names.length === 0 || names.some((name) => !reported.has(name));
    }),
  );
}

/** The arguments that the tool's `rewrite` makes of this one. */
function presentNames(tool: Tool, key: string, value: unknown): string[] {
  if (!tool.rewrite) return [key];
  const always = tool.rewrite({});
  return Object.keys(tool.rewrite({ [key]: value })).filter((name) => !Object.hasOwn(always, name));
}

/** YAML reads an unquoted {Enter} as a map whose one key has no value. */
function quotingHint(value: unknown): string {
  return isRecord(value) && String(Object.values(value).map(String)) === 'null'
    ? '. Put a value that starts with { in quotes.'
    : '';
}
