import type { Ajv, ErrorObject, ValidateFunction } from 'ajv';
import type { DataPath } from '../diagnostics.ts';

/** The part of JSON Schema that tool arguments use. It has no unions: some MCP clients reject them. */
export interface Schema {
  readonly type?: 'string' | 'number' | 'integer' | 'boolean' | 'array' | 'object';
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly default?: unknown;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly minLength?: number;
  readonly items?: Schema;
  readonly properties?: Fields;
  readonly required?: readonly string[];
  readonly additionalProperties?: boolean | Schema;
}

export type Fields = Readonly<Record<string, Schema>>;

export interface ObjectSchema<F extends Fields = Fields, R extends string = string> extends Schema {
  readonly type: 'object';
  readonly properties: F;
  readonly required: readonly R[];
}

interface Scalars {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  object: Record<string, unknown>;
}

/** The type of the values that a schema accepts. */
export type Infer<S> = S extends { enum: readonly (infer Option)[] }
  ? Option
  : S extends { items: infer Item }
    ? Infer<Item>[]
    : S extends { properties: infer F }
      ? InferFields<F, S extends { required: readonly (infer R)[] } ? R : never>
      : S extends { type: infer T extends keyof Scalars }
        ? Scalars[T]
        : unknown;

type Present<F, R> = {
  [K in keyof F]: K extends R ? K : F[K] extends { default: unknown } ? K : never;
}[keyof F];

/** Fields that are required or have a default are always present. */
export type InferFields<F, R = never> = { -readonly [K in Present<F, R>]: Infer<F[K]> } & {
  -readonly [K in Exclude<keyof F, Present<F, R>>]?: Infer<F[K]>;
};

export function objectSchema<const F extends Fields, const R extends keyof F & string = never>(
  properties: F,
  required: readonly R[] = [],
): ObjectSchema<F, NoInfer<R>> {
  return { type: 'object', properties, required };
}

export interface SchemaProblem {
  path: DataPath;
  message: string;
}

let ajv: Promise<Ajv> | undefined;
const compiled = new WeakMap<object, ValidateFunction>();

/** Checks `value`, filling in the schema's defaults. Ajv loads, and a schema compiles, on first use. */
export async function checkSchema(schema: object, value: unknown): Promise<SchemaProblem[]> {
  let validate = compiled.get(schema);
  if (!validate) {
    ajv ??= import('ajv').then(
      (loaded) =>
        new loaded.default.Ajv({
          allErrors: true,
          useDefaults: true,
          strict: false,
          meta: false,
          validateSchema: false,
          // Most schemas check one value, so compiling costs more than checking.
          code: { optimize: false },
        }),
    );
    compiled.set(schema, (validate = (await ajv).compile(schema)));
  }
  return validate(value) ? [] : (validate.errors ?? []).map(toProblem);
}

function toProblem({ instancePath, keyword, params, message }: ErrorObject): SchemaProblem {
  const path = instancePath
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  if (keyword === 'required')
    return { path: [...path, String(params.missingProperty)], message: 'is required' };
  if (keyword === 'enum')
    return { path, message: `must be one of ${(params.allowedValues as unknown[]).join(', ')}` };
  return { path, message: message ?? 'is not valid' };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
