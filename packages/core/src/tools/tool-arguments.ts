import type { ErrorCode } from '../errors.ts';
import { parseJson } from '../parse-json.ts';
import { traitsOf } from './argument-traits.ts';
import { checkSchema, type Fields, isRecord, type Schema, type SchemaProblem } from './schema.ts';
import type { Tool, ToolArguments } from './tool.ts';
import { judgeUnknownName } from './unknown-names.ts';

/** Our MCP server takes `max_chars` for any tool. Clients add the rest: n8n, Cline, Gemini CLI and CrewAI. */
const CLIENT_KEYS = new Set([
  ...['max_chars', '_meta', 'toolCallId', 'sessionId', 'chatInput', 'tool'],
  ...['task_progress', 'wait_for_previous', 'security_context'],
]);

/** An argument, or a key inside one, that the tool would do nothing with. */
export interface UnknownArgument extends SchemaProblem {
  /** The call must not go ahead without it. */
  refused: boolean;
}

interface PreparedArguments {
  args: ToolArguments;
  errors: (SchemaProblem & { code?: ErrorCode })[];
  unknown: UnknownArgument[];
}

/** Brings a caller's arguments into the one form that the handler knows, and lists what is wrong with them. */
export async function prepareArguments(
  tool: Tool,
  given: ToolArguments,
  { fromFile = false }: { fromFile?: boolean } = {},
): Promise<PreparedArguments> {
  const { properties } = tool.input;
  const stated = withoutNulls(given);
  const rewritten = tool.rewrite?.(stated) ?? stated;
  const args: ToolArguments = {};
  const unknown: UnknownArgument[] = [];
  for (const [name, value] of Object.entries(rewritten)) {
    const schema = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (schema) {
      const converted = (args[name] = convertToSchema(value, schema));
      const inner = schema.additionalProperties ? undefined : schema.properties;
      if (!inner || !isRecord(converted)) continue;
      for (const key of Object.keys(converted).filter((found) => !Object.hasOwn(inner, found)))
        unknown.push(describeUnknown(tool, [name, key], { fields: inner, beside: converted, fromFile }));
    } else if (tool.unusedArguments?.includes(name)) {
      // Terminator required some of them, so its callers pass "" or false to ask for nothing.
      if (value === '' || value === false) continue;
      unknown.push({ path: [name], message: `${tool.name} takes "${name}" but ignores it.`, refused: false });
    } else if (isFromClient(name, value)) continue;
    else if (tool.checksOwnKeys?.(rewritten))
      // Not an assignment, which would take "__proto__" for the prototype.
      Object.defineProperty(args, name, { value, enumerable: true });
    else unknown.push(describeUnknown(tool, [name], { fields: properties, beside: rewritten, fromFile }));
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
  return { args, errors, unknown };
}

function describeUnknown(
  tool: Tool,
  path: string[],
  { fields, beside, fromFile }: { fields: Fields; beside: object; fromFile: boolean },
): UnknownArgument {
  const names = Object.keys(fields);
  const known = [...names, ...names.flatMap((name) => traitsOf(fields, name).formerNames ?? [])];
  const verdict = judgeUnknownName(path.at(-1) ?? '', { known, beside, fromFile, isArgument: true });
  const problem = `${tool.name} has no argument "${path.join('.')}"`;
  if (tool.effect === 'read' || !verdict.matters)
    return { path, message: `${problem}, so it was ignored.${verdict.suggestion}`, refused: false };
  const usual = path.length === 1 && tool.listedArguments;
  const shown = usual ? [...new Set([...tool.input.required, ...usual])] : names;
  const advice = verdict.suggestion || ` It takes ${shown.join(', ')}${usual ? ' and others' : ''}.`;
  return { path, message: `${problem}.${advice}`, refused: true };
}

function isFromClient(name: string, value: unknown): boolean {
  // n8n's `action` is told by its value from one that a model made up.
  return CLIENT_KEYS.has(name) || (name === 'action' && value === 'sendMessage');
}

/** Models send null for what they mean to leave out. */
function withoutNulls(given: ToolArguments): ToolArguments {
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value != null));
}

/** Clients and templates blur types: `"3"` for 3, JSON text for an array, 42 for `"42"`. */
export function convertToSchema(value: unknown, schema: Schema): unknown {
  if (schema.type === 'string') {
    if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean') return value;
    const text = String(value);
    return schema.enum?.find((option) => option.toLowerCase() === text.toLowerCase()) ?? text;
  }
  const parsed = typeof value === 'string' && schema.type ? readAs(schema, value) : value;
  const { items, properties } = schema;
  if (items && Array.isArray(parsed)) return parsed.map((item) => convertToSchema(item, items));
  if (!properties || !isRecord(parsed)) return parsed;
  return Object.fromEntries(
    Object.entries(withoutNulls(parsed)).map(([name, field]) => [
      name,
      convertToSchema(field, properties[name] ?? {}),
    ]),
  );
}

function readAs({ type }: Schema, text: string): unknown {
  const value = parseJson(type === 'boolean' ? text.toLowerCase() : text);
  // The schema check reports what is not JSON, with the argument's name.
  return value === undefined ? text : value;
}
