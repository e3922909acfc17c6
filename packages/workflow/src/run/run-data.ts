import { isRecord, type SequenceView } from '@terminator-kit/core';
import { renderSelectors } from '../language/selectors.ts';
import { type Context, memberOf } from '../language/values.ts';

type Values = Record<string, unknown>;

export interface StartingValues {
  defaults: Values;
  inputs: Values;
  selectors: Values;
  /** Saved by an earlier run, or handed down by the enclosing sequence. */
  env: Values;
  /** How the numbers among the defaults and inputs were spelt in the file. */
  typed: Values;
}

/** The values that templates, conditions and scripts read, and that steps add to. */
export class RunData implements SequenceView {
  /** It has no prototype, so that a step may use any key. */
  readonly env: Values = Object.create(null) as Values;
  /** For scripts: an object given as an input keeps the parts of its default that it does not mention. */
  readonly variables: Values;
  readonly selectors: Values;
  readonly scriptsBasePath: string | undefined;
  /** How many sequences enclose this one. */
  readonly nesting: number;
  readonly fromFile: boolean;
  /** It is a TypeScript workflow, or part of a step of one. */
  readonly inCode: boolean;
  readonly typed: Values;
  /** The inputs of the nested sequence that is about to run, as text. */
  handedOn: unknown;
  readonly #effective: Values;
  readonly #own: Set<string>;
  #changes: Values | undefined;

  constructor(
    values: StartingValues,
    place: { scriptsBasePath?: string; nesting: number; fromFile: boolean; inCode: boolean },
  ) {
    const { defaults, inputs, selectors, env } = values;
    Object.assign(this.env, inputs, env, { inputs });
    this.#own = new Set(['inputs', ...Object.keys(inputs)]);
    this.#effective = { ...defaults, ...inputs };
    this.variables = deepMerge(defaults, inputs);
    this.selectors = selectors;
    this.typed = { ...values.typed };
    this.scriptsBasePath = place.scriptsBasePath;
    this.nesting = place.nesting;
    this.fromFile = place.fromFile;
    this.inCode = place.inCode;
  }

  setEnv(values: Values): void {
    if (Object.keys(values).length === 0) return;
    Object.assign(this.env, values);
    for (const name of Object.keys(values)) {
      Reflect.deleteProperty(this.typed, name);
      this.#own.add(name);
    }
    this.#changes = { ...this.#changes, ...values };
  }

  /** Whether this run was given the value or set it, and did not merely start with it. */
  hasOwn(name: string): boolean {
    return this.#own.has(name);
  }

  /** What has been set since this was last asked, if anything. */
  takeChanges(): Values | undefined {
    const changes = this.#changes;
    this.#changes = undefined;
    return changes;
  }

  readonly #typedOf: Context = (name) =>
    ['env', 'variables', 'inputs'].includes(name) ? this.typed : memberOf(this.typed, name);

  readonly #values: Context = Object.assign((name: string) => this.#valueOf(name), { typed: this.#typedOf });

  readonly context: Context = Object.assign(
    (name: string) => (name === 'selectors' ? this.#filledSelectors() : this.#valueOf(name)),
    { typed: this.#typedOf },
  );

  /** Each is filled in when it is read, so that one which lacks a value fails only the step that uses it. */
  #filledSelectors(): Values {
    const getters = Object.entries(this.selectors).map(([name, selector]) => [
      name,
      { enumerable: true, get: () => renderSelectors(selector, this.#values) },
    ]);
    return Object.defineProperties({}, Object.fromEntries(getters) as PropertyDescriptorMap);
  }

  #valueOf(name: string): unknown {
    if (name === 'env') return this.env;
    if (name === 'variables' || name === 'inputs') return this.#effective;
    return name in this.env ? this.env[name] : memberOf(this.#effective, name);
  }
}

function deepMerge(base: Values, over: Values): Values {
  const merged = Object.entries(over).map(([key, value]) => {
    const under = memberOf(base, key);
    return [key, isRecord(under) && isRecord(value) ? deepMerge(under, value) : value] as const;
  });
  return { ...base, ...Object.fromEntries(merged) };
}
