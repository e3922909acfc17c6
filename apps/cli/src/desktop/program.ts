import { AutomationError, packageVersion } from '@terminator-kit/core';
import type { InitOptions } from '@terminator-kit/ts-authoring/init';
import { BAD_USAGE, VERBS } from '@terminator-kit/verbs/command';
import { Command, CommanderError, Option } from 'commander';
import { addFleetCommands } from '../fleet/commands.ts';
import { repeated } from '../jobs/secret-options.ts';
import { addSkillCommand } from '../skill-command.ts';
import type { CompareOptions } from './compare.ts';
import { addDoctorCommands } from './doctor-commands.ts';
import type { ExecOptions } from './exec.ts';
import type { InspectFlags } from './inspect.ts';
import { parseBoolean, parseJsonObject, parseMilliseconds } from './option-values.ts';
import type { RecordOptions } from './record.ts';
import { addRowOptions } from './row-options.ts';
import type { RunOptions } from './run-options.ts';

/** Only declarations load here; each command imports its own code when it is run. */
function createProgram(): Command {
  const program = new Command('terminator')
    .description('Drive desktop applications: replay sequences and call tools, with no model.')
    .version(packageVersion())
    .showHelpAfterError('Add --help for usage.')
    .exitOverride();
  addSessionCommands(program);
  const mcp = program.command('mcp').description('run sequences and call tools');
  addRun(mcp);
  addExec(mcp);
  mcp
    .command('events')
    .description("print a server's events as they happen, a line of JSON each")
    .requiredOption('-u, --url <url>', "the server's address")
    .action(async ({ url }: { url: string }) => (await import('./events.ts')).printEvents(url));
  mcp
    .command('validate')
    .description("check a run's result JSON against the output conventions")
    .argument('[file]', 'the result, or - for standard input', '-')
    .option('--score', 'also print a score out of 100')
    .action(async (file: string, { score = false }: { score?: boolean }) => {
      process.exitCode = await (await import('./validate.ts')).validateResult(file, score);
    });
  addInspect(program);
  addRecord(program);
  addCompare(program);
  addDoctorCommands(program);
  addFleetCommands(program);
  addSkillCommand(program, 'terminator');
  for (const name of ['snippet', 'chat', 'ai-chat']) addUnsupported(mcp, name);
  addInit(program);
  return program;
}

/** Runs any command line but a verb's. */
export async function main(): Promise<void> {
  try {
    await createProgram().parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : BAD_USAGE;
    const args = process.argv.slice(2);
    if (error.exitCode !== 0 && args.some((word) => /^--(report|junit)\b/.test(word)))
      (await import('./refused-run.ts')).replaceReports(args);
  }
}

function addSessionCommands(program: Command): void {
  const group = 'Step by step, in a session that lasts between commands:';
  // The entry runs these. They are declared for the help, and for its suggestions.
  for (const [name, summary] of Object.entries(VERBS))
    program.command(name).summary(summary).helpGroup(group);
  program
    .command('sessions')
    .helpGroup(group)
    .description('list the sessions')
    .option('--json', 'print them as JSON')
    .action(async ({ json = false }: { json?: boolean }) =>
      console.log(await (await import('@terminator-kit/verbs/join')).describeSessions(json)),
    );
}

function sessionOption(): Option {
  return new Option('--session <name>', 'work in this session of the shell (or TERMINATOR_SESSION)');
}

function displayOption(): Option {
  return new Option('--display <which>', 'a display of its own, or the one you are at').choices([
    'private',
    'current',
  ]);
}

function withConnectionOptions(command: Command): Command {
  return command
    .addOption(new Option('-u, --url <url>', 'use the server at this address').conflicts('command'))
    .option('-c, --command <command>', 'start this server, and use it over stdio')
    .addOption(displayOption().conflicts(['url', 'command']))
    .addOption(sessionOption().conflicts(['url', 'command']))
    .option('--no-retry', 'give up at once when the server is busy')
    .option('--json', 'print only the result, as JSON, on standard output');
}

function addRun(mcp: Command): void {
  const hidden = (flags: string): Option => new Option(flags).hideHelp();
  const run = mcp
    .command('run')
    .description('run a YAML or JSON sequence, or a TypeScript workflow')
    .argument('<input>', "a file, a workflow's folder, a URL or a gist")
    .option('--inputs <json>', 'values for the variables: a JSON object, or @FILE', parseJsonObject)
    .option('--dry-run', 'check the sequence, and run nothing')
    .option('--skip-type-check', "do not check a TypeScript workflow's types first")
    .option('-v, --verbose', "print the scripts' logs and the whole run record")
    .option('--start-from-step <id>', 'start here, with the saved env (also --start-from)')
    .option('--override-inputs', 'resume the latest state even if it had other inputs')
    .option('--end-at-step <id>', 'stop after this step (also --end-at)')
    .option('--follow-fallback [bool]', 'follow a fallback out of the range', parseBoolean)
    .option('--execute-jumps-at-end [bool]', "check the last step's jumps", parseBoolean)
    .option('--no-stop-on-error', 'go on after a failure (also --continue-on-error)')
    .option('--timeout <ms>', 'a limit for each run', parseMilliseconds)
    .option('--once', 'run a scheduled sequence now, and exit')
    .addOption(new Option('--schedule', "follow a TypeScript workflow's cron trigger").conflicts('once'))
    .addOption(
      new Option('--update', 'run once, and rewrite each selector that needed its fallback').conflicts(
        'each',
      ),
    )
    .addOption(
      new Option('--input-type <type>', 'how to read INPUT').choices(['auto', 'gist', 'raw', 'file']),
    )
    .option('--no-detailed-results', "leave out the steps' call logs")
    .option('--no-log', 'keep no copy of the output')
    .addOption(new Option('--no-state', 'save no state to resume from').conflicts(['url', 'command']))
    .option('--report <file>', 'write the run as one HTML page')
    .option('--junit <file>', 'write the run as JUnit XML')
    .addOption(hidden('--start-from <id>'))
    .addOption(hidden('--end-at <id>'))
    .addOption(hidden('--continue-on-error'))
    // A job's desktop step gives the time, in milliseconds since the epoch, by which it needs the evidence.
    .addOption(hidden('--deadline <time>').argParser(Number))
    .addOption(hidden('--from-job'));
  withConnectionOptions(addRowOptions(run)).action(async (input: string, options: RunOptions) => {
    if (options.each !== undefined && (options.startFromStep ?? options.startFrom))
      run.error("error: --each cannot start from a step: every row would get one row's saved env");
    if (options.each !== undefined && (options.endAtStep ?? options.endAt))
      run.error('error: --each cannot end at a step: rows that were half done would count as done');
    (await import('@terminator-kit/ts-project')).expectWorkflow(input);
    process.exitCode = await (await import('./run.ts')).runSequenceCommand(input, options);
  });
}

function addExec(mcp: Command): void {
  const exec = mcp
    .command('exec')
    .description('call one tool')
    .argument('<tool>')
    .argument('[json]', 'its arguments: a JSON object, or @FILE', parseJsonObject, {});
  withConnectionOptions(exec).action(
    async (tool: string, args: Record<string, unknown>, options: ExecOptions) => {
      process.exitCode = await (await import('./exec.ts')).execTool(tool, args, options);
    },
  );
}

function addInspect(program: Command): void {
  const inspect = program
    .command('inspect')
    .description("print an application's tree, with a selector for each control")
    .argument('[app]', 'its process name; without it, the application in front')
    .option('-s, --selector <selector>', 'list what this matches, and outline it on screen')
    .option('--html <file>', 'write a screenshot whose boxes show their selectors')
    .option('--hidden', 'include what is not showing, such as the items of closed menus')
    .option('--open', 'start the application first')
    .addOption(displayOption())
    .addOption(sessionOption());
  inspect.action(async (app: string | undefined, options: InspectFlags) => {
    if (options.open && app === undefined) inspect.error('error: --open needs the name of an application');
    process.exitCode = await (await import('./inspect.ts')).inspect(app, options);
  });
}

function addRecord(program: Command): void {
  program
    .command('record')
    .description('record what you do as a sequence, until Ctrl+C')
    .usage('[options] [app...] [-- command...]')
    .argument('[app...]', 'process names, started if need be; without any, the first one that you click')
    .requiredOption('-o, --output <file>', 'a .yml or .ts file')
    .option('--overwrite', 'replace the file')
    .option('--expect <selector>', 'end with a check that this shows', (one: string, all: string[] = []) => [
      ...all,
      one,
    ])
    .option('--hotkey <key>', 'the key that checks what the pointer is over (default: F8)')
    .option('--scrolling', 'record the wheel too')
    .action(async (words: string[], options: RecordOptions) => {
      const command = process.argv.includes('--') ? process.argv.slice(process.argv.indexOf('--') + 1) : [];
      const applications = words.slice(0, words.length - command.length);
      process.exitCode = await (await import('./record.ts')).record(applications, command, options);
    });
}

function addInit(program: Command): void {
  program
    .command('init')
    .description('start a TypeScript workflow in a new folder')
    .argument('[name]', 'the folder', 'my-workflow')
    .option('--skip-install', 'do not install TypeScript')
    .option('--use-bun', 'install with bun')
    .option('--types', 'only copy our declarations into an existing project, for its editor')
    .action(async (name: string, options: InitOptions) => (await import('./init.ts')).init(name, options));
}

function addCompare(program: Command): void {
  program
    .command('compare')
    .summary('show what differs on screen between a commit and the working tree')
    .description('Exits with 0 if nothing differs, 1 if something does, and 2 if they could not be compared.')
    .argument('<sequence>', 'the file to run on both')
    .requiredOption('--base <ref>', 'the commit')
    .option('--build <command>', 'run this in each workspace first')
    .option('--html <file>', 'write paired pictures with the differences outlined')
    .option('--inputs <json>', 'values for the variables: a JSON object, or @FILE', parseJsonObject)
    .option('--copy <glob>', 'ignored files that each workspace needs (repeatable)', repeated)
    .option('--real-home', 'give the applications your home folder, and not an empty one')
    .option('--timeout <ms>', 'a limit for each build and each run (default: 30 minutes)', parseMilliseconds)
    .option('--json', 'print only the result, as JSON, on standard output')
    .action(async (sequence: string, options: CompareOptions) => {
      process.exitCode = await (await import('./compare.ts')).compare(sequence, options);
    });
}

function addUnsupported(parent: Command, name: string): void {
  parent
    .command(name, { hidden: true })
    .allowUnknownOption()
    .allowExcessArguments()
    .action(() => {
      throw new AutomationError('UnsupportedOperation', `The command "${name}" is not supported`);
    });
}
