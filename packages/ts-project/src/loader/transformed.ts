// Every replacement is as long as the word that it replaces, so that no line or column moves.
/** Stands for `require` where that was an import: a file may declare a `require` of its own. */
export const IMPORTED = '$static';
/** Stands for the keyword in `import()` and `import.meta`. */
export const IMPORT = '$mport';

export interface Transformed {
  source: string;
  /** CommonJS, with every line where it was. */
  code: string;
  /** What its import statements name, in order, less those that bring only types. */
  imports: string[];
}
