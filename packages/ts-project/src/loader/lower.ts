import { packageRoot } from '@terminator-kit/core/basics';
import { parse } from 'acorn';
import { createRequire, type SourceMapPayload } from 'node:module';
import { join } from 'node:path';
import type { DecoratorOptions } from './transformed.ts';

const NAMESPACE = /(?<!\bdeclare\s+)\b(?:namespace|module)[ \t]+[\p{ID_Start}_$][\p{ID_Continue}$.]*\s*\{/u;
const USING = /\busing[ \t]+[\p{ID_Start}_$][\p{ID_Continue}$]*\s*[=:]/u;

export const ANYWHERE = {
  ecmaVersion: 'latest',
  allowAwaitOutsideFunction: true,
  allowReturnOutsideFunction: true,
  allowImportExportEverywhere: true,
} as const;

interface Compiler {
  transpileModule(source: string, options: object): { outputText: string; sourceMapText: string };
}

/** Sucrase drops every namespace without a word, and leaves decorators and `using` in its `code`. */
export function needsLowering(source: string, code: string): boolean {
  if (NAMESPACE.test(source) || USING.test(source)) return true;
  try {
    if (code.includes('@')) parse(code, { ...ANYWHERE, sourceType: 'module' });
    return false;
  } catch (error) {
    return code[(error as { pos: number }).pos] === '@';
  }
}

/** A file as plain JavaScript, by TypeScript's own compiler. That is slow to load, and moves lines. */
export function lower(
  file: string,
  source: string,
  decorators: DecoratorOptions,
): { text: string; map: SourceMapPayload } {
  const library = join(packageRoot(), 'dist', 'checker', 'typescript', 'library.cjs');
  const { outputText, sourceMapText } = (createRequire(file)(library) as Compiler).transpileModule(source, {
    fileName: file,
    compilerOptions: { ...decorators, target: 'es2022', module: 'preserve', sourceMap: true },
  });
  return { text: outputText, map: JSON.parse(sourceMapText) as SourceMapPayload };
}
