import { isPlainNumber, refuse, type Rewriter } from './outline.ts';

/** Each of these hands the command, with its values in it, to cmd a second time. */
const PARSED_AGAIN = /(?<!\|)\|(?!\|)|\bcall\s|\bfor\s+\/f\b|\bcmd(?:\.exe)?\s/i;
/** These take the rest of the command as it stands, quotes included. */
const TAKES_TEXT = /(?:^|[&|()]|\b(?:do|else)\s)\s*@?(?:echo|set|title)\b[^&|]*$/i;

/** Writes `!NAME!` for each piece of data. Started with /v:on, cmd expands that after it has parsed the line. */
export function rewriteCmd(text: Rewriter): void {
  let quoted = false;
  while (!text.done) {
    const piece = text.takePiece();
    if (!piece) {
      // The late expansion has a use of its own for the author's exclamation marks.
      if (text.copy(/"/y)) quoted = !quoted;
      else if (!text.copy(/!/y, quoted ? '^!' : '^^!')) text.copy(quoted ? /[^]/y : /\^[^\0!]|[^]/y);
      continue;
    }
    if (PARSED_AGAIN.test(text.outline) && /[&|<>^%!"()\r\n]/.test(piece.text))
      refuse(piece, 'would be read as part of the command, as cmd parses a pipe, call or for /f twice');
    // Not even a number goes into the line itself, where `echo 1>file` would take it for a handle.
    const late = (value: string): string => (value === '' ? '' : `!${text.bind(piece, value)}!`);
    if (isPlainNumber(piece.text) || TAKES_TEXT.test(text.outline.slice(0, piece.at)))
      text.command += late(piece.text);
    else {
      // A program splits its own command line, where backslashes count only before a quote.
      const closes = !quoted || text.peek(/"/y);
      const argument = piece.text.replace(closes ? /(\\*)("|$)/g : /(\\*)(")/g, '$1$1$2$2');
      text.command += quoted ? late(argument) : `"${late(argument)}"`;
    }
  }
}
