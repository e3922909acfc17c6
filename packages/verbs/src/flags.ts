import {
  AutomationError,
  isRecord,
  readJsonArgument,
  type Schema,
  type Tool,
  type ToolArguments,
} from '@terminator-kit/core';
import { type Command, Option } from 'commander';

export const flagOf = (argument: string): string => `--${argument.replaceAll('_', '-')}`;

export interface FlagChoices {
  /** Arguments that operands fill. */
  without: readonly string[];
  /** Arguments to describe besides those that the tool lists. */
  shown?: readonly string[];
  directory: string;
}

/** Gives the command a flag for each argument of the tools. The result fills as the line is parsed. */
export function addFlags(command: Command, tools: readonly Tool[], choices: FlagChoices): ToolArguments {
  const args: ToolArguments = {};
  const fields = tools.flatMap(({ input }) => Object.entries(input.properties));
  const listed = tools.flatMap(({ input, listedArguments = Object.keys(input.properties) }) => [
    ...input.required,
    ...listedArguments,
  ]);
  const further: string[] = [];
  for (const [at, [name, schema]] of fields.entries()) {
    const isTaken = command.options.some(({ long }) => long === flagOf(name));
    if (isTaken || choices.without.includes(name) || fields.findIndex(([other]) => other === name) !== at)
      continue;
    const isShown = listed.includes(name) || choices.shown?.includes(name) === true;
    if (!isShown) further.push(flagOf(name));
    const add = (flags: string, hidden: boolean, read: (text: string) => unknown): void => {
      const option = new Option(flags, describe(schema)).hideHelp(hidden || !isShown);
      command.addOption(option).on(`option:${option.name()}`, (text: string) => (args[name] = read(text)));
    };
    if (schema.type === 'boolean') {
      add(flagOf(name), schema.default === true, () => true);
      add(`--no-${flagOf(name).slice(2)}`, schema.default !== true, () => false);
    } else {
      const placeholder = schema.enum ? 'choice' : (schema.type ?? 'value');
      add(`${flagOf(name)} <${placeholder}>`, false, (text) =>
        valueOf(text, args[name], { ...schema, name }, choices.directory),
      );
    }
  }
  if (further.length > 0) {
    const list = command.createHelp().boxWrap(further.join(' '), 100);
    command.addHelpText('after', `\nFurther flags, which the tool reference describes:\n${list}`);
  }
  return args;
}

function describe({
  description = '',
  default: usual,
  type,
  items,
  enum: options = items?.enum,
}: Schema): string {
  const choice = options && `One of ${options.join(', ')}.`;
  const form =
    type === 'object'
      ? 'JSON, @FILE, or NAME=VALUE once for each.'
      : type === 'array' && (items?.type === 'array' ? 'JSON or @FILE.' : 'JSON, or once for each item.');
  const hasDefault = typeof usual === 'number' || (typeof usual === 'string' && !description.includes(usual));
  return [description, choice, form, hasDefault && `Default: ${usual}.`].filter(Boolean).join(' ');
}

/** Other types stay text here, since the registry converts and checks them. */
function valueOf(
  text: string,
  earlier: unknown,
  field: Schema & { name: string },
  directory: string,
): unknown {
  if (field.type !== 'array' && field.type !== 'object') return text;
  if (/^\s*[[{@]/.test(text)) return readJsonArgument(text, field.type, directory);
  if (field.type === 'array') return [...(Array.isArray(earlier) ? (earlier as unknown[]) : []), text];
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key !== undefined) return { ...(isRecord(earlier) && earlier), [key]: value };
  throw new AutomationError('InvalidArgument', `${flagOf(field.name)} takes NAME=VALUE or a JSON object`);
}
