import { LineCounter, type Scalar, visit } from 'yaml';
import type { Position } from '../diagnostics.ts';
import { parseSyntax } from './yaml-syntax.ts';

export interface ScalarEdit {
  /** Where the text stands, as `positionOf` gives it. */
  at: Position;
  from: string;
  to: string;
}

/**
 * Replaces texts in YAML or JSON, and leaves every other character as it is. Undefined if one is not where it is
 * said to be. `readable` is the same source with whatever YAML cannot read, such as JSON's comments, blanked out.
 */
export function replaceScalars(
  source: string,
  edits: readonly ScalarEdit[],
  readable = source,
): string | undefined {
  const lines = new LineCounter();
  const document = parseSyntax(readable.replace(/\r(?!\n)/g, '\n'), lines);
  if (Array.isArray(document)) return undefined;
  const wanted = new Map(edits.map((edit) => [`${edit.at.line}:${edit.at.column}`, edit]));
  const parts: string[] = [];
  let copied = 0;
  visit(document, {
    Scalar(key, scalar) {
      const [start = 0, end = 0] = scalar.range ?? [];
      const { line, col } = lines.linePos(start);
      const edit = wanted.get(`${line}:${col}`);
      if (key === 'key' || !edit || edit.from !== scalar.value) return;
      wanted.delete(`${line}:${col}`);
      parts.push(source.slice(copied, start), written(edit.to, scalar, source.slice(start, end)));
      copied = end;
    },
  });
  return wanted.size === 0 ? parts.join('') + source.slice(copied) : undefined;
}

function written(text: string, { type }: Scalar, old: string): string {
  const quoted =
    type === 'QUOTE_DOUBLE' || /[\p{Cc}\u2028\u2029]/u.test(text)
      ? JSON.stringify(text)
      : `'${text.replaceAll("'", "''")}'`;
  if (type !== 'BLOCK_FOLDED' && type !== 'BLOCK_LITERAL') return quoted;
  // A block holds its last line break, and its first line may hold a comment.
  return quoted + (/^\S+([ \t]+#.*)/.exec(old)?.[1] ?? '') + old.slice(old.trimEnd().length);
}
