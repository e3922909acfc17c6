import type { ScriptJob } from '../protocol.ts';

export type ScriptSdk = { Desktop: new () => { screenshotToBase64Png(image: object): string } } & Record<
  string,
  unknown
>;

export interface ScriptScope {
  /** The script's globals and bare names, with their values. */
  bindings: Record<string, unknown>;
  updates: Record<string, unknown>;
}

/** The sandbox gets this function as source text, so it refers to nothing outside itself. */
export function createScriptScope(
  job: Pick<ScriptJob, 'env' | 'variables' | 'names' | 'globals'>,
  hostGlobals: Record<string, unknown>,
): ScriptScope {
  const { env, variables } = job;
  const updates = {};
  // A step's result is a list, and is also read as if it were its first item.
  for (const [name, items] of Object.entries(env)) {
    if (!name.endsWith('_result') || !Array.isArray(items) || typeof items[0]?.action !== 'string') continue;
    for (const [key, value] of Object.entries({ content: items[0].result, ...items[0] })) {
      if (!(key in items)) Object.defineProperty(items, key, { value });
    }
  }
  const values = { ...variables, ...env };
  const bindings = {
    ...Object.fromEntries(job.names.map((name) => [name, values[name]])),
    ...job.globals,
    ...hostGlobals,
    env,
    variables,
    setEnv(changes: Record<string, unknown>): void {
      Object.assign(env, changes);
      Object.assign(updates, changes);
    },
  };
  return { bindings, updates };
}

/**
 * The code starts on the second line. Its block lets it redeclare any name with `const`, while `var x = x`
 * still sees the given value.
 */
export function asFunctionSource(code: string, names: string[]): string {
  return `(async function (${names.join(', ')}) { {\n${code}\n} })`;
}
