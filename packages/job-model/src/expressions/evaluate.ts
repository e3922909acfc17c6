import { data } from '@actions/expressions';
import { equals, truthy } from '@actions/expressions/result';
import { AutomationError, isRecord } from '@terminator-kit/core';
import type { Scalar, ValueMap } from '../model/values.ts';
import { Flag, FlagEvaluator } from './flags.ts';
import { hashFiles } from './hash-files.ts';
import {
  conditionSource,
  type Expression,
  expressionError,
  parseExpression,
  soleExpression,
  splitTemplate,
  STATUS_FUNCTIONS,
} from './parse.ts';

export interface Status {
  success: boolean;
  failure: boolean;
  cancelled: boolean;
}

/** What an expression can see. */
export interface Scope {
  contexts: Record<string, unknown>;
  status: Status;
  /** The folder that `hashFiles` looks in. */
  workspace: string;
  /** A boolean input also equals its text. */
  flagsEqualText?: boolean;
  /** In a dry run: whether only running can tell this value. An expression that reads one stays as written. */
  isPending?(reference: Expression['references'][number]): boolean;
}

export type Variables = Record<string, string>;

/** Replaces each `${{ }}` once; what it inserts is never read again. */
export function expand(value: Scalar | undefined, scope: Scope): string {
  if (typeof value !== 'string') return toText(value);
  const { literals, expressions } = splitTemplate(value);
  const inserted = expressions.map((source) => evaluateToText(source, scope));
  return literals.map((literal, index) => literal + (inserted[index] ?? '')).join('');
}

export function evaluateToText(source: string, scope: Scope): string {
  const result = evaluate(parseExpression(source), scope);
  if (result instanceof data.Array && /^runConfig\b/i.test(source)) {
    return result
      .values()
      .map((item) => item.coerceString())
      .join(',');
  }
  return result.coerceString();
}

/** Expands every string in a value. A string that is one whole expression takes that expression's type. */
export function resolveValue(value: unknown, scope: Scope): unknown {
  if (typeof value === 'string') {
    const source = soleExpression(splitTemplate(value));
    if (source === undefined) return expand(value, scope);
    return JSON.parse(JSON.stringify(evaluate(parseExpression(source), scope), data.replacer));
  }
  if (Array.isArray(value)) {
    // An expression that gives a list is spliced into the list that holds it.
    return value.flatMap((item: unknown) => {
      const resolved = resolveValue(item, scope);
      return typeof item === 'string' ? resolved : [resolved];
    });
  }
  if (!isRecord(value)) return value;
  return Object.fromEntries(entriesOf(value, scope, (item) => resolveValue(item, scope)));
}

/** The key `${{ insert }}` stands for the entries of the map that its value gives. */
function entriesOf<Item>(
  map: Record<string, Item>,
  scope: Scope,
  resolve: (item: Item) => unknown,
): [string, unknown][] {
  const isInsert = (key: string): boolean => soleExpression(splitTemplate(key)) === 'insert';
  const entries = Object.entries(map).flatMap(([key, item]): [string, unknown][] => {
    if (!isInsert(key)) return [[expand(key, scope), resolve(item)]];
    // A dry run cannot always tell what will be inserted.
    if (scope.isPending && !isRecord(resolveValue(item, scope))) return [];
    return Object.entries(resolveMap(item, scope, key));
  });
  if (!Object.keys(map).some(isInsert)) return entries;
  const seen = new Set<string>();
  const twice = entries.find(([key]) => seen.size === seen.add(key.toLowerCase()).size);
  if (!twice) return entries;
  throw new AutomationError('InvalidFile', `"${twice[0]}" is inserted into a map that already has it`);
}

export function resolveMap(map: unknown, scope: Scope, key: string): Record<string, unknown> {
  const resolved = resolveValue(map, scope) ?? {};
  if (isRecord(resolved)) return resolved;
  throw new AutomationError('InvalidFile', `"${key}" must be a map, but is ${JSON.stringify(resolved)}`);
}

/** A map of text, such as `env` or `with`. */
export function expandMap(map: ValueMap | undefined, scope: Scope, key: string): Variables {
  const entries = isRecord(map)
    ? entriesOf(map, scope, (value) => expand(value, scope))
    : Object.entries(resolveMap(map, scope, key));
  return Object.fromEntries(entries.map(([name, value]) => [name, toText(value)]));
}

export function resolveFlag(value: Scalar | undefined, scope: Scope, key: string): boolean | undefined {
  const text = expand(value, scope).trim().toLowerCase();
  if (text === '') return undefined;
  if (text === 'true' || text === 'false') return text === 'true';
  throw new AutomationError('InvalidFile', `"${key}" must be true or false, but is "${text}"`);
}

export function resolvePositive(value: Scalar | undefined, scope: Scope, key: string): number | undefined {
  const text = expand(value, scope).trim();
  if (text === '') return undefined;
  if (Number(text) > 0) return Number(text);
  throw new AutomationError('InvalidFile', `"${key}" must be a number above zero, but is "${text}"`);
}

/** A condition that calls no status function holds only while `success()` does. */
export function conditionHolds(condition: Scalar | undefined, scope: Scope): boolean {
  if (condition === undefined) return scope.status.success;
  const expression = parseExpression(conditionSource(condition));
  const judgesStatus = STATUS_FUNCTIONS.some((name) => expression.calls.includes(name));
  return (judgesStatus || scope.status.success) && truthy(evaluate(expression, scope));
}

export function toText(value: unknown): string {
  return typeof value === 'string' ? value : toData(value).coerceString();
}

/** As `==` compares. */
export function looselyEqual(left: unknown, right: unknown): boolean {
  return equals(toData(left), toData(right));
}

function evaluate({ source, tree, references }: Expression, scope: Scope): data.ExpressionData {
  if (scope.isPending && references.some(scope.isPending)) return toData(`\${{ ${source} }}`);
  // Only what is read gets converted: an event payload can be large, and `steps` grows with the job.
  const contexts = new data.Dictionary();
  const available = new Map(
    Object.entries(scope.contexts).map(([name, value]) => [name.toLowerCase(), value]),
  );
  for (const name of new Set(references.map(({ context }) => context))) {
    const keys = references.flatMap(({ context, key }) => (context === name ? [key?.toLowerCase()] : []));
    const values = toData(narrowed(available.get(name), keys));
    contexts.add(name, name === 'inputs' && scope.flagsEqualText ? withFlags(values) : values);
  }
  const implementations: Record<string, (...args: string[]) => unknown> = {
    success: () => scope.status.success,
    failure: () => scope.status.failure,
    cancelled: () => scope.status.cancelled,
    always: () => true,
    hashfiles: (...patterns) => hashFiles(scope.workspace, patterns),
  };
  const functions = Object.entries(implementations).map(([name, implementation]) => {
    const call = (...args: data.ExpressionData[]): data.ExpressionData =>
      toData(implementation(...args.map((argument) => argument.coerceString())));
    return [name, { name, minArgs: 0, maxArgs: 255, call }] as const;
  });
  try {
    return new FlagEvaluator(tree, contexts, new Map(functions)).evaluate();
  } catch (error) {
    throw expressionError(source, error);
  }
}

function withFlags(inputs: data.ExpressionData): data.ExpressionData {
  if (!(inputs instanceof data.Dictionary)) return inputs;
  const pairs = inputs.pairs().map(({ key, value }) => ({
    key,
    value: value instanceof data.BooleanData ? new Flag(value.value) : value,
  }));
  return new data.Dictionary(...pairs);
}

/** The context with only these keys. An undefined one stands for all. */
function narrowed(context: unknown, keys: (string | undefined)[]): unknown {
  if (!isRecord(context) || keys.includes(undefined)) return context;
  const names = Object.keys(context).filter((name) => keys.includes(name.toLowerCase()));
  return Object.fromEntries(names.map((name) => [name, context[name]]));
}

function toData(value: unknown): data.ExpressionData {
  return JSON.parse(JSON.stringify(value ?? null), data.reviver) as data.ExpressionData;
}
