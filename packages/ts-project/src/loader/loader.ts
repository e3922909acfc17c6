import type { Position } from '@terminator-kit/core';
import { messageOf, readTextFile } from '@terminator-kit/core/basics';
import { createRequire, isBuiltin } from 'node:module';
import { basename, dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { dependenciesOf, type Project } from '../project.ts';
import { type SuppliedModule, suppliedModules } from '../supplied.ts';
import {
  importInstead,
  MissingModule,
  requirePackage,
  requireSupplied,
  supplyToPackages,
} from './packages.ts';
import { fileResolver } from './resolve.ts';
import { TransformedFiles } from './transformed-files.ts';
import { IMPORT, IMPORTED, type Transformed } from './transformed.ts';

const SCRIPT = /\.[cm]?[jt]s$/i;

interface Loaded extends Transformed {
  module: { exports: unknown; id: string; filename: string };
}

/**
 * Loads a project's files as Bun and tsx do. Each may use both `import` and `require`, `__dirname` and
 * `import.meta`, and a top-level `await`. Installed packages are left to Node.
 */
export class Loader {
  readonly #files = new Map<string, Loaded>();
  readonly #json = new Map<string, unknown>();
  /** Imports under way, which a second `import()` of the same file must wait for. */
  readonly #pending = new Map<string, Promise<unknown>>();
  readonly #supplied: Map<string, SuppliedModule>;
  readonly #ownFile: ReturnType<typeof fileResolver>;
  readonly #transformed: TransformedFiles;
  readonly #entry: string;

  constructor({ entry, folder }: Project) {
    this.#entry = entry;
    this.#transformed = new TransformedFiles(entry);
    this.#supplied = suppliedModules(dependenciesOf(folder).all);
    this.#ownFile = fileResolver(entry);
    supplyToPackages(this.#supplied);
  }

  /** The project's files that have been loaded. */
  get files(): string[] {
    return [...this.#files.keys(), ...this.#json.keys()];
  }

  mentions(pattern: RegExp): boolean {
    return [...this.#files.values()].some(({ source }) => pattern.test(source));
  }

  /** The frames of a stack that are in the project's own files, innermost first. */
  positionsIn(stack: string): Position[] {
    return stack.split('\n').flatMap((frame) => {
      const [, place = '', line, column] = /^(.*?):(\d+)(?::(\d+))?\)?$/.exec(frame) ?? [];
      const found = [...this.#files].find(([file]) => place.endsWith(file));
      if (!found) return [];
      return {
        file: found[0],
        ...this.#transformed.originalPlace(...found, Number(line), Number(column ?? 1)),
      };
    });
  }

  /** Gives what the project's entry exports. */
  async load(): Promise<unknown> {
    const exported = await this.#import(this.#entry, this.#entry);
    this.#transformed.keep();
    return exported;
  }

  async #import(name: string, from: string): Promise<unknown> {
    const file = this.#fileFor(name, from);
    if (file === undefined || !SCRIPT.test(file)) {
      try {
        return this.#require(name, from);
      } catch (error) {
        return importInstead(error, name, from);
      }
    }
    if (!this.#files.has(file)) await this.#evaluateWithImports(this.#register(file));
    return this.#files.get(file)?.module.exports;
  }

  async #evaluateWithImports(loaded: Loaded): Promise<void> {
    const file = loaded.module.filename;
    const imported = new Map<string, unknown>();
    for (const name of loaded.imports) {
      try {
        imported.set(name, await this.#import(name, file));
      } catch (error) {
        if (!(error instanceof MissingModule) || error.importer !== file) throw error;
        const before = loaded.code.slice(0, loaded.code.indexOf(`${IMPORTED}('${name}')`));
        const { line } = this.#transformed.originalPlace(file, loaded, before.split('\n').length, 1);
        throw Object.assign(error, { position: { file, line, column: 1 } });
      }
    }
    await this.#evaluate(loaded, 'async ', (name) => imported.get(name));
  }

  async #importLater(name: string, from: string): Promise<unknown> {
    const key = this.#fileFor(name, from) ?? name;
    if (!this.#pending.has(key)) this.#pending.set(key, this.#import(name, from));
    const exports = await this.#pending.get(key);
    const fields = Object(exports) as { __esModule?: boolean };
    return fields.__esModule ? exports : { ...fields, default: exports };
  }

  #require(name: string, from: string): unknown {
    const supplied = this.#supplied.get(name);
    if (supplied) return requireSupplied(supplied);
    const file = this.#fileFor(name, from);
    if (file === undefined) return requirePackage(name, from);
    if (/\.json$/i.test(file)) return this.#readJson(file);
    if (!SCRIPT.test(file)) return createRequire(from)(file);
    if (!this.#files.has(file)) this.#evaluate(this.#register(file), '', (next) => this.#require(next, file));
    return this.#files.get(file)?.module.exports;
  }

  #fileFor(name: string, from: string): string | undefined {
    if (this.#supplied.has(name) || isBuiltin(name)) return undefined;
    const own = this.#ownFile(name, from);
    if (own) return own;
    try {
      // A package of the same workspace may be TypeScript too.
      const file = createRequire(from).resolve(name);
      return /\.[cm]?ts$/i.test(file) ? file : undefined;
    } catch {
      return undefined;
    }
  }

  #register(file: string): Loaded {
    const transformed = this.#transformed.get(file);
    // In a circle of imports, another file gets these exports before they are filled in.
    const isModule = transformed.code.includes('Object.defineProperty(exports, "__esModule"');
    const exports = isModule ? Object.defineProperty({}, '__esModule', { value: true }) : {};
    const loaded = { ...transformed, module: { exports, id: file, filename: file } };
    this.#files.set(file, loaded);
    return loaded;
  }

  #evaluate({ code, module }: Loaded, kind: 'async ' | '', imported: (name: string) => unknown): unknown {
    const { filename } = module;
    const folder = dirname(filename);
    const { resolve, cache } = createRequire(filename);
    const meta = { url: pathToFileURL(filename).href, filename, dirname: folder, main: false };
    const bunsMeta = { path: filename, dir: folder, file: basename(filename), env: process.env };
    const scope = {
      exports: module.exports,
      module,
      require: Object.assign((name: string) => this.#require(name, filename), {
        resolve,
        cache,
        main: undefined,
      }),
      __filename: filename,
      __dirname: folder,
      [IMPORTED]: imported,
      [IMPORT]: Object.assign((name: unknown) => this.#importLater(String(name), filename), {
        meta: { ...meta, ...bunsMeta },
      }),
    };
    // The inner function lets the file declare names of its own that are also those above.
    const body = `return (${kind}() => {\n${code}\n})();`;
    const run = compileFunction(body, Object.keys(scope), { filename, lineOffset: -1 });
    return run.apply(module.exports, Object.values(scope));
  }

  #readJson(file: string): unknown {
    try {
      if (!this.#json.has(file)) this.#json.set(file, JSON.parse(readTextFile(file)));
      return this.#json.get(file);
    } catch (error) {
      throw new SyntaxError(`${file} is not JSON: ${messageOf(error)}`, { cause: error });
    }
  }
}
