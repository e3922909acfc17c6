import {
  AutomationError,
  formatTable,
  prepareArguments,
  readJsonArgument,
  type Tool,
  type ToolArguments,
  type ToolRegistry,
} from '@terminator-kit/core';
import { Command, CommanderError, Option } from 'commander';
import { addFlags, flagOf } from './flags.ts';
import { BAD_USAGE, type VerbName, VERBS } from './names.ts';
import type { Output } from './output.ts';
import type { Display, VerbRequest } from './requests.ts';
import { badUsage, type OwnFlags, type PlannedCall, VERB_TABLE } from './table.ts';

const HELP_WIDTH = 110;

export interface Line {
  verb: VerbName;
  own: OwnFlags;
  display?: Display;
  /** Absent for a verb that works on the session itself. */
  call?: PlannedCall;
}

/** What a command line asks for; or its exit code, once its help or what is wrong with it has been printed. */
export async function parseLine(
  request: VerbRequest,
  registry: ToolRegistry,
  directory: string,
  output: Output,
): Promise<Line | number> {
  try {
    const line = read(request, registry, directory, output);
    if (line.call) await check(line.call, registry, line.verb);
    return line;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    output.fail(error instanceof CommanderError ? reworded(error, request.words[0]) : error);
    return BAD_USAGE;
  }
}

function read(request: VerbRequest, registry: ToolRegistry, directory: string, output: Output): Line {
  const [verb, ...words] = request.words;
  const { plan, fills = [], shown } = VERB_TABLE[verb];
  const called = verb === 'call' ? toolNamedIn(words) : undefined;
  const tools = (called ? [called] : VERB_TABLE[verb].tools).map((name) => registry.get(name));
  const command = declare(verb, tools[0], output);
  if (verb === 'call' && !called) command.addHelpText('after', () => `\nTools:\n${listTools(registry)}`);
  const ownNames = command.options.map((option) => option.attributeName());
  const args = addFlags(command, tools, { without: fills, shown, directory });
  command.parse(words, { from: 'user' });

  // A tool's argument may share its name with another verb's flag.
  const values = Object.entries(command.opts()).filter(([name]) => ownNames.includes(name));
  const { display, ...own } = Object.fromEntries(values) as OwnFlags & { display?: Display };
  if (own.port !== undefined && !(/^\d+$/.test(own.port) && Number(own.port) < 2 ** 16))
    throw badUsage('--port takes a number from 0 to 65535');
  const operands = own.stdin ? [...command.args, request.input ?? ''] : command.args;
  if (own.stdin && operands.length > 2) throw badUsage('With --stdin, leave out the last argument');
  if (verb !== 'call') return { verb, own, display, call: plan?.(operands, args, own) };
  const [tool = '', json] = operands;
  const given = json === undefined ? {} : (readJsonArgument(json, 'object', directory) as ToolArguments);
  return { verb, own, display, call: { tool: registry.get(tool).name, args: { ...given, ...args } } };
}

/** The tool's flags can be declared only once it is known. */
function toolNamedIn(words: string[]): string | undefined {
  return words.find(
    (word, at) => !word.startsWith('-') && !/^--(session|display)$/.test(words[at - 1] ?? ''),
  );
}

function declare(verb: VerbName, tool: Tool | undefined, output: Output): Command {
  const { operands = {}, flags = {}, usage } = VERB_TABLE[verb];
  const summary = `${VERBS[verb].replace(/^./, (first) => first.toUpperCase())}.`;
  const command = new Command(`terminator ${verb}`)
    .description(
      tool ? `${verb === 'call' ? '' : `${summary}\n\n`}${tool.name}: ${tool.description}` : summary,
    )
    .exitOverride()
    .configureOutput({
      writeOut: (text) => output.say(text.replace(/\n$/, '')),
      outputError: () => undefined,
      getOutHelpWidth: () => HELP_WIDTH,
    });
  if (usage) command.usage(usage);
  for (const [name, description] of Object.entries(operands)) command.argument(name, description);
  for (const [name, description] of Object.entries(flags)) command.option(name, description);
  const display = new Option(
    '--display <which>',
    'for a new session: a hidden display, or the one you are at',
  );
  return command
    .option('--json', 'print the whole reply, as JSON')
    .option('--session <name>', 'default: TERMINATOR_SESSION, or "default"')
    .addOption(display.choices(['private', 'current']).hideHelp(!tool));
}

function listTools({ tools }: ToolRegistry): string {
  const listed = tools.filter(({ unlisted }) => !unlisted);
  return formatTable(
    listed.map(({ name, description }) => [`  ${name}`, description.split(/(?<=\.) /)[0] ?? '']),
  );
}

/** The registry would refuse these too, but only after a session had been started, and as a failure. */
async function check({ tool, args }: PlannedCall, registry: ToolRegistry, verb: VerbName): Promise<void> {
  const { errors, unknown } = await prepareArguments(registry.get(tool), structuredClone(args));
  const refused = unknown.filter(({ refused }) => refused || verb !== 'call');
  const problems = [
    ...errors.map(({ message }) => message),
    ...refused.map(({ path, message }) =>
      verb === 'call' || path.length > 1
        ? message
        : `${flagOf(String(path[0]))} does not go with the rest of this command`,
    ),
  ].map((message) => (verb === 'call' ? message : message.replace(`${tool}: `, '')));
  if (problems.length > 0)
    throw new AutomationError(errors[0]?.code ?? 'InvalidArgument', problems.join('\n'));
}

function reworded({ code, message }: CommanderError, verb: VerbName): AutomationError {
  const advice: Record<string, string | false> = {
    'commander.unknownOption': verb in { open: 1, type: 1 } && 'Put -- before words that are not our flags.',
    'commander.excessArguments':
      verb === 'close'
        ? 'It ends the whole session. For one window: terminator call close_element --process APP'
        : 'Put quotes around a selector, and around text with spaces.',
  };
  const hint = [advice[code], `Run \`terminator ${verb} --help\` for usage.`].filter(Boolean).join(' ');
  const text = message.replace(/^error: /, '').replace(/ but got \d+.*/s, '.');
  return new AutomationError('InvalidArgument', text, { hint });
}
