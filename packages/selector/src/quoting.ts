/** Quotes count only around a whole value, so `name:Say "hi"` and `name:"Hi" there` are plain text. */
export const QUOTED = String.raw`"(?:[^"\\]|\\[^])*"(?=\s*(?:$|>>|&&|\|\||[,)]))`;

const ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't' };
const UNESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** `text` in quotes, to follow `name:` or any other prefix. */
export function quoteName(text: string): string {
  return `"${text.replace(/["\\\n\r\t]/g, (character) => `\\${ESCAPES[character] ?? character}`)}"`;
}

/** `text` as it stands, unless it holds something that the parser would act on. */
export function quoteIfNeeded(text: string): string {
  return /^$|^\s|\s$|[(),|&>"\n\r\t]|\\u\{/.test(text) ? quoteName(text) : text;
}

export function unquote(quoted: string): string {
  // Before any other letter or a digit the backslash stays, as in "C:\Users".
  return quoted
    .slice(1, -1)
    .replace(/\\u\{[\da-f]{1,5}\}|\\([^])/gi, (escape, next: string | undefined) =>
      next === undefined ? decodeCharacters(escape) : (UNESCAPES[next] ?? (/\w/.test(next) ? escape : next)),
    );
}

/** `\u{2c}` stands for a comma in any value, and is never an operator. */
export function encodeCharacter(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

export function decodeCharacters(text: string): string {
  return text.replace(/\\u\{([\da-f]{1,5})\}/gi, (_, code: string) =>
    String.fromCodePoint(parseInt(code, 16)),
  );
}
