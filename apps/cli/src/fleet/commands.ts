import { isPlainName, requireTemporal } from '@terminator-kit/fleet';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseJsonObject } from '../desktop/option-values.ts';
import { addRowOptions } from '../desktop/row-options.ts';
import { repeated } from '../jobs/secret-options.ts';
import type { SubmitFlags } from './submit.ts';

/** Each attempt adds the submission to the run's history, which Temporal limits to 50 MB. */
const MAX_RETRIES = 20;
const MAX_SLOTS = 256;

export function addFleetCommands(program: Command): void {
  const fleet = program
    .command('fleet')
    .description('run sequences and job workflows on many machines, through a Temporal server')
    .hook('preAction', requireTemporal);
  const worker = fleet
    .command('worker')
    .description('take runs from the queue, and run them in this directory')
    .option('--slots <count>', 'how many runs at once', wholeNumber(1, MAX_SLOTS), 1)
    .addOption(
      new Option('--display <which>', 'a display for each run, or the one you are at').choices([
        'private',
        'current',
      ]),
    )
    .action(async (flags) => (await import('./worker.ts')).serveQueue(flags));
  const status = fleet
    .command('status')
    .description('show a run or a batch, or else the workers and the latest submissions')
    .argument('[id]', 'what submit printed', runId)
    .action(async (id, flags) => (await import('./status.ts')).showStatus(id, flags));
  const cancel = fleet
    .command('cancel')
    .description('end a run or a batch, and wait until its processes are gone')
    .argument('<id>', 'what submit printed', runId)
    .action(async (id, flags) => (await import('./status.ts')).cancel(id, flags));
  for (const command of [addSubmit(fleet), status, cancel])
    addServerOptions(command.option('--json', 'print only the result, as JSON, on standard output'));
  addServerOptions(worker);
}

function addSubmit(fleet: Command): Command {
  const submit = fleet
    .command('submit')
    .description('check a sequence or a job workflow, and queue it')
    .argument('<file>')
    .option('--inputs <json>', 'values for its variables or inputs: a JSON object, or @FILE', parseJsonObject)
    .option('--wait', 'wait for the end, and exit as the run would here')
    .option('--id <id>', 'names the submission; sent again under it, nothing runs twice', plainName)
    .option(
      '--retries <count>',
      'run it again after a failure or a lost worker',
      wholeNumber(0, MAX_RETRIES),
      0,
    )
    .option('--lost-after <seconds>', 'how long its worker may be silent', wholeNumber(2, 86_400), 60)
    .option('--secret <NAME>', "a variable of the worker's environment (repeatable)", repeated)
    .option('--include <path>', 'send this file or folder too (repeatable)', repeated)
    .option('--skip-type-check', "do not check a TypeScript workflow's types first")
    .option('-p, --prompt <text>', 'for a job workflow: its task')
    .option('--runner <name>', 'for a job workflow: which entry of its runner maps to use')
    .option('--job <id>', 'for a job workflow: run only this job and what it needs');
  return addRowOptions(submit).action(async (file: string, flags: SubmitFlags) => {
    // What was typed is not repeated: it may be the secret itself.
    if (flags.secret?.some((name) => !/^[A-Za-z_]\w*$/.test(name)))
      submit.error("error: --secret takes only a name. The value comes from the worker's environment.");
    await (await import('./submit.ts')).submit(file, flags);
  });
}

function addServerOptions(command: Command): void {
  command
    .optionsGroup('Temporal (or its TEMPORAL_* variables and temporal.toml):')
    .option('--address <host:port>', 'the server (default: 127.0.0.1:7233)')
    .option('--namespace <name>', '(default: default)')
    .option('--queue <name>', 'the task queue', plainName, 'terminator')
    .option('--api-key <key>', 'also turns TLS on; TEMPORAL_API_KEY keeps it out of the process list')
    .option('--tls', 'use TLS')
    .option('--tls-cert-path <file>', "this client's certificate")
    .option('--tls-key-path <file>', "this client's private key")
    .option('--tls-ca-path <file>', "the certificate of the server's authority")
    .option('--tls-server-name <name>', "the name in the server's certificate")
    .option('--profile <name>', 'a profile of temporal.toml');
}

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

function plainName(text: string): string {
  if (isPlainName(text)) return text;
  throw new InvalidArgumentError('Give up to 100 letters, digits, dots, dashes and underscores.');
}

/** A row's run is named by its batch, a slash and its key. */
function runId(text: string): string {
  return text.split('/').map(plainName).join('/');
}
