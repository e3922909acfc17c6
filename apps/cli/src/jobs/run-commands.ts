import { addServeFlags } from '@terminator-kit/mcp-server/flags';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { addLimitOptions, formatOption } from './engine-commands.ts';
import { addSecretOptions, repeated, secretOptions } from './secret-options.ts';
import { AGENTS, TEMPLATE_NAMES, writeStarter } from '@terminator-kit/job-starter';

const RUN = "the run's key or id";

function aboutRun(command: Command): Command {
  return command.option('-w, --workspace <name>', 'needed when the key exists in several workspaces');
}

function asRequest(command: Command): Command {
  return aboutRun(command)
    .option('--run-id <id>', 'act only on the attempt with this id')
    .option('--reason <text>', "kept in the run's record");
}

function aboutProject(command: Command): Command {
  return command
    .addOption(new Option('--runner <agent>', 'the agent (default: the first one installed)').choices(AGENTS))
    .option(
      '--install <command>',
      "installs dependencies in a new worktree (default: from the project's files)",
    )
    .option('--test <command>', "runs the tests (default: from the project's files)")
    .option('--lint <command>', "checks the style; '' for none (default: from the project's files)");
}

function lineCount(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number of lines.');
  return Number(text);
}

/** The commands around the engine. */
export function addRunCommands(program: Command): void {
  program
    .command('list-workflow-statuses')
    .description('List the runs of every session, newest first')
    .option('-w, --workspace <name>', 'only this workspace')
    .option('--here', 'only the runs of this repository')
    .option('--reconcile', 'first record runs whose process is gone as interrupted')
    .addOption(formatOption())
    .action(async (options) => (await import('./statuses.ts')).listStatuses(options));

  aboutRun(program.command('show'))
    .description("Show a run's prompt, jobs, repairs and changed files, and what to type next")
    .argument('<run>', RUN)
    .addOption(formatOption())
    .action(async (run, options) => (await import('./show.ts')).showRun(run, options));

  aboutRun(program.command('logs'))
    .description("Print a run's output")
    .argument('<run>', RUN)
    .option('-f, --follow', 'keep printing until the run ends, and exit with its code')
    .addOption(new Option('--failed', 'only the steps that failed').conflicts('follow'))
    .option('-j, --job <id>', 'only this job')
    .option('-n, --tail <lines>', 'only the last lines', lineCount)
    .action(async (run, options) => (await import('./logs.ts')).printLogs(run, options));

  aboutRun(program.command('report'))
    .description('Write a run as one HTML page, or as JUnit XML')
    .argument('<run>', RUN)
    .option('-o, --output <file>', 'the page (default: RUN.report.html, unless --junit is given)')
    .option('--junit <file>', 'the XML')
    .action(async (run, options) => (await import('./report.ts')).reportRun(run, options));

  asRequest(program.command('stop-workflow'))
    .description('Ask a run to stop: its step is ended and its post steps run')
    .argument('[runKey]', RUN)
    .action(async (run, options) => (await import('./control.ts')).controlRun('stop', run, options));

  asRequest(program.command('control-workflow'))
    .description('Ask a run to pause between steps, resume or stop')
    .addArgument(new Argument('<action>').choices(['pause', 'resume', 'stop']))
    .argument('[runKey]', RUN)
    .action(async (action, run, options) => (await import('./control.ts')).controlRun(action, run, options));

  addSecretOptions(addLimitOptions(aboutRun(program.command('recover-workflow'))))
    .description('Resume a failed or interrupted run, without redoing its finished jobs')
    .argument('<runKey>', RUN)
    .option('-j, --job <id>', 'resume at this job instead')
    .option('--accept-changes', 'go on although HEAD or files have changed since the run ended')
    .option(
      '--from-failed-step',
      "go on at a hosted job's failed step, in its kept workspace, with your latest edits",
    )
    .option('--runner <name>', 'use another runner for the replay')
    .option('--dry-run', 'print what would run, and change nothing')
    .option('--recovery-claim <id>', 'adopt the claim that a host has made')
    .action(async (run, options) =>
      (await import('./recover.ts')).recover(run, options, secretOptions(options)),
    );

  const review = (type: 'approve' | 'reject' | 'revise', description: string): Command =>
    addSecretOptions(addLimitOptions(aboutRun(program.command(type))))
      .description(description)
      .argument('<run>', RUN)
      .action(async (run, { prompt, ...flags }) =>
        (await import('./recover.ts')).recover(
          run,
          { ...flags, review: { type, prompt } },
          secretOptions(flags),
        ),
      );
  const comment = ['-p, --prompt <text>', 'what should change'] as const;
  review('approve', 'Let a waiting run go on').option(
    '--accept-changes',
    'although files have changed since',
  );
  review('reject', 'Send what a waiting run asks about back as a repair').requiredOption(...comment);
  review('revise', 'Send a finished run back to its agent, and judge it again')
    .requiredOption(...comment)
    .option('-j, --job <id>', 'start at this job')
    .option('--runner <name>', 'use another runner');

  aboutRun(program.command('diff'))
    .description('Show what a run changed in its worktree, committed or not')
    .argument('<run>', RUN)
    .option('--stat', 'only count the changes in each file')
    .action(async (run, options) => (await import('./diff.ts')).printDiff(run, options));

  addSecretOptions(aboutRun(program.command('merge')))
    .description("Merge a run's work, committed or not, into the checkout that launched it")
    .argument('<run>', RUN)
    .option('-m, --message <text>', "the commit's message (default: from the run's summary)")
    .option('--squash', 'land the work as one commit')
    .option('--include <path>', 'merge this ignored file or folder too (repeatable)', repeated)
    .option('--leave <path>', 'leave this ignored file or folder in the worktree (repeatable)', repeated)
    .option('--no-retest', 'do not run the judging jobs again when the target has moved on')
    .option('--force', 'merge work that did not pass')
    .addOption(new Option('--resolve', "hand a conflict to the run's agent, and retest").conflicts('pr'))
    .option('--pr', 'push the branch and open a pull request with gh instead')
    .action(async (run, options) => (await import('./merge.ts')).merge(run, options, secretOptions(options)));

  aboutRun(program.command('discard'))
    .description('Remove a run with its worktree and branch, after saying what would be lost')
    .argument('<run>', RUN)
    .option('-y, --yes', 'do not ask')
    .action(async (run, options) => (await import('./discard.ts')).discardNamed(run, options));

  program
    .command('prune')
    .description('Remove old runs with their worktrees and branches, but no unmerged or uncommitted work')
    .requiredOption('--older-than <age>', 'such as 30m, 12h, 7d or 2w')
    .option('-w, --workspace <name>', 'only this workspace')
    .option('--dry-run', 'only say what would go')
    .action(async (options) => (await import('./prune.ts')).prune(options));

  program
    .command('launch-process')
    .description('Start a shell command in a new tmux session or cmux workspace')
    .requiredOption('--command <shell string>', 'run by bash')
    .addOption(
      new Option('--launcher <launcher>', 'default: cmux inside cmux, else tmux').choices(['tmux', 'cmux']),
    )
    .option('--name <name>', 'of the session or workspace')
    .option('--cwd <directory>', 'where the command starts')
    .action(async (options) =>
      console.log(await (await import('@terminator-kit/job-runner')).launchProcess(options)),
    );

  program
    .command('continue-launch', { hidden: true })
    .argument('<directory>')
    .action(async (directory) => (await import('./recover.ts')).takeOverLaunch(directory));

  aboutProject(program.command('init'))
    .description('Write a workflow in which an agent implements a task and repairs it until the tests pass')
    .argument('[file]', 'where to write it (default: TEMPLATE.workflow.yml)')
    .addOption(
      new Option('--template <name>', 'the kind of work (default: implement)').choices(TEMPLATE_NAMES),
    )
    .option('--ci [file]', 'judge with a file of .github/workflows (default: ci.yml or test.yml)')
    .action(async (file, options) => console.log(await writeStarter(file, options)));

  addSecretOptions(addLimitOptions(aboutProject(program.command('fix'))))
    .description(
      'Prove that a recording shows a bug, and have an agent repair it until that and the tests pass',
    )
    .requiredOption('--recording <file>', 'a sequence that ends with a check of what should be on screen')
    .requiredOption('-p, --prompt <text>', 'what is wrong')
    .option('--build <command>', 'builds the application before each replay')
    .option('--name <name>', "the run's name (default: fix-RECORDING)")
    .option('-w, --workspace <name>', 'the registry namespace')
    .option('--dry-run', 'print the plan and its commands, and run nothing')
    .action(async ({ recording, build, install, test, lint, runner, secret, secretFile, ...flags }) => {
      const { writeFixWorkflow } = await import('@terminator-kit/job-starter/fix');
      const hasSecrets = (secret ?? secretFile) !== undefined;
      const written = await writeFixWorkflow({ recording, build, install, test, lint, runner, hasSecrets });
      const options = { ...written, ...flags, ...secretOptions({ secret, secretFile }) };
      process.exitCode = await (await import('./run-in-terminal.ts')).runInTerminal(options);
    });

  addServeFlags(program.command('mcp-serve'))
    .description('Serve the workflow tools over MCP')
    .action(async (flags) => (await import('./mcp-serve.ts')).serveWorkflowTools(flags));
}
