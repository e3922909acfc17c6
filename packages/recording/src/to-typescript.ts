import { isRecord, type ToolArguments } from '@terminator-kit/core';

/** What a recording is written from, in either language. */
export interface SequenceData {
  name?: string;
  variables?: Record<string, { type?: string; default?: unknown; secret?: boolean }>;
  steps: {
    id: string;
    description?: string;
    tool_name: string;
    arguments: ToolArguments;
    expect_effect?: boolean;
  }[];
}

const LINE_WIDTH = 100;
const PLACEHOLDER = /\$\{\{ (?:raw\(([^\s{}]+)\)|([^\s{}]+)) \}\}/g;
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
/** What cannot be seen, or would end a line. */
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\u2028\u2029]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };
/** The tools that leave values for later scripts. */
const SETS_ENV = ['run_command', 'run_javascript', 'execute_browser_script'];

/** A workflow with a step for each of the sequence's, which makes the same call. */
export function toTypeScript({ name, variables = {}, steps }: SequenceData): string {
  const helpers = new Set<string>();
  const hasScripts = steps.some(({ tool_name, arguments: args }) =>
    tool_name === 'run_command' ? args.engine !== undefined : SETS_ENV.includes(tool_name),
  );
  const written = steps.map((step) =>
    writeStep(step, variables, helpers, hasScripts && SETS_ENV.includes(step.tool_name)),
  );
  const imports = ['createStep', 'createWorkflow', ...[...helpers].sort(), 'z'];
  const declared = Object.entries(variables);
  const fields = declared.map(([key, { type, default: usual }]) => {
    const fallback = usual === undefined ? '' : `.default(${literal(usual, '  ', quoted)})`;
    return `${keyOf(key)}: z.${type === 'string' ? 'string' : 'any'}()${fallback}`;
  });
  const secrets = declared.flatMap(([key, { secret }]) =>
    secret ? [`${keyOf(key)}: { secret: true }`] : [],
  );
  const workflow = [
    ...(name === undefined ? [] : [`name: ${quoted(name)}`]),
    'input: inputs',
    ...(secrets.length > 0 ? [`variables: ${enclose('{', secrets, '}', '  ')}`] : []),
    `steps: ${lines('[', written, ']', '  ')}`,
  ];
  return `import { ${imports.join(', ')} } from 'terminator-kit/workflow';

const inputs = z.object(${lines('{', fields, '}', '')});
type Inputs = z.infer<typeof inputs>;

export default createWorkflow(${lines('{', workflow, '}', '')});
`;
}

function writeStep(
  { id, description, tool_name, arguments: args, expect_effect }: SequenceData['steps'][number],
  variables: object,
  helpers: Set<string>,
  sharesValues: boolean,
): string {
  let usesInput = false;
  const text = (value: string): string => {
    let [template, end] = ['', 0];
    for (const { 0: whole, 1: rawPath, 2: path = rawPath ?? '', index } of value.matchAll(PLACEHOLDER)) {
      const keys = path.split('.');
      if (!Object.hasOwn(variables, keys[0] ?? '')) continue;
      const read = `input${keys.map((key) => (IDENTIFIER.test(key) ? `.${key}` : `[${quoted(key)}]`)).join('')}`;
      template += `${inTemplate(value.slice(end, index))}\${${rawPath ? `raw(${read})` : read}}`;
      end = index + whole.length;
      if (rawPath) helpers.add('raw');
    }
    if (end === 0) return quoted(value);
    usesInput = true;
    helpers.add('fill');
    return `fill\`${template}${inTemplate(value.slice(end))}\``;
  };
  const call = [quoted(tool_name), literal(args, '        ', text, 40)];
  const options = [
    ...(expect_effect ? ['expectEffect: true'] : []),
    ...(sharesValues ? ['env: { ...input, ...context.state }'] : []),
  ];
  if (options.length > 0) call.push(`{ ${options.join(', ')} }`);
  const performed = `await desktop.perform(${call.join(', ')});`;
  // The state is saved, so a resumed run has the values too.
  const body = sharesValues ? `const { env } = ${performed}\n        return { state: env };` : performed;
  const taken = sharesValues ? 'desktop, input, context' : usesInput ? 'desktop, input' : 'desktop';
  const title = id.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());
  const fields = [
    `id: ${quoted(id)}`,
    `name: ${quoted(title)}`,
    ...(description ? [`description: ${quoted(description)}`] : []),
    `async execute({ ${taken} }) {\n        ${body}\n      }`,
  ];
  return `createStep<Inputs>(${lines('{', fields, '}', '    ')})`;
}

/** `taken` is about how much of the line comes before it. */
function literal(value: unknown, indent: string, text: (value: string) => string, taken = 24): string {
  const inner = (item: unknown): string => literal(item, `${indent}  `, text);
  if (typeof value === 'string') return text(value);
  if (Array.isArray(value)) return enclose('[', value.map(inner), ']', indent, taken);
  if (!isRecord(value)) return JSON.stringify(value) ?? 'null';
  const stated = Object.entries(value).filter(([, field]) => field !== undefined);
  return enclose(
    '{',
    stated.map(([key, field]) => `${keyOf(key)}: ${inner(field)}`),
    '}',
    indent,
    taken,
  );
}

function enclose(open: string, items: string[], close: string, indent: string, taken = 24): string {
  const pad = open === '{' ? ' ' : '';
  const short = `${open}${pad}${items.join(', ')}${pad}${close}`;
  const fits =
    items.length > 0 && !short.includes('\n') && indent.length + taken + short.length <= LINE_WIDTH;
  return fits ? short : lines(open, items, close, indent);
}

function lines(open: string, items: string[], close: string, indent: string): string {
  if (items.length === 0) return open + close;
  return `${open}\n${items.map((item) => `${indent}  ${item},\n`).join('')}${indent}${close}`;
}

function keyOf(name: string): string {
  // Written plainly, that one would set the object's prototype.
  if (name === '__proto__') return `[${quoted(name)}]`;
  return IDENTIFIER.test(name) ? name : quoted(name);
}

function quoted(text: string): string {
  return `'${visible(text.replace(/[\\']/g, '\\$&'))}'`;
}

function inTemplate(text: string): string {
  return visible(text.replace(/[\\`]|\$(?=\{)/g, '\\$&'));
}

function visible(text: string): string {
  return text.replace(
    INVISIBLE,
    (found) => SHORT_ESCAPES[found] ?? `\\u{${found.codePointAt(0)?.toString(16)}}`,
  );
}
