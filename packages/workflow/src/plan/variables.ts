import {
  convertToSchema,
  type DataPath,
  type InferFields,
  isRecord,
  messageOf,
  UserPattern,
} from '@terminator-kit/core';
import type { Checker } from './checker.ts';
import { variableFields } from './fields.ts';
import { spelledFor, spelledValue } from './spellings.ts';

export interface Variable extends Omit<InferFields<typeof variableFields>, 'regex' | 'properties'> {
  pattern?: UserPattern;
  /** The spelling of a default that is a number, or of the numbers in it. */
  typedDefault?: unknown;
  items?: Variable;
  values?: Variable;
  properties?: Variables;
}

export type Variables = Map<string, Variable>;

export async function readVariables(declared: object, path: DataPath, checker: Checker): Promise<Variables> {
  const variables: Variables = new Map();
  for (const [name, declaration] of Object.entries(declared)) {
    variables.set(name, await readVariable(declaration ?? {}, [...path, name], checker));
  }
  return variables;
}

async function readVariable(declaration: unknown, path: DataPath, checker: Checker): Promise<Variable> {
  const { regex, properties, ...fields } = await checker.read(declaration, variableFields, path);
  const variable: Variable = fields;
  if (fields.type === 'enum' && !fields.options?.length) checker.error(path, 'An enum needs "options".');
  if (fields.item_schema)
    variable.items = await readVariable(fields.item_schema, [...path, 'item_schema'], checker);
  if (fields.value_schema)
    variable.values = await readVariable(fields.value_schema, [...path, 'value_schema'], checker);
  if (properties) variable.properties = await readVariables(properties, [...path, 'properties'], checker);
  if (fields.default !== undefined) {
    const { value, typed } = spelledValue(fields.default, variable, [...path, 'default'], checker.source);
    Object.assign(variable, { default: value, typedDefault: typed });
  }
  if (fields.options)
    variable.options = spelledFor(
      { items: { type: 'string' } },
      fields.options,
      [...path, 'options'],
      checker.source,
    ) as unknown[];
  try {
    if (regex !== undefined) variable.pattern = await UserPattern.compile(regex);
  } catch (error) {
    checker.error([...path, 'regex'], messageOf(error));
  }
  return variable;
}

/** Reads text, from the environment or a spreadsheet's cell, as the variable's type. */
export function fromText(text: string, { type }: Variable = {}): unknown {
  if (type === undefined || type === 'string') return text;
  return type === 'enum' ? text.trim() : convertToSchema(text.trim(), { type });
}

export function defaultValues(variables: Variables): Record<string, unknown> {
  return Object.fromEntries(
    [...variables].flatMap(([name, variable]) => {
      const text = variable.from_env === undefined ? undefined : process.env[variable.from_env];
      const value = text ? fromText(text, variable) : variable.default;
      return value === undefined ? [] : [[name, value]];
    }),
  );
}

/** What is wrong with each variable's value. The values themselves are left out, as they may be secret. */
export function checkValues(variables: Variables, values: Record<string, unknown>): [string, string][] {
  return [...variables].flatMap(([name, variable]) =>
    problemsOf(Object.hasOwn(values, name) ? values[name] : undefined, variable, name).map(
      (problem): [string, string] => [name, problem],
    ),
  );
}

function problemsOf(value: unknown, variable: Variable, name: string): string[] {
  const { type, options, pattern, items, values, properties, from_env } = variable;
  if (value == null) {
    const source = from_env ? `Set ${from_env}, or give it as an input.` : 'Give it as an input.';
    return variable.required === false ? [] : [`The variable "${name}" is required. ${source}`];
  }
  const actual = Array.isArray(value) ? 'array' : typeof value;
  const wanted = type === 'enum' ? 'string' : type;
  if (wanted && actual !== wanted)
    return [`The variable "${name}" must be of type ${wanted}, not ${actual}.`];
  if (type === 'enum' && options && !options.map(String).includes(value as string))
    return [`The variable "${name}" must be one of ${options.join(', ')}.`];
  if (pattern && typeof value === 'string' && !pattern.test(value))
    return [`The variable "${name}" must match ${pattern}.`];
  if (Array.isArray(value))
    return items ? value.flatMap((item, index) => problemsOf(item, items, `${name}[${index}]`)) : [];
  if (!isRecord(value)) return [];
  return [
    ...[...(properties ?? [])].flatMap(([key, field]) =>
      problemsOf(value[key] ?? field.default, field, `${name}.${key}`),
    ),
    ...Object.entries(value).flatMap(([key, field]) =>
      values ? problemsOf(field, values, `${name}.${key}`) : [],
    ),
  ];
}

/** The values of the variables, and the parts of variables, that are declared secret. */
export function secretValues(variables: Variables, values: unknown): [string, unknown][] {
  const within = (variable: Variable | undefined, value: unknown, name: string): [string, unknown][] => {
    if (!variable || value == null) return [];
    if (typeof value !== 'object') return variable.secret ? [[name, value]] : [];
    return Object.entries(value).flatMap(([key, part]) => {
      const declared = variable.properties?.get(key) ?? variable.items ?? variable.values;
      return within(variable.secret ? variable : declared, part, name ? `${name}.${key}` : key);
    });
  };
  return within({ properties: variables }, values, '');
}
