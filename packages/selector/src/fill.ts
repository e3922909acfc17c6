import { AutomationError, type DataSpan, replaceData } from '@terminator-kit/core';
import { encodeCharacter, QUOTED } from './quoting.ts';

const QUOTED_VALUE = new RegExp(String.raw`(?<=[:=|#]\s*)${QUOTED}`, 'g');
const PREFIX = String.raw`[\s!(]*(?:role:\s*)?[a-z]+\s*(?::|\|\s*(?:name:)?(?:contains:)?)\s*$`;
/** After `||` or a comma, what looks like a prefix may still be part of a name. */
const SURELY_STARTS_VALUE = new RegExp(`(?:^|>>|&&)${PREFIX}`, 'i');
const MAY_START_VALUE = new RegExp(String.raw`(?:^|>>|&&|\|\||,)${PREFIX}`, 'i');
const ENDS_VALUE = /^\s*(?:$|>>|&&|\|\||[,)])/;
/** What the parser could act on, alone or together with the text on either side. */
const ACTIVE = /[(),|"\\{]|[&>](?![^&>])|^[&>]|(?<=^\s*)[!#/.]|(?<=(?:^|[a-z_])\s*):/giu;

/** Rewrites the data in a selector so that each piece is read as literal text of the value that it stands in. */
export function fillSelector(text: string, data: readonly DataSpan[]): string {
  const outline = replaceData(text, data, () => '_');
  refuseBlankValues(
    replaceData(text, data, (piece) => (piece.text.trim() === '' ? '\0' : '_')),
    text,
  );
  const quotes = [...outline.matchAll(QUOTED_VALUE)].map(({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
  }));
  return replaceData(text, data, ({ text: piece, at }) => {
    const before = outline.slice(0, at);
    const quote = quotes.find(({ start, end }) => start < at && at < end);
    if (quote) {
      const dangling = /(?<!\\)(?:\\\\)*\\$/.test(before) ? '\\' : '';
      const isSure = SURELY_STARTS_VALUE.test(outline.slice(0, quote.start));
      return dangling + (isSure ? piece.replace(/["\\{]/g, '\\$&') : piece.replace(ACTIVE, encodeCharacter));
    }
    if (/pos:\s*$/i.test(before) && /^[-\d\s,]+$/.test(piece)) return piece;
    const encoded = piece.replace(ACTIVE, encodeCharacter);
    // Where a term could start, even a plain word might be taken for a role.
    return /(?:&&|\|\||[,(!])\s*$/.test(before) && !/pos:[^,]*,\s*$/i.test(before)
      ? encoded.replace(/(?<=^\s*)[a-z]/i, encodeCharacter)
      : encoded;
  });
}

/** Left with no name, `Button|` would match any button. */
function refuseBlankValues(outline: string, text: string): void {
  for (const { 0: blanks, index } of outline.matchAll(/\0[\0\s]*/g)) {
    if (
      MAY_START_VALUE.test(outline.slice(0, index)) &&
      ENDS_VALUE.test(outline.slice(index + blanks.length))
    )
      throw new AutomationError(
        'InvalidSelector',
        `A placeholder left a value empty in the selector ${text}`,
      );
  }
}
