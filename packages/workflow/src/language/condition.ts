import { AutomationError } from '@terminator-kit/core';
import { isDeepStrictEqual } from 'node:util';
import type { Expression, FunctionName } from './condition-parser.ts';
import { asText, type Context, isTruthy, lookUp } from './values.ts';

/** Releases of Terminator used different words for one status. */
const STATUS_SYNONYMS = new Map([
  ['executed_without_error', 'success'],
  ['failed', 'error'],
  ['execution_error', 'error'],
  ['executed_with_error', 'error'],
  ['executed_with_partial_errors', 'partial_success'],
]);

export function holds(expression: Expression, context: Context): boolean {
  return isTruthy(evaluate(expression, context));
}

/** Whether a step under this condition is considered after a failure has stopped the others. */
export function callsAlways(expression: Expression): boolean {
  if (expression.kind === 'call') return expression.name === 'always';
  return expression.kind === 'binary' && (callsAlways(expression.left) || callsAlways(expression.right));
}

/** The paths that must name a value. On the right of a comparison, a word may just be a string. */
export function pathsIn(expression: Expression, mayBeWord = false): string[] {
  switch (expression.kind) {
    case 'literal':
      return [];
    case 'path':
      return mayBeWord ? [] : [expression.path];
    case 'not':
      return pathsIn(expression.operand);
    case 'call':
      return expression.args.flatMap((part, index) =>
        pathsIn(part, index > 0 && expression.name !== 'coalesce'),
      );
    case 'binary':
      return [
        ...pathsIn(expression.left),
        ...pathsIn(expression.right, !['&&', '||'].includes(expression.operator)),
      ];
  }
}

function evaluate(expression: Expression, context: Context): unknown {
  switch (expression.kind) {
    case 'literal':
      return expression.value;
    case 'path':
      return lookUp(context, expression.path);
    case 'not':
      return !holds(expression.operand, context);
    case 'call':
      return callFunction(expression.name, expression.args, context);
    case 'binary': {
      const { operator, left, right } = expression;
      const value = evaluate(left, context);
      if (operator === '&&') return isTruthy(value) ? evaluate(right, context) : value;
      if (operator === '||') return isTruthy(value) ? value : evaluate(right, context);
      if (operator === '==' || operator === '!=')
        return (value !== undefined && equal(value, evaluateOrWord(right, context))) === (operator === '==');
      const [a, b] = [toOrder(left, value), toOrder(right, evaluate(right, context))];
      return { '<': a < b, '<=': a <= b, '>': a > b, '>=': a >= b }[operator];
    }
  }
}

/** On the right, a word that names nothing is a string. */
function evaluateOrWord(expression: Expression, context: Context): unknown {
  const value = evaluate(expression, context);
  return value === undefined && expression.kind === 'path' ? expression.path : value;
}

function callFunction(name: FunctionName, args: Expression[], context: Context): unknown {
  const [first, second] = args;
  if (name === 'coalesce') {
    const values = args.map((argument) => evaluate(argument, context));
    return values.find(isTruthy) ?? values.at(-1);
  }
  if (name === 'always' || !first || !second) return true;
  const [whole, part] = [evaluate(first, context), evaluateOrWord(second, context)];
  if (name === 'contains' && Array.isArray(whole)) return whole.some((item) => equal(item, part));
  if (typeof whole !== 'string' && typeof whole !== 'number') return false;
  return String(whole)[name === 'contains' ? 'includes' : name](asText(part));
}

/** Neither answer is safe: `amount < 100` may guard an approval, and `amount > 100` a review. */
function toOrder(operand: Expression, value: unknown): number {
  if (value !== undefined) return toNumber(value);
  const name = operand.kind === 'path' ? `"${operand.path}"` : 'One side';
  throw new AutomationError(
    'InvalidArgument',
    `${name} has no value, so it is neither less nor more than another`,
    {
      hint: 'Give it a default, or write coalesce(name, 0).',
    },
  );
}

function equal(left: unknown, right: unknown): boolean {
  if (typeof left === 'string' && typeof right === 'string')
    return (STATUS_SYNONYMS.get(left) ?? left) === (STATUS_SYNONYMS.get(right) ?? right);
  if (typeof left === 'string') return equal(right, left);
  if (typeof left === 'number' && (typeof right === 'string' || typeof right === 'number'))
    return left === toNumber(right);
  if (typeof left === 'boolean' && typeof right === 'string')
    return right === String(left) || right === String(Number(left));
  return isDeepStrictEqual(left, right);
}

function toNumber(value: unknown): number {
  if (typeof value === 'string') return value.trim() === '' ? NaN : Number(value);
  return typeof value === 'object' && value !== null ? NaN : Number(value);
}
