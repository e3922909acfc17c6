import type { RE2JS } from 're2js';

/** What `\s` and `.` mean in JavaScript. RE2 knows only ASCII's spaces, and only `\n` as a line break. */
const LINE_BREAKS = String.raw`\n\r\x{2028}\x{2029}`;
const SPACES = String.raw`${LINE_BREAKS}\t\v\f \x{a0}\x{1680}\x{2000}-\x{200a}\x{202f}\x{205f}\x{3000}\x{feff}`;
const OUTSIDE_CLASSES: Record<string, string> = {
  '\\s': `[${SPACES}]`,
  '\\S': `[^${SPACES}]`,
  '.': `[^${LINE_BREAKS}]`,
};

export interface Engine {
  test(text: string): boolean;
  /** The start and end of each match. */
  spans(text: string): [number, number][];
}

export function nativeEngine(pattern: RegExp): Engine {
  const everywhere = new RegExp(pattern, `${pattern.flags}g`);
  return {
    test: (text) => pattern.test(text),
    spans: (text) =>
      Array.from(text.matchAll(everywhere), ({ index, 0: found }) => [index, index + found.length]),
  };
}

/** Undefined for a pattern that RE2 lacks the means for, or would read in another way. */
export function linearEngine({ source, ignoreCase, unicode }: RegExp, re2: typeof RE2JS): Engine | undefined {
  const pieces = source.match(/\[(?:\\.|[^\\\]])*\]|\\.|./gs) ?? [];
  const differs = (piece: string): boolean =>
    /^\[\^?\]$|^\[.*(?:\\S|\[:)/s.test(piece) ||
    /\\[1-9AzQECak]/.test(piece.replaceAll('\\\\', '')) ||
    (!unicode && /\\p/i.test(piece));
  if (pieces.some(differs)) return undefined;
  const translated = pieces.map((piece) =>
    piece.startsWith('[')
      ? piece.replace(/\\./gs, (escape) => (escape === '\\s' ? SPACES : escape))
      : (OUTSIDE_CLASSES[piece] ?? piece),
  );
  let pattern: RE2JS;
  try {
    pattern = re2.compile(re2.translateRegExp(translated.join('')), ignoreCase ? re2.CASE_INSENSITIVE : 0);
  } catch {
    return undefined;
  }
  return {
    test: (text) => pattern.test(text),
    spans(text) {
      const spans: [number, number][] = [];
      for (const matcher = pattern.matcher(text); matcher.find();)
        spans.push([matcher.start(), matcher.end()]);
      return spans;
    },
  };
}
