import { type Command, InvalidArgumentError, Option } from 'commander';
import { addSecretOptions, repeated, secretOptions } from './secret-options.ts';

function assignment(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const equals = text.indexOf('=');
  if (equals < 1) throw new InvalidArgumentError('It must be NAME=VALUE.');
  return { ...earlier, [text.slice(0, equals)]: text.slice(equals + 1) };
}

export const formatOption = (): Option =>
  new Option('--format <format>', 'output format').choices(['text', 'json']).default('text');

export const addLimitOptions = (command: Command): Command =>
  command
    .option('--allow-protected <glob>', 'let jobs change these protected files (repeatable)', repeated)
    .option('--budget-usd <amount>', "the whole run's budget, in place of the file's", Number)
    .option('--budget-tokens <count>', 'the same, in tokens', Number);

/** The commands that read or run workflow files. */
export function addEngineCommands(program: Command): void {
  const run = program
    .command('run-workflow')
    .alias('run')
    .description('Run a workflow file')
    .argument('<file>', 'a YAML file')
    .option('-p, --prompt <text>', 'the task; steps get it as WORKFLOW_CONTEXT')
    .option('--input <NAME=VALUE>', 'a workflow input (repeatable)', assignment)
    .option('--env <NAME=VALUE>', 'a variable for every step (repeatable)', assignment)
    .option('-j, --job <id>', 'run only this job and what it needs')
    .option('--runner <name>', 'the agent, and the entry of each runner map')
    .option('--command <name>', 'which of the declared commands to use')
    .option('--choice <name>', 'which of the declared choices to use')
    .option('--name <name>', "the run's name, from which its key is made")
    .option('-w, --workspace <name>', 'the registry namespace')
    .option('--dry-run', 'print the plan and its commands, and run nothing')
    .option('--skip-launch', 'run here, ignoring launch-command')
    .option('--keep-going', 'after a failure, still run the jobs that do not need the failed one')
    .option('--parallel <count>', 'how many jobs may run at once (default: 1)', Number)
    .option('--event <name>', 'the trigger to act as')
    .option('--event-file <file>', "the event's payload, as JSON")
    .option('--var <NAME=VALUE>', 'a value of the vars context (repeatable)', assignment)
    .option('--github', 'host any file as those in .github/workflows are: a workspace for each job')
    .option('--committed', 'hosted jobs check out the last commit, without uncommitted files')
    .option('--in-place', 'hosted jobs run in your checkout, and may change it')
    .option(
      '--platform <LABEL=host>',
      'run hosted jobs with this runs-on label here (repeatable)',
      assignment,
    )
    .option('--skip-uses <pattern>', 'skip the steps whose action matches this glob (repeatable)', repeated);
  addLimitOptions(run);
  addSecretOptions(run).action(async (workflowPath, { input, var: vars, secret, secretFile, ...flags }) => {
    const options = { ...flags, ...secretOptions({ secret, secretFile }), workflowPath, inputs: input, vars };
    process.exitCode = await (
      await import('./run-in-terminal.ts')
    ).runInTerminal({ ...options, platforms: flags.platform });
  });

  program
    .command('list-workflows')
    .description('List the workflow files under a directory')
    .argument('[dir]', 'where to look', '.')
    .addOption(formatOption())
    .action(async (directory, flags) => (await import('./inspect-files.ts')).listWorkflows(directory, flags));

  program
    .command('doctor')
    .description('Check workflow files without running them')
    .argument('[file|dir]', 'a file, or a directory to search', '.')
    .option(
      '--run-config-keys <a,b>',
      'the runConfig keys that the host reads; any other unread key is an error',
      (keys) => keys.split(',').map((key) => key.trim()),
    )
    .option('--strict', 'fail on warnings too')
    .addOption(formatOption())
    .action(async (path, flags) => (await import('./inspect-files.ts')).doctor(path, flags));

  addStepCommands(program.command('step').description('Record the outcome of the step that this is run in'));
}

function addStepCommands(step: Command): void {
  const decision = (name: 'complete' | 'fix' | 'fail', description: string): Command =>
    step
      .command(name)
      .description(description)
      .option('--summary <text>', 'what was done')
      .action(async (flags) => (await import('./step.ts')).decide({ ...flags, decision: name }));
  const withReason = (command: Command): Command =>
    command
      .option('--reason <text>', 'what is wrong')
      .option('--reason-file <file>', 'read the reason from a file');

  decision('complete', 'The step is done');
  withReason(decision('fix', 'Ask for a repair')).option(
    '--restart-from <job>',
    'the job to replay from (default: this one)',
  );
  withReason(decision('fail', 'The step cannot be done'));
  step
    .command('gate')
    .description("For an agent's stop hook: hold the agent while the step owes something, else end the step")
    .action(async () => (await import('./step.ts')).gate());
}
