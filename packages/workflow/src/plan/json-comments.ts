import { createScanner } from 'jsonc-parser';

/** Puts spaces in the place of comments. The library's own `stripComments` shifts what follows by a column. */
export function blankComments(text: string): string {
  const scanner = createScanner(text);
  const restOfString = /(?:[^"\\]+|\\.)*"?/sy;
  const parts: string[] = [];
  while (scanner.getPosition() < text.length) {
    const start = scanner.getPosition();
    scanner.scan();
    // YAML lets a string run over lines. The scanner ends it at the first, and would take a URL for a comment.
    if (text[start] === '"' && scanner.getTokenError()) {
      restOfString.lastIndex = start + 1;
      scanner.setPosition(start + 1 + (restOfString.exec(text)?.[0].length ?? 0));
    }
    const token = text.slice(start, scanner.getPosition());
    parts.push(/^\/[/*]/.test(token) ? token.replace(/\S/g, ' ') : token);
  }
  return parts.join('');
}
