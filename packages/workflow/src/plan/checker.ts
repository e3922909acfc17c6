import {
  checkSchema,
  convertToSchema,
  type DataPath,
  type Diagnostic,
  didYouMean,
  type Fields,
  type InferFields,
  isRecord,
  objectSchema,
  type ObjectSchema,
  type Position,
} from '@terminator-kit/core';
import type { SequenceSource } from './source.ts';
import { spelledFor } from './spellings.ts';

type Places = Pick<SequenceSource, 'locate' | 'spellingAt' | 'keepAsText'>;

const schemas = new WeakMap<Fields, ObjectSchema>();

/** Collects what is wrong with one sequence, each problem with its place. */
export class Checker {
  readonly diagnostics: Diagnostic[];
  readonly source: Places;
  readonly #prefix: DataPath;

  constructor(source: Places, diagnostics: Diagnostic[] = [], prefix: DataPath = []) {
    this.source = source;
    this.diagnostics = diagnostics;
    this.#prefix = prefix;
  }

  /** For a sequence written inside this one. */
  below(path: DataPath): Checker {
    const source: Places = {
      locate: (inner, part) => this.source.locate([...path, ...inner], part),
      spellingAt: (inner) => this.source.spellingAt([...path, ...inner]),
      keepAsText: (inner) => this.source.keepAsText([...path, ...inner]),
    };
    return new Checker(source, this.diagnostics, [...this.#prefix, ...path]);
  }

  error(path: DataPath, message: string): void {
    this.#add('error', path, message, this.source.locate(path));
  }

  warn(path: DataPath, message: string): void {
    this.#add('warning', path, message, this.source.locate(path, 'key'));
  }

  /** The well-formed fields of a map. The others are reported and left out, so that checking can go on. */
  async read<F extends Fields>(value: unknown, fields: F, path: DataPath): Promise<InferFields<F>> {
    const known: Record<string, unknown> = {};
    if (!isRecord(value)) this.error(path, `Expected a map with keys such as "${Object.keys(fields)[0]}".`);
    for (const [key, field] of Object.entries(isRecord(value) ? value : {})) {
      const schema = Object.hasOwn(fields, key) ? fields[key] : undefined;
      if (!schema)
        this.warn([...path, key], `The key "${key}" is ignored.${didYouMean(key, Object.keys(fields))}`);
      else if (field != null)
        known[key] = convertToSchema(spelledFor(schema, field, [...path, key], this.source), schema);
    }
    if (!schemas.has(fields)) schemas.set(fields, objectSchema(fields));
    for (const problem of await checkSchema(schemas.get(fields) as ObjectSchema, known)) {
      this.error([...path, ...problem.path], `"${problem.path.join('.')}" ${problem.message}.`);
      Reflect.deleteProperty(known, problem.path[0] ?? '');
    }
    return known as InferFields<F>;
  }

  #add(level: Diagnostic['level'], path: DataPath, message: string, position: Position | undefined): void {
    const place = [...this.#prefix, ...path].map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`));
    const named = position || place.length === 0 ? message : `${place.join('').slice(1)}: ${message}`;
    this.diagnostics.push({ level, message: named, position });
  }
}
