import type { DataPiece } from '@terminator-kit/core';
import { HOLE, isPlainNumber, type Rewriter } from './outline.ts';

// PowerShell takes typographic quotes for plain ones.
const SINGLE_QUOTED = /['‘-‛]((?:[^'‘-‛]|['‘-‛]{2})*)['‘-‛]/y;
const SINGLE_HERE_STRING = /@'([ \t]*\r?\n(?:[^]*?\n)??)'@/y;
const DOUBLE_QUOTE = /["“-„](?!["“-„])/y;
const REST_OF_WORD = /[^\s;|&,(){}<>'"`$\0‘-„]*/y;

/** Writes a reference to an environment variable for each piece of data. What that holds is never parsed. */
export function rewritePowerShell(text: Rewriter): void {
  statements(text, false);
}

const reference = (text: Rewriter, piece: DataPiece): string => `\${env:${text.bind(piece)}}`;

function statements(text: Rewriter, inParentheses: boolean): void {
  for (let depth = 0; !text.done;) {
    if (text.peek(/\0/y)) word(text);
    else if (text.copy(/<#[^]*?#>|(?<![^\s;|&(){}])#[^\n]*/y))
      text.command = text.command.replaceAll(HOLE, '');
    else if (verbatim(text, SINGLE_HERE_STRING, '@') || verbatim(text, SINGLE_QUOTED, '')) continue;
    else if (text.copy(/@"[ \t]*(?=\r?\n)/y)) expandable(text, /\n"@/y);
    else if (text.copy(/["“-„]/y)) expandable(text, DOUBLE_QUOTE);
    else if (text.copy(/\(/y)) depth++;
    else if (text.copy(/\)/y)) {
      if (inParentheses && depth-- === 0) return;
    } else if (!beforeData(text)) text.copy(/`[^]|[^]/y);
  }
}

/** Just before a value, these are plain characters. */
function beforeData(text: Rewriter): boolean {
  return Boolean(text.copy(/\$(?=\0)/y, '`$') ?? text.copy(/`(?=\0)/y, '``'));
}

/** A quote at the start of a word ends that word when it closes, so the rest of the word goes inside. */
function word(text: Rewriter): void {
  const before = text.outline.slice(0, text.at);
  let [inner, first, count] = ['', undefined as DataPiece | undefined, 0];
  for (let piece; (piece = text.takePiece()); count++) {
    first ??= piece;
    const rest = text.skip(REST_OF_WORD)?.[0] ?? '';
    inner += (isPlainNumber(piece.text) ? piece.text : reference(text, piece)) + rest;
  }
  const isOperand = /(?:[(=!]|\s-(?:eq|ne|and|or|not))\s*$/i.test(before);
  if (!inner.includes('${')) text.command += inner;
  else if (count === 1 && isOperand && typeof first?.value === 'boolean') text.command += `$${first.text}`;
  else text.command += `"${inner}"`;
}

/** Between single quotes nothing is expanded, so a string that holds data is written with double ones. */
function verbatim(text: Rewriter, pattern: RegExp, fence: '@' | ''): boolean {
  const [whole, content = ''] = text.peek(pattern) ?? [];
  if (whole === undefined) return false;
  if (!content.includes(HOLE)) return text.copy(pattern) !== null;
  const end = text.at + whole.length;
  text.at += fence.length + 1;
  text.command += `${fence}"`;
  while (text.at < end - fence.length - 1) {
    const piece = text.takePiece();
    if (piece) text.command += reference(text, piece);
    else if (!fence && text.skip(/['‘-‛]/y)) text.copy(/[^]/y);
    else text.command += text.skip(/[^]/y)?.[0].replace(/[`$"“-„]/, '`$&');
  }
  text.at = end;
  text.command += `"${fence}`;
  return true;
}

function expandable(text: Rewriter, closer: RegExp): void {
  while (!text.done && !text.copy(closer)) {
    const piece = text.takePiece();
    if (piece) text.command += reference(text, piece);
    else if (text.copy(/\$\(/y)) statements(text, true);
    else if (!beforeData(text)) text.copy(/`[^]|["“-„]{2}|[^]/y);
  }
}
