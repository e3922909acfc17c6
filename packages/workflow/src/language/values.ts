import { isRecord } from '@terminator-kit/core';

/** Gives the value of a path's first name, or undefined. */
export interface Context {
  (name: string): unknown;
  /** The same for the spellings that numbers had in the file. */
  typed?: Context;
}

export const PATH_PATTERN = String.raw`[\p{L}\p{N}_][\p{L}\p{N}_-]*(?:\.[\p{L}\p{N}_-]+|\[\d+\])*`;

export function lookUp(context: Context, path: string): unknown {
  const [first = '', ...keys] = path.replaceAll(']', '').split(/[.[]/);
  return keys.reduce(memberOf, context(first));
}

export function memberOf(value: unknown, key: string): unknown {
  if (isRecord(value)) return Object.hasOwn(value, key) ? value[key] : undefined;
  if (typeof value === 'string') return key === 'length' ? value.length : undefined;
  if (!Array.isArray(value)) return undefined;
  if (key === 'length') return value.length;
  if (/^\d+$/.test(key)) return value[Number(key)];
  // A step's result is a list, and is also read as if it were its first item.
  const first: unknown = value[0];
  if (!isRecord(first)) return undefined;
  return memberOf(first, key === 'content' && !Object.hasOwn(first, key) ? 'result' : key);
}

export function isTruthy(value: unknown): boolean {
  if (typeof value === 'string') return !['', '0', 'false'].includes(value.toLowerCase());
  return typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

/** Rebuilds JSON data with each value that holds no others replaced. */
export function mapLeaves(
  value: unknown,
  replace: (leaf: unknown, key?: string) => unknown,
  key?: string,
): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, replace, key));
  if (!isRecord(value)) return replace(value, key);
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [name, mapLeaves(field, replace, name)]),
  );
}

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
