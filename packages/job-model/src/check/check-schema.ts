import { type DataPath, isRecord, judgeUnknownName, nearestWord } from '@terminator-kit/core';
import type { Findings } from '../load/findings.ts';
import { own, toList } from '../model/values.ts';
import type { SchemaNode } from '../model/schema-nodes.ts';

const TYPES: Record<string, { words?: string; holds(value: unknown): boolean }> = {
  object: { words: 'a map', holds: isRecord },
  array: { words: 'a list', holds: Array.isArray },
  string: { words: 'text', holds: (value) => typeof value === 'string' },
  number: { words: 'a number', holds: (value) => typeof value === 'number' },
  integer: { words: 'a whole number', holds: Number.isInteger },
  boolean: { words: 'true or false', holds: (value) => typeof value === 'boolean' },
  null: { holds: (value) => value === null },
};

/**
 * Checks the findings' document. An unknown key is a warning, unless a job or step would do something else without it. The schema is walked,
 * since loading Ajv and compiling it took a third of a short run. A test holds the two to the same verdicts.
 */
export function checkAgainstSchema(schema: SchemaNode, findings: Findings): void {
  const check = (given: SchemaNode, value: unknown, path: DataPath): void => {
    const node = schema.definitions?.[given.$ref?.split('/').at(-1) ?? ''] ?? given;
    for (const fault of faultsOf(node, value)) findings.error('schema', path, `${subjectOf(path)} ${fault}.`);
    const { items, properties = {}, additionalProperties: others } = node;
    if (Array.isArray(value) && items) value.forEach((item, index) => check(items, item, [...path, index]));
    for (const [key, child] of isRecord(value) ? Object.entries(value) : []) {
      const known = own(properties, key) ?? others;
      if (known) check(known, child, [...path, key]);
      if (known !== false) continue;
      const setting = {
        known: Object.keys(properties),
        beside: value as object,
        fromFile: true,
        isArgument: false,
      };
      const { matters, suggestion } = judgeUnknownName(key, setting);
      // A misspelt label changes nothing that runs.
      const isLabel = ['name', 'description'].includes(nearestWord(key, setting.known) ?? '');
      const level = matters && 'if' in properties && !isLabel ? 'error' : 'warn';
      findings[level]('unknown-key', [...path, key], `The key "${key}" is unknown.${suggestion}`, 'key');
    }
  };
  check(schema, findings.root, []);
}

function faultsOf(node: SchemaNode, value: unknown): string[] {
  const { type, enum: allowed, required = [], minItems = 0, minimum = -Infinity, exclusiveMinimum } = node;
  const types = toList(type).flatMap((name) => TYPES[name] ?? []);
  if (type && !types.some(({ holds }) => holds(value))) {
    return [`must be ${types.flatMap(({ words }) => words ?? []).join(', or ')}`];
  }
  if (allowed && !allowed.includes(value)) return [`must be one of ${allowed.map(String).join(', ')}`];
  if (Array.isArray(value)) return value.length < minItems ? ['must not be empty'] : [];
  if (isRecord(value))
    return required.flatMap((key) => (Object.hasOwn(value, key) ? [] : `needs the key "${key}"`));
  if (typeof value !== 'number') return [];
  if (value < minimum) return [`must be at least ${minimum}`];
  return exclusiveMinimum === undefined || value > exclusiveMinimum
    ? []
    : [`must be above ${exclusiveMinimum}`];
}

function subjectOf(path: DataPath): string {
  const last = path.at(-1);
  if (last === undefined) return 'The file';
  return typeof last === 'number' ? `Item ${last + 1} of "${path.at(-2)}"` : `"${last}"`;
}
