import { isRecord, parseJson, type ToolCall } from '@terminator-kit/core';

const RESERVED_NAMES = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export
  extends false finally for function if implements import in instanceof interface let new null package private
  protected public return static super switch this throw true try typeof undefined var void while with yield
  console require module exports process global globalThis window document __dirname __filename __proto__
  desktop log sleep env variables setEnv emit createStepEmitter createKVClient kv`.split(/\s+/),
);

/** Keys of a returned object that describe the script's run, and are not data for later steps. */
const UNMERGED_KEYS = new Set(['status', 'error', 'logs', 'duration_ms', 'set_env', 'env']);

type Values = Record<string, unknown>;

export interface ScriptInputs {
  env: Values;
  variables: Values;
  /** The keys of either that can be bare names. Where both have one, `env` gives the value. */
  names: string[];
}

const IDENTIFIERS = /[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
/** Any use of `env` but reading or setting `env.name`, and whatever can reach a name that is not written out. */
const OPEN_ENDED =
  /(?<!process\.)\benv\b(?!\.[\w$]+(?![\w$]|\s*\())|\b(?:eval|exec|arguments|globals|locals|vars|dir)\b/;

/** Leaves out the values that `code` cannot reach, so that a step's cost does not grow with the run before it. */
export function scriptInputs(code: string, call: ToolCall, envArgument: Values = {}): ScriptInputs {
  const { env: accumulated = {}, variables = {} } = call.sequence ?? {};
  const words = new Set(code.match(IDENTIFIERS));
  const wanted = OPEN_ENDED.test(code) ? Object.keys(accumulated) : [...words, 'ORG_TOKEN'];
  const reached = wanted.filter((name) => Object.hasOwn(accumulated, name));
  const env = { ...Object.fromEntries(reached.map((name) => [name, accumulated[name]])), ...envArgument };
  const names = Object.keys({ ...variables, ...env }).filter(
    (name) => name.match(IDENTIFIERS)?.[0] === name && !RESERVED_NAMES.has(name),
  );
  return { env, variables, names };
}

/** The object that a script returned, as itself or as JSON text. */
export function returnedObject(result: unknown): Record<string, unknown> | undefined {
  const value = typeof result === 'string' && /^\s*\{/.test(result) ? parseJson(result) : result;
  return isRecord(value) ? value : undefined;
}

/** What a script that succeeded adds to its sequence's `env`. */
export function envUpdates(result: unknown, logs: readonly string[]): Record<string, unknown> {
  const printed = logs.flatMap((line) => {
    const [, name, value] = /^::set-env name=(.+?)::(.*)$/s.exec(line) ?? [];
    return name === undefined ? [] : [[name, value] as const];
  });
  const returned = returnedObject(result) ?? {};
  return Object.fromEntries([
    ...printed,
    ...Object.entries(returnedObject(returned.set_env ?? returned.env) ?? {}),
    ...Object.entries(returned).filter(([name]) => !UNMERGED_KEYS.has(name)),
  ]);
}
