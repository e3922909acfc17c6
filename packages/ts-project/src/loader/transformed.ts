import type { SourceMapPayload } from 'node:module';

// Every replacement is as long as the word that it replaces, so that no line or column moves.
/** Stands for `require` where that was an import: a file may declare a `require` of its own. */
export const IMPORTED = '$static';
/** Stands for the keyword in `import()` and `import.meta`. */
export const IMPORT = '$mport';

/** What tsconfig says about how decorators are called. */
export interface DecoratorOptions {
  experimentalDecorators?: boolean;
  emitDecoratorMetadata?: boolean;
  useDefineForClassFields?: boolean;
}

export interface Transformed {
  source: string;
  /** CommonJS, with every line where it was, unless it is `lowered`. */
  code: string;
  /** What TypeScript's compiler first made of the source, if that was needed. */
  lowered?: { text: string; map: SourceMapPayload };
  /** What its import statements name, in order, less those that bring only types. */
  imports: string[];
}
