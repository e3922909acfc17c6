import { AutomationError, type DataPiece, type DataSpan, messageOf, replaceData } from '@terminator-kit/core';

interface Stretch {
  kind: 'string' | 'template' | 'regexp' | 'comment';
  start: number;
  end: number;
}

/**
 * Gives each piece of data to the script as a literal, or as part of the one that it stands in. A name bound to
 * it would not do for a key, an import or a function that is sent elsewhere as text.
 */
export async function fillJavaScript(code: string, spans: readonly DataSpan[]): Promise<string> {
  if (spans.length === 0) return code;
  // As in 'C:\{{ folder }}', a lone backslash before a value is one more character of the text.
  const data = spans.map(([start, end, value], index): DataSpan => {
    const written = code.slice(spans[index - 1]?.[1] ?? 0, start);
    return [/(?<!\\)(?:\\\\)*\\$/.test(written) ? start - 1 : start, end, value];
  });
  const outline = replaceData(code, data, () => '_');
  const stretches = await stretchesOf(outline);
  return replaceData(code, data, (piece) => {
    const { at, text } = piece;
    const kind = stretches.find(({ start, end }) => start <= at && at < end)?.kind;
    if (kind === undefined) return asLiteral(piece, outline.charAt(at + 1));
    if (kind === 'comment') return ' ';
    if (kind === 'template') return `\${"${escaped(text)}"}`;
    return kind === 'regexp' && text === '' ? '(?:)' : escaped(text);
  });
}

/** Nothing but letters and digits is left as it is, so no reading of the text around it can make code of it. */
function escaped(text: string): string {
  return text.replace(/\W/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function asLiteral({ text, value }: DataPiece, next: string): string {
  if (typeof value === 'string') return `"${escaped(text)}"`;
  if (typeof value === 'object' && value !== null) return `JSON.parse("${escaped(text)}")`;
  return next === '.' || Number(value) < 0 ? `(${String(value)})` : String(value);
}

async function stretchesOf(outline: string): Promise<Stretch[]> {
  const { tokenizer, tokTypes } = await import('acorn');
  const kinds = new Map<unknown, Stretch['kind']>([
    [tokTypes.string, 'string'],
    [tokTypes.template, 'template'],
    [tokTypes.invalidTemplate, 'template'],
    [tokTypes.regexp, 'regexp'],
  ]);
  const stretches: Stretch[] = [];
  const onComment = (_block: boolean, _text: string, start: number, end: number): void =>
    void stretches.push({ kind: 'comment', start, end });
  try {
    for (const { type, start, end } of tokenizer(outline, { ecmaVersion: 'latest', onComment })) {
      const kind = kinds.get(type);
      if (kind) stretches.push({ kind, start, end });
    }
  } catch (error) {
    throw new AutomationError('ScriptFailed', `SyntaxError: ${messageOf(error)}`);
  }
  return stretches;
}
