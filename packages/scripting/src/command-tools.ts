import {
  AutomationError,
  type InferFields,
  objectSchema,
  readTextFile,
  tailOf,
  type Tool,
  type ToolArguments,
  type ToolCall,
  toolFamily,
  type ToolResult,
  withTraits,
} from '@terminator-kit/core';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  DEFAULT_SCRIPT_TIMEOUT_MS,
  ENGINE_NAMES,
  type EngineName,
  runScript,
  type ScriptContext,
} from './engines.ts';
import { fillCommand } from './data/commands.ts';
import { envUpdates, returnedObject } from './script-inputs.ts';
import { findScriptFile } from './script-source.ts';
import { DEFAULT_SHELL, runShell, SHELL_NAMES } from './shell.ts';

const defineTool = toolFamily<ScriptContext>();

const CUT_SHORT = 'The script ended with timers or calls still under way, and they were stopped. Await them.';

const commandFields = {
  run: withTraits(
    { kind: 'script', formerNames: ['command', 'unix_command', 'windows_command', 'script'] },
    { type: 'string', description: 'The command, or with an engine the body of an async function.' },
  ),
  script_file: withTraits(
    { kind: 'path', formerNames: ['script_file_path'] },
    { type: 'string', description: 'A file to run instead of `run`.' },
  ),
  engine: {
    type: 'string',
    enum: ENGINE_NAMES,
    description: 'Runs the code with `desktop`, `env`, `log` and `sleep`. quickjs is a sandbox.',
  },
  shell: {
    type: 'string',
    enum: SHELL_NAMES,
    description: 'Without an engine. Default: bash, or powershell.',
  },
  working_directory: withTraits({ kind: 'path' }, { type: 'string' }),
  env: withTraits(
    { variables: 'whole', holdsText: ({ engine }) => !engine },
    { type: 'object', description: "A shell's environment variables, or additions to a script's `env`." },
  ),
  include_logs: withTraits({ transient: true }, { type: 'boolean', default: true }),
  timeout_ms: withTraits(
    { logged: true },
    {
      type: 'integer',
      minimum: 0,
      default: DEFAULT_SCRIPT_TIMEOUT_MS,
      description: '0 is no limit.',
    },
  ),
  fail_on_error: {
    type: 'boolean',
    description: "Stop and fail at a shell's first failing command. Default: false, but true in a sequence.",
  },
} as const;

type CommandArguments = InferFields<typeof commandFields>;
type CommandCall = ScriptContext & ToolCall;

function checkOneSource({ run, script_file }: ToolArguments): { argument: string; message: string }[] {
  return (run === undefined) === (script_file === undefined)
    ? [{ argument: 'run', message: 'give exactly one of "run" and "script_file"' }]
    : [];
}

const runCommand = defineTool({
  name: 'run_command',
  description:
    'Run a shell command, or a JavaScript, TypeScript or Python script that can drive the desktop.',
  effect: 'execute',
  input: objectSchema(commandFields),
  unusedArguments: ['include_monitor_screenshots'],
  rewrite({ command, windows_command, unix_command, script, ...args }) {
    const run =
      args.run ?? (process.platform === 'win32' ? windows_command : unix_command) ?? command ?? script;
    return run === undefined ? args : { ...args, run };
  },
  check: checkOneSource,
  run: (args, call) => (args.engine ? runInEngine(args.engine, args, call) : runInShell(args, call)),
});

const { shell: _shell, fail_on_error: _failOnError, ...scriptFields } = commandFields;

const runJavascript = defineTool({
  name: 'run_javascript',
  description: 'Run JavaScript in Node, as run_command does with the engine "javascript".',
  effect: 'execute',
  unlisted: true,
  input: objectSchema({ ...scriptFields, engine: { ...commandFields.engine, default: 'javascript' } }),
  rewrite: ({ script, script_file_path, ...args }) => ({
    ...(script !== undefined && { run: script }),
    ...(script_file_path !== undefined && { script_file: script_file_path }),
    ...args,
  }),
  check: checkOneSource,
  run: (args, call) => runInEngine(args.engine, args, call),
});

export function commandTools(context: ScriptContext): Tool[] {
  return [runCommand(context), runJavascript(context)];
}

async function runInEngine(
  engine: EngineName,
  args: InferFields<typeof scriptFields>,
  call: CommandCall,
): Promise<ToolResult> {
  const file = args.script_file === undefined ? undefined : findScriptFile(args.script_file, call);
  const script = {
    engine,
    code: file === undefined ? (args.run ?? '') : readTextFile(file),
    data: call.dataIn?.run,
    file,
    directory: workingDirectory(args.working_directory, call),
    env: args.env,
    timeoutMs: args.timeout_ms,
  };
  const {
    value: result = null,
    updates,
    cutShort,
    logs,
    stderr,
    images,
  } = await runScript(script, call, call);
  const { status, message, error } = returnedObject(result) ?? {};
  if (status === 'failed' || status === 'error') {
    const reason = message ?? error ?? `The script returned the status "${status}"`;
    throw new AutomationError('ScriptFailed', typeof reason === 'string' ? reason : JSON.stringify(reason), {
      data: { result, logs, stderr },
    });
  }
  return {
    data: {
      mode: 'engine',
      engine,
      result,
      ...(args.include_logs && { logs, stderr }),
      ...(cutShort && { warnings: [CUT_SHORT] }),
    },
    ...(images.length > 0 && { images }),
    env: { ...updates, ...envUpdates(result, logs) },
  };
}

async function runInShell(args: CommandArguments, call: CommandCall): Promise<ToolResult> {
  const { shell = DEFAULT_SHELL, run = '', script_file } = args;
  const { command, variables, flags } = await fillCommand(shell, run, call.dataIn?.run ?? []);
  const source = script_file === undefined ? { command } : { file: findScriptFile(script_file, call) };
  const directory = workingDirectory(args.working_directory, call);
  const added = Object.entries(args.env ?? {}).map(
    ([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)] as const,
  );
  const env = {
    ...((await call.environment?.(call)) ?? process.env),
    ...Object.fromEntries(added),
    ...variables,
  };
  const limit = { timeoutMs: args.timeout_ms || undefined, what: 'The command' };
  const ran = await call.progress.within(limit, (progress) =>
    runShell({ shell, source, directory, env, flags, strict: args.fail_on_error }, progress),
  );
  const data = { ...ran, command: source.file ?? run, shell, working_directory: directory };
  if (ran.exit_status === 0) return { data, env: data };
  const lastWords = tailOf(ran.stderr.trim(), 500);
  const problem = `The command exited with status ${ran.exit_status}${lastWords && `: ${lastWords}`}`;
  if (args.fail_on_error) throw new AutomationError('ScriptFailed', problem, { data });
  const advice = args.fail_on_error === false ? '' : ' (set fail_on_error to make this a failure)';
  return { data: { ...data, warnings: [problem + advice] }, env: data };
}

function workingDirectory(given: string | undefined, call: ToolCall): string {
  if (given === undefined) return process.cwd();
  const candidates = [resolve(given), resolve(call.directory ?? '.', given)];
  const found = candidates.find((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory());
  if (found) return found;
  throw new AutomationError('NotFound', `The working_directory ${given} is not a folder`);
}
