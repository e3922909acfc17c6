import type { ErrorCode } from '../errors.ts';
import { didYouMean } from '../nearest.ts';
import { checkSchema, isRecord, type Schema, type SchemaProblem } from './schema.ts';
import type { Tool, ToolArguments } from './tool.ts';

export interface PreparedArguments {
  args: ToolArguments;
  errors: (SchemaProblem & { code?: ErrorCode })[];
  warnings: SchemaProblem[];
}

/** Brings a caller's arguments into the one form that the handler knows, and lists what is wrong with them. */
export async function prepareArguments(tool: Tool, given: ToolArguments): Promise<PreparedArguments> {
  const { properties } = tool.input;
  // Models send null for an argument that they mean to leave out.
  const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value != null));
  const args: ToolArguments = {};
  const warnings: SchemaProblem[] = [];
  for (const [name, value] of Object.entries(tool.rewrite?.(stated) ?? stated)) {
    const schema = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (schema) args[name] = convertToSchema(value, schema);
    else {
      const nearest = didYouMean(name, Object.keys(properties));
      warnings.push({
        path: [name],
        message: `${tool.name} has no argument "${name}", so it was ignored.${nearest}`,
      });
    }
  }
  const errors: PreparedArguments['errors'] = (await checkSchema(tool.input, args)).map(
    ({ path, message }) => ({
      path,
      message: `${tool.name}: "${path.join('.')}" ${message}`,
    }),
  );
  const malformed = new Set(errors.map(({ path }) => path[0]));
  const wellFormed = Object.fromEntries(Object.entries(args).filter(([name]) => !malformed.has(name)));
  for (const { argument, message, code } of tool.check?.(wellFormed) ?? []) {
    errors.push({ path: [argument], message: `${tool.name}: ${message}`, code });
  }
  return { args, errors, warnings };
}

/** Clients and templates blur types: `"3"` for 3, JSON text for an array, 42 for `"42"`. */
export function convertToSchema(value: unknown, schema: Schema): unknown {
  if (schema.type === 'string') {
    if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean') return value;
    const text = String(value);
    return schema.enum?.find((option) => option.toLowerCase() === text.toLowerCase()) ?? text;
  }
  const parsed = typeof value === 'string' && schema.type ? parseJson(value, schema) : value;
  const { items, properties } = schema;
  if (items && Array.isArray(parsed)) return parsed.map((item) => convertToSchema(item, items));
  if (!properties || !isRecord(parsed)) return parsed;
  return Object.fromEntries(
    Object.entries(parsed).map(([name, field]) => [name, convertToSchema(field, properties[name] ?? {})]),
  );
}

function parseJson(text: string, schema: Schema): unknown {
  try {
    return JSON.parse(schema.type === 'boolean' ? text.toLowerCase() : text);
  } catch {
    // The schema check reports it, with the argument's name.
    return text;
  }
}
