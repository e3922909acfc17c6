import { runScript, type ScriptOutcome, toFunctionBody } from '@terminator-kit/browser';
import {
  AutomationError,
  type InferFields,
  objectSchema,
  readTextFile,
  type ToolCall,
  withTraits,
} from '@terminator-kit/core';
import {
  DEFAULT_SCRIPT_TIMEOUT_MS,
  envUpdates,
  fillJavaScript,
  findScriptFile,
  returnedObject,
  scriptInputs,
  stripTypes,
} from '@terminator-kit/scripting';
import { baseFolder } from '../files/places.ts';
import { defineTool, type DesktopAccess } from '../ui/context.ts';
import { AFTER_ACTION, rewriteShared, targetFields, windowFields } from '../ui/fields.ts';
import { chooseBrowser, inFrontTab } from './reach.ts';

const WRONG_LIMIT =
  'timeout_ms limits only the wait for the window. To limit the script, set script_timeout_ms.';

const scriptFields = {
  ...targetFields,
  ...windowFields,
  script: withTraits(
    { kind: 'script' },
    {
      type: 'string',
      description:
        'JavaScript or TypeScript. Its value is its last expression or `return`; null or undefined fails.',
    },
  ),
  script_file: withTraits({ kind: 'path' }, { type: 'string' }),
  env: withTraits(
    { variables: 'whole', holdsText: () => false },
    { type: 'object', description: 'Values for the script, as `env` and by name.' },
  ),
  working_directory: withTraits(
    { kind: 'path' },
    { type: 'string', description: 'Where to look for script_file first.' },
  ),
  include_logs: withTraits(
    { transient: true },
    {
      type: 'boolean',
      default: false,
      description: 'Give console output, and the value as it is instead of as a string.',
    },
  ),
  script_timeout_ms: {
    type: 'integer',
    minimum: 0,
    default: DEFAULT_SCRIPT_TIMEOUT_MS,
    description: 'A limit for the script; 0 is none.',
  },
} as const;

export type BrowserScriptArguments = Partial<InferFields<typeof scriptFields>>;

export const executeBrowserScript = defineTool({
  name: 'execute_browser_script',
  description:
    "Run a script in the browser's front tab. A selector or process chooses among browser windows.",
  effect: 'execute',
  input: objectSchema(scriptFields),
  listedArguments: [
    'script',
    'script_file',
    'env',
    'include_logs',
    'script_timeout_ms',
    'selector',
    'process',
  ],
  unusedArguments: [...AFTER_ACTION, 'outputs'],
  // Terminator's files use timeout_ms for the window alone, so it may lengthen the script's limit but never shorten it.
  rewrite: (args) =>
    rewriteShared(
      Number(args.timeout_ms) > DEFAULT_SCRIPT_TIMEOUT_MS
        ? { script_timeout_ms: args.timeout_ms, ...args }
        : args,
    ),
  async run(args, call) {
    const started = performance.now();
    const { value, logs, bytes, file } = await evaluateInBrowser(args, call);
    const reason = value == null ? `The script gave ${String(value)}` : reportedFailure(value);
    if (reason !== undefined) {
      throw new AutomationError('ScriptFailed', reason, {
        hint:
          value == null
            ? 'That counts as finding nothing. End a script that only acts with `true`.'
            : undefined,
        data: { error_type: 'script_execution_failure', result: value, ...(args.include_logs && { logs }) },
      });
    }
    const took = Math.round(performance.now() - started);
    const outlasted =
      ![0, targetFields.timeout_ms.default].includes(args.timeout_ms) && took > args.timeout_ms;
    const data = {
      ...(args.include_logs ? { result: value, logs } : { result: resultText(value) }),
      duration_ms: took,
      script_bytes: bytes,
      script_file: file ?? null,
      env_provided: args.env !== undefined,
      ...(outlasted && { warnings: [WRONG_LIMIT] }),
    };
    return {
      data,
      env: envUpdates(
        value,
        logs.map(([, ...parts]) => parts.join(' ')),
      ),
    };
  },
});

/** Runs the script, and leaves its value for the caller to judge. */
export async function evaluateInBrowser(
  args: BrowserScriptArguments,
  call: ToolCall & DesktopAccess,
): Promise<ScriptOutcome & { bytes: number; file?: string }> {
  if (!args.script === !args.script_file)
    throw new AutomationError(
      'InvalidArgument',
      'execute_browser_script takes exactly one of "script" and "script_file"',
    );
  const firstFolder = args.working_directory && baseFolder(args, call);
  const file = args.script_file ? findScriptFile(args.script_file, call, firstFolder) : undefined;
  const code = file ? readTextFile(file) : await fillJavaScript(args.script ?? '', call.dataIn?.script ?? []);
  const body = await compile(code, file?.endsWith('.ts') === true);
  const { env, variables, names } = scriptInputs(code, call, args.env);
  const values = { ...variables, ...env };
  const globals = { env, variables, ...Object.fromEntries(names.map((name) => [name, values[name]])) };

  const { progress } = call;
  const window = await chooseBrowser(await call.desktop(progress), args, call);
  const limit = { timeoutMs: args.script_timeout_ms || undefined, what: 'The script' };
  const outcome = await inFrontTab(window, progress, (tab) =>
    progress.within(limit, (limited) => runScript(tab, body, globals, limited)),
  );
  return { ...outcome, bytes: Buffer.byteLength(code), file };
}

export function resultText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? 'undefined');
}

/** What a script that says it failed gives as the reason. */
export function reportedFailure(value: unknown): string | undefined {
  const { success, status, message, error, reason } = returnedObject(value) ?? {};
  if (success !== false && status !== 'failed' && status !== 'error') return undefined;
  return `The script reported a failure: ${resultText(message ?? error ?? reason ?? value)}`;
}

async function compile(code: string, typed: boolean): Promise<string> {
  // `f<T>(x)` is JavaScript too, as two comparisons, so what may hold one is read as TypeScript first.
  const stripped = async (): Promise<string> => toFunctionBody(await stripTypes(code));
  if (typed || /\w<[\w[\]]+>\(/.test(code)) return stripped();
  return toFunctionBody(code).catch((error: unknown) => stripped().catch(() => Promise.reject(error)));
}
