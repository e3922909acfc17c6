import { parse } from 'acorn';
import { SourceMap, type SourceMapPayload } from 'node:module';
import { type Options, transform } from 'sucrase';
import { ANYWHERE, lower, needsLowering } from './lower.ts';
import { type DecoratorOptions, IMPORT, IMPORTED, type Transformed } from './transformed.ts';

function optionsFor(file: string): Options {
  return {
    transforms: /\.[cm]?ts$/i.test(file) ? ['typescript', 'imports'] : ['imports'],
    disableESTransforms: true,
    preserveDynamicImport: true,
  };
}

export function transformSource(
  file: string,
  source: string,
  decorators: DecoratorOptions,
): Omit<Transformed, 'source'> {
  if (/\.c?js$/i.test(file) && !/\b(?:import|export)\b/.test(source)) return { code: source, imports: [] };
  const named = new Set(
    Array.from(source.matchAll(/\b(?:from|import)\s*['"]([^'"\n]+)['"]/g), ([, name]) => name),
  );
  const imports: string[] = [];
  try {
    const quick = transform(source, optionsFor(file));
    const lowered = needsLowering(source, quick.code) ? lower(file, source, decorators) : undefined;
    const { code } = lowered ? transform(lowered.text, optionsFor(file)) : quick;
    const marked = code.replace(/(?<![\w$.])require(?=\('([^'\n]+)'\);)/g, (word, name: string) =>
      named.has(name) && imports.push(name) ? IMPORTED : word,
    );
    return { code: /\bimport\s*[.(]/.test(marked) ? renameImportKeyword(marked) : marked, imports, lowered };
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number; column: number } };
    const problem = new SyntaxError(message.replace(/ \(\d+:\d+\)$/, ''));
    throw Object.assign(problem, {
      position: { file, line: loc?.line ?? 1, column: Math.max(1, loc?.column ?? 1) },
    });
  }
}

function renameImportKeyword(code: string): string {
  let renamed = code;
  const visit = (node: unknown): void => {
    if (typeof node !== 'object' || node === null) return;
    const { type, start } = node as { type?: string; start: number };
    if ((type === 'ImportExpression' || type === 'MetaProperty') && code.startsWith('import', start))
      renamed = renamed.slice(0, start) + IMPORT + renamed.slice(start + IMPORT.length);
    Object.values(node).forEach(visit);
  };
  visit(parse(code, ANYWHERE));
  return renamed;
}

/** The place in the user's file of one in the code that ran. Only a failure needs it. */
export function originalPlace(
  file: string,
  { source, code, lowered }: Transformed,
  line: number,
  column: number,
): { line: number; column: number } {
  if (source === code) return { line, column };
  const { sourceMap } = transform(lowered?.text ?? source, {
    ...optionsFor(file),
    filePath: file,
    sourceMapOptions: { compiledFilename: file },
  });
  const entry = new SourceMap(sourceMap as unknown as SourceMapPayload).findEntry(line - 1, column - 1);
  const at = 'originalLine' in entry && entry.originalLine === line - 1 ? entry.originalColumn : 0;
  const first = lowered && new SourceMap(lowered.map).findEntry(line - 1, at);
  return first && 'originalLine' in first
    ? { line: first.originalLine + 1, column: first.originalColumn + 1 }
    : { line, column: at + 1 };
}
