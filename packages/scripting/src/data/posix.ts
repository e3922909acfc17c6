import type { DataPiece } from '@terminator-kit/core';
import { HOLE, refuse, type Rewriter } from './outline.ts';

interface HereDocument {
  delimiter: string;
  quoted: boolean;
  stripsTabs: boolean;
  /** What ends it in the rewritten command. */
  ending: string;
}

const HERE_DOCUMENT = /(<<-?)[ \t]*((?:'[^'\0]*'|"[^"\0]*"|\\[^\0]|[^\s;&|<>()'"\\\0])+)/y;
const COMPARES = '-(?:eq|ne|lt|le|gt|ge)';
/** Outside `$(( ))`, the places in which bash works out a variable's text, and runs any command in it. */
const BEFORE_ARITHMETIC = new RegExp(
  String.raw`(?:\[\[[^\]\n]*\s${COMPARES}\s+["']?|(?:^|[\s;&|(])(?:let|(?:declare|local|typeset)\s+-\w*i\w*)\s[^;&|\n]*|\$\{[#!]?\w+(?:\[|(?:\[[^\]]*\])?:(?![-=+?]))[^}\]]*|\$\[[^\]]*)$`,
);
const IN_TEST = /\[\[[^\]\n]*$/;
const AFTER_ARITHMETIC = new RegExp(String.raw`["']?\s+${COMPARES}\s`, 'y');

/**
 * Writes a reference to a variable for each piece of data, quoted to suit its place. A shell does not parse what
 * a variable holds, so a place that is misjudged here can cost a quote, and never run the data.
 */
export function rewritePosix(text: Rewriter): void {
  commands(text, undefined);
}

function reference(text: Rewriter, piece: DataPiece, inArithmetic = false): string {
  const before = text.outline.slice(text.outline.lastIndexOf('\n', piece.at) + 1, piece.at);
  const isArithmetic =
    inArithmetic || BEFORE_ARITHMETIC.test(before) || (IN_TEST.test(before) && text.peek(AFTER_ARITHMETIC));
  if (isArithmetic && !/^\s*[-+]?\d+\s*$/.test(piece.text))
    refuse(piece, 'is not a whole number, and the shell would work it out as one');
  return `\${${text.bind(piece)}}`;
}

function commands(text: Rewriter, closer: ')' | '`' | '}' | undefined): void {
  const pending: HereDocument[] = [];
  let [depth, cases] = [0, 0];
  while (!text.done) {
    const next = text.outline.charAt(text.at);
    if (next === closer && (closer !== ')' || (depth === 0 && cases === 0))) return void text.copy(/./y);
    const piece = text.takePiece();
    if (piece) text.command += `"${reference(text, piece)}"`;
    else if (closer !== '}' && text.copy(/(?<![^\s;&|(])#[^\n]*/y))
      text.command = text.command.replaceAll(HOLE, '');
    else if (text.copy(/\$'/y)) singleQuoted(text, "$'");
    else if (text.copy(/'/y)) singleQuoted(text, "'");
    else if (text.copy(/"/y)) doubleQuoted(text);
    else if (text.copy(/\(\(/y)) arithmetic(text);
    else if (text.copy(/<<</y) || expansion(text)) continue;
    else if (text.peek(HERE_DOCUMENT)) pending.push(openHereDocument(text));
    else if (text.copy(/\n/y)) for (const document of pending.splice(0)) hereDocument(text, document);
    else if (text.copy(/(?<![^\s;&|(])case(?=\s+\S.*?\s+in\s)/y)) cases++;
    else if (cases > 0 && text.copy(/(?<![^\s;])esac\b/y)) cases--;
    else if (text.copy(/[^]/y) && next === '(') depth++;
    else if (next === ')' && depth > 0) depth--;
  }
}

/** What means the same bare, in double quotes and in a here-document. */
function expansion(text: Rewriter, quoted = false): boolean {
  // Just before a value, as in C:\{{ folder }} or ${{ price }} after a dollar sign, these are plain characters.
  if (text.copy(/\\(?=\0)/y, '\\\\') || text.copy(/\$(?=\0)/y, '\\$') || text.copy(/\\[^]|\$\$(?!\0)/y))
    return true;
  if (text.copy(/\$\(\(/y)) arithmetic(text);
  else if (text.copy(/\$\(/y)) commands(text, ')');
  else if (text.copy(/`/y)) commands(text, '`');
  else if (!text.copy(/\$\{/y)) return false;
  else if (quoted) quotedParameter(text);
  else commands(text, '}');
  return true;
}

function quotedParameter(text: Rewriter): void {
  while (!text.done && !text.copy(/\}/y)) {
    const piece = text.takePiece();
    if (piece) text.command += `"${reference(text, piece)}"`;
    else if (text.copy(/"/y)) doubleQuoted(text);
    else if (!expansion(text, true)) text.copy(/[^]/y);
  }
}

function singleQuoted(text: Rewriter, opener: "'" | "$'"): void {
  while (!text.done && !text.copy(/'/y)) {
    const piece = text.takePiece();
    if (piece) text.command += `'"${reference(text, piece)}"${opener}`;
    else if (opener === "'") text.copy(/[^'\0]+/y);
    else if (!text.copy(/\\(?=\0)/y, '\\\\')) text.copy(/\\[^]|[^]/y);
  }
}

function doubleQuoted(text: Rewriter): void {
  while (!text.done && !text.copy(/"/y)) expanding(text);
}

function expanding(text: Rewriter): void {
  const piece = text.takePiece();
  if (piece) text.command += reference(text, piece);
  else if (!expansion(text, true)) text.copy(/[^]/y);
}

function arithmetic(text: Rewriter): void {
  for (let depth = 2; depth > 0 && !text.done;) {
    const piece = text.takePiece();
    if (piece) text.command += reference(text, piece, true);
    else if (text.copy(/\(/y)) depth++;
    else if (text.copy(/\)/y)) depth--;
    else if (!expansion(text)) text.copy(/[^]/y);
  }
}

/** Nothing is expanded under a quoted delimiter, so it loses its quotes, and the text is escaped instead. */
function openHereDocument(text: Rewriter): HereDocument {
  const [written = '', operator = '', word = ''] = text.skip(HERE_DOCUMENT) ?? [];
  const delimiter = word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, '$1$2$3');
  const quoted = word !== delimiter;
  const ending = quoted ? `TERMINATOR_END_${text.at}` : delimiter;
  text.command += quoted ? operator + ending : written;
  return { delimiter, quoted, ending, stripsTabs: operator === '<<-' };
}

function hereDocument(text: Rewriter, { delimiter, quoted, ending, stripsTabs }: HereDocument): void {
  while (!text.done) {
    const line = text.peek(/[^\n]*/y)?.[0] ?? '';
    if ((stripsTabs ? line.replace(/^\t+/, '') : line) === delimiter)
      return void text.copy(/[^\n]*\n?/y, `${ending}\n`);
    while (!text.done && !text.copy(/\n/y)) {
      const special = quoted && text.skip(/[\\$`]/y);
      if (special) text.command += `\\${special[0]}`;
      else expanding(text);
    }
  }
}
