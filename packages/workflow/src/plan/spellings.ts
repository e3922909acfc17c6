import {
  type DataPath,
  isRecord,
  type Schema,
  type Tool,
  type ToolArguments,
  traitsOf,
} from '@terminator-kit/core';
import type { SequenceSource } from './source.ts';

// YAML reads 01234 and 10.50 as numbers, and a postcode or a price would be typed without its zero.

type Spellings = Pick<SequenceSource, 'spellingAt' | 'keepAsText'>;

/** What a variable's declaration says of its value. */
interface Declared {
  type?: string;
  secret?: boolean;
  items?: Declared;
  values?: Declared;
  properties?: ReadonlyMap<string, Declared>;
}

/** Gives each number or boolean that the schema takes as text the spelling that it has in the file. */
export function spelledFor(schema: Schema, value: unknown, path: DataPath, source: Spellings): unknown {
  if (schema.type === 'string') return source.keepAsText(path) ?? value;
  const { items, properties, additionalProperties: others } = schema;
  if (!items && !properties && typeof others !== 'object') return value;
  return mapParts(value, (part, key) => {
    const inner = items ?? properties?.[key] ?? others;
    return typeof inner === 'object' ? spelledFor(inner, part, [...path, key], source) : part;
  });
}

/** Whether all that the argument holds reaches the tool as text. */
export function takesText(tool: Tool, name: string, args: ToolArguments): boolean {
  const schema = schemaOf(tool, name, args[name]);
  const { holdsText } = traitsOf(tool.input.properties, name);
  return (schema.items ?? schema).type === 'string' || holdsText?.(args) === true;
}

export function spelledArguments(
  tool: Tool,
  args: ToolArguments,
  pathOf: (inner: DataPath) => DataPath,
  source: Spellings,
  warn: (path: DataPath, message: string) => void,
): ToolArguments {
  return mapParts(args, (value, name) => {
    const { holdsText } = traitsOf(tool.input.properties, String(name));
    const path = pathOf([name]);
    if (!holdsText) return spelledFor(schemaOf(tool, String(name), value), value, path, source);
    return mapParts(value, (part, key) => {
      const text = (typeof part === 'number' || holdsText(args)) && source.keepAsText([...path, key]);
      if (text && !holdsText(args) && !isCode(text))
        warn(
          [...path, key],
          `The script gets ${text} as text. For a number write ${part}; for text, quote it.`,
        );
      return text || part;
    });
  }) as ToolArguments;
}

/**
 * An input or a default. One that is declared as text, or cannot be meant as a number, becomes text. Another,
 * such as 10.50, stays a number to reckon with, and `typed` has its spelling for templates.
 */
export function spelledValue(
  value: unknown,
  declared: Declared = {},
  path: DataPath,
  source: Spellings,
): { value: unknown; typed: unknown } {
  const { type, secret, items, values, properties } = declared;
  if (typeof value === 'object' && value !== null) {
    const typed: Record<string, unknown> = {};
    const whole = mapParts(value, (part, key) => {
      const inner = { ...(properties?.get(String(key)) ?? items ?? values), ...(secret && { secret }) };
      const spelled = spelledValue(part, inner, [...path, key], source);
      if (spelled.typed !== undefined) typed[key] = spelled.typed;
      return spelled.value;
    });
    return { value: whole, typed };
  }
  const spelling = source.spellingAt(path);
  if (spelling === undefined) return { value, typed: undefined };
  const isNumber = typeof value === 'number';
  if (type === 'string' || type === 'enum' || (!type && isNumber && (secret || isCode(spelling))))
    return { value: source.keepAsText(path), typed: undefined };
  return { value, typed: isNumber && !secret && !isCode(spelling) ? spelling : undefined };
}

/** A copy in which every number is the text that was typed. */
export function allSpelled(value: unknown, path: DataPath, source: Spellings): unknown {
  if (typeof value === 'number') return source.spellingAt(path) ?? value;
  return mapParts(value, (part, key) => allSpelled(part, [...path, key], source));
}

/** A postcode, a telephone number or an account number: a leading zero, a dialling code, or more digits than a number holds. */
function isCode(spelling: string): boolean {
  return /^(?:0\d+|\+\d{5,}|\d{16,})$/.test(spelling);
}

/** Under the argument's present name or an older one. */
function schemaOf(tool: Tool, name: string, value: unknown): Schema {
  const { properties } = tool.input;
  if (Object.hasOwn(properties, name)) return properties[name] ?? {};
  const [present = ''] =
    Object.entries(tool.rewrite?.({ [name]: value }) ?? {}).find(([, one]) => one === value) ?? [];
  return (Object.hasOwn(properties, present) && properties[present]) || {};
}

function mapParts(value: unknown, change: (part: unknown, key: string | number) => unknown): unknown {
  if (Array.isArray(value)) return value.map(change);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, change(part, key)]));
}
