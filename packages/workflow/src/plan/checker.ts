import {
  checkSchema,
  convertToSchema,
  type DataPath,
  type Diagnostic,
  type Fields,
  type InferFields,
  isRecord,
  judgeUnknownName,
  objectSchema,
  type ObjectSchema,
  type Position,
  type UnknownArgument,
} from '@terminator-kit/core';
import type { SequenceSource } from './source.ts';
import { spelledFor } from './spellings.ts';

type Places = Pick<SequenceSource, 'locate' | 'spellingAt' | 'keepAsText'>;

const schemas = new WeakMap<Fields, ObjectSchema>();

/** Collects what is wrong with one sequence, each problem with its place. */
export class Checker {
  readonly diagnostics: Diagnostic[];
  /** Those of the errors that are about an unknown key or argument. */
  readonly refusedNames: Diagnostic[];
  readonly source: Places;
  readonly fromFile: boolean;
  readonly #prefix: DataPath;

  constructor(source: Places, fromFile: boolean, within?: { outer: Checker; path: DataPath }) {
    this.source = source;
    this.fromFile = fromFile;
    this.diagnostics = within?.outer.diagnostics ?? [];
    this.refusedNames = within?.outer.refusedNames ?? [];
    this.#prefix = within ? [...within.outer.#prefix, ...within.path] : [];
  }

  /** For a sequence written inside this one. */
  below(path: DataPath, fromFile: boolean): Checker {
    const source: Places = {
      locate: (inner, part) => this.source.locate([...path, ...inner], part),
      spellingAt: (inner) => this.source.spellingAt([...path, ...inner]),
      keepAsText: (inner) => this.source.keepAsText([...path, ...inner]),
    };
    return new Checker(source, this.fromFile || fromFile, { outer: this, path });
  }

  error(path: DataPath, message: string): void {
    this.#add('error', path, message, this.source.locate(path));
  }

  warn(path: DataPath, message: string): void {
    this.#add('warning', path, message, this.source.locate(path, 'key'));
  }

  unknown({ path, message, refused }: UnknownArgument): void {
    if (!refused) return this.warn(path, message);
    this.refusedNames.push(this.#add('error', path, message, this.source.locate(path, 'key')));
  }

  /** Reports the keys of `map` that are not among `fields`. `meant` holds what they may be slips for. */
  checkKeys(map: Record<string, unknown>, fields: Fields, path: DataPath, meant?: readonly string[]): void {
    for (const [key, value] of Object.entries(map)) {
      if (Object.hasOwn(fields, key)) continue;
      const { matters, suggestion } = judgeUnknownName(key, {
        known: meant ?? Object.keys(fields),
        beside: map,
        fromFile: this.fromFile,
        isArgument: false,
      });
      const refused = matters && value != null;
      const problem = refused ? `There is no key "${key}".` : `The key "${key}" is ignored.`;
      this.unknown({ path: [...path, key], message: problem + suggestion, refused });
    }
  }

  /** The well-formed fields of a map. The others are reported and left out, so that checking can go on. */
  async read<F extends Fields>(
    value: unknown,
    fields: F,
    path: DataPath,
    meant?: readonly string[],
  ): Promise<InferFields<F>> {
    const known: Record<string, unknown> = {};
    if (!isRecord(value)) this.error(path, `Expected a map with keys such as "${Object.keys(fields)[0]}".`);
    else this.checkKeys(value, fields, path, meant);
    for (const [key, field] of Object.entries(isRecord(value) ? value : {})) {
      const schema = Object.hasOwn(fields, key) ? fields[key] : undefined;
      if (schema && field != null)
        known[key] = convertToSchema(spelledFor(schema, field, [...path, key], this.source), schema);
    }
    if (!schemas.has(fields)) schemas.set(fields, objectSchema(fields));
    for (const problem of await checkSchema(schemas.get(fields) as ObjectSchema, known)) {
      this.error([...path, ...problem.path], `"${problem.path.join('.')}" ${problem.message}.`);
      Reflect.deleteProperty(known, problem.path[0] ?? '');
    }
    return known as InferFields<F>;
  }

  #add(
    level: Diagnostic['level'],
    path: DataPath,
    message: string,
    position: Position | undefined,
  ): Diagnostic {
    const place = [...this.#prefix, ...path].map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`));
    const named = position || place.length === 0 ? message : `${place.join('').slice(1)}: ${message}`;
    const diagnostic = { level, message: named, position };
    this.diagnostics.push(diagnostic);
    return diagnostic;
  }
}
