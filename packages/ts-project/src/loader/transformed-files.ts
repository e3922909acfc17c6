import {
  dataDirectory,
  digestOf,
  entryPath,
  packageVersion,
  readTextFile,
  writeAtomically,
} from '@terminator-kit/core/basics';
import { getTsconfig } from 'get-tsconfig';
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type * as Transformer from '../entries/workflow-transform.ts';
import type { DecoratorOptions, Transformed } from './transformed.ts';

const TRANSFORMER = 'workflow-transform';
/** Projects share 256 files of cache, so it never needs pruning. */
const SLOT_DIGITS = 2;
const MAY_DECORATE = /^(?=[^]*\bclass\b)[^]*(?<!['"])@/;

type Cached = Record<string, Omit<Transformed, 'source'>>;

const transformer = (): typeof Transformer =>
  createRequire(import.meta.url)(entryPath(TRANSFORMER)) as typeof Transformer;

function decoratorOptionsFor(file: string): DecoratorOptions {
  try {
    const { experimentalDecorators, emitDecoratorMetadata, useDefineForClassFields } =
      getTsconfig(dirname(file))?.config.compilerOptions ?? {};
    return { experimentalDecorators, emitDecoratorMetadata, useDefineForClassFields };
  } catch {
    // It may extend a package that is not installed, which must not stop a file that only looks decorated.
    return {};
  }
}

/** A project's files as JavaScript. Loading the compiler takes longer than a short run, so its results are kept. */
export class TransformedFiles {
  readonly #path: string;
  readonly #compiler = `${packageVersion()} ${statSync(entryPath(TRANSFORMER)).mtimeMs}`;
  readonly #earlier: Cached = {};
  readonly #used: Cached = {};
  #hasChanged = false;

  constructor(entry: string) {
    this.#path = join(dataDirectory(), 'terminator', 'typescript', `${digestOf(entry, SLOT_DIGITS)}.json`);
    try {
      this.#earlier = { ...(JSON.parse(readFileSync(this.#path, 'utf8')) as Cached) };
    } catch {
      // One that is missing or damaged is made again.
    }
  }

  get(file: string): Transformed {
    const source = readTextFile(file).replace(/^#!/, '//');
    const decorators = MAY_DECORATE.test(source) ? decoratorOptionsFor(file) : {};
    const key = digestOf(`${this.#compiler} ${JSON.stringify(decorators)} ${file} ${source}`);
    this.#hasChanged ||= !this.#earlier[key];
    return {
      source,
      ...(this.#used[key] = this.#earlier[key] ?? transformer().transformSource(file, source, decorators)),
    };
  }

  originalPlace(
    file: string,
    transformed: Transformed,
    line: number,
    column: number,
  ): { line: number; column: number } {
    return transformer().originalPlace(file, transformed, line, column);
  }

  keep(): void {
    try {
      if (this.#hasChanged) writeAtomically(this.#path, JSON.stringify(this.#used));
    } catch {
      // Without a writable home, each run compiles.
    }
  }
}
