import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod/v3';
import type { Unchecked, Values, WorkflowConfig } from '../types.ts';
import { plainData } from '../values.ts';

// Rows, saved state and the fleet know inputs as a sequence's variables, so a schema is described as those.
// The schema stays the judge: where it is unclear what a field takes, nothing is said.

/** Terminator's files cannot say what is secret, and their inputs are written to results and saved state. */
const SECRET_NAME =
  /(?:^pass|pass(?:word|wd|phrase|code)|pwd|secret|token|(?:api|access|secret|private)[_-]?key|credentials?)$/i;
const TYPES = ['string', 'number', 'boolean', 'array', 'object'];
const WRAPPERS = ['optional', 'nullable', 'default', 'readonly'];
const CONSTANT_DEFAULT = String(z.string().default('')._def.defaultValue);
const MAX_DEPTH = 10;

/** Zod 3 and zod 4 name their kinds differently. */
function kindOf({ _def: definition }: Unchecked): string {
  return String(definition?.typeName ?? definition?.type)
    .replace(/^Zod/, '')
    .toLowerCase();
}

/** The schema that judges the value as it is given. */
function unwrap(schema: Unchecked): Unchecked {
  const kind = kindOf(schema);
  const { innerType, effect, schema: inner, in: first, type } = schema._def ?? {};
  if (WRAPPERS.includes(kind)) return unwrap(innerType);
  if (kind === 'effects' && effect.type !== 'preprocess') return unwrap(inner);
  if (kind === 'pipeline' || kind === 'pipe') return unwrap(first);
  return kind === 'branded' ? unwrap(type) : schema;
}

/** One that is computed for each run, such as the time, would make every run look like one with other inputs. */
function constantDefault(schema: Unchecked): unknown {
  const { defaultValue, innerType } = schema._def ?? {};
  if (kindOf(schema) === 'optional' || kindOf(schema) === 'nullable') return constantDefault(innerType);
  if (String(defaultValue) !== CONSTANT_DEFAULT) return undefined;
  const value: unknown = defaultValue();
  return isDeepStrictEqual(value, plainData(value)) ? value : undefined;
}

function secretParts(name: string, schema: Unchecked, depth = 0): Values | undefined {
  const inner = unwrap(schema);
  const kind = kindOf(inner);
  if (depth > MAX_DEPTH || ['number', 'boolean', 'enum'].includes(kind)) return undefined;
  if (kind === 'array') {
    const item = secretParts(name, inner.element, depth + 1);
    return item && { item_schema: { ...item, required: false } };
  }
  if (kind !== 'object') return SECRET_NAME.test(name) ? { secret: true } : undefined;
  const properties = Object.entries(inner.shape).flatMap(([key, field]) => {
    const parts = secretParts(key, field, depth + 1);
    return parts ? [[key, { ...parts, required: false }]] : [];
  });
  return properties.length > 0 ? { properties: Object.fromEntries(properties) } : undefined;
}

function accepts(schema: Unchecked, value: unknown): boolean {
  try {
    return schema.safeParse(value).success === true;
  } catch {
    return false;
  }
}

function describeField(name: string, schema: Unchecked): Values {
  const inner = unwrap(schema);
  const kind = kindOf(inner);
  const isChoice = kind === 'enum' && inner.options.every((option: unknown) => typeof option === 'string');
  return {
    ...(TYPES.includes(kind) && !inner._def.coerce && { type: kind }),
    ...(kind === 'record' && { type: 'object' }),
    ...(isChoice && { type: 'enum', options: inner.options }),
    required: !accepts(schema, undefined) && !accepts(schema, null),
    default: constantDefault(schema),
    description: schema.description,
    ...secretParts(name, schema),
  };
}

export function describeInput(config: Partial<WorkflowConfig>): {
  variables: Values;
  takesAnyInput: boolean;
} {
  const schema = unwrap(config.input ?? {});
  const isListed = kindOf(schema) === 'object';
  const variables: Values = Object.fromEntries(
    Object.entries(isListed ? schema.shape : {}).map(([name, field]) => [name, describeField(name, field)]),
  );
  const { unknownKeys, catchall } = schema._def ?? {};
  const takesAnyInput =
    !isListed || unknownKeys === 'passthrough' || (catchall !== undefined && kindOf(catchall) !== 'never');
  for (const [name, declared] of Object.entries(config.variables ?? {})) {
    // Under a misspelt name, a secret would be left unmasked.
    if (!takesAnyInput && !Object.hasOwn(variables, name))
      throw new Error(`"variables" names "${name}", which is not a field of the input`);
    variables[name] = { required: false, ...variables[name], ...declared };
  }
  return { variables, takesAnyInput };
}
