import { AutomationError, headOf } from '@terminator-kit/core';
import { parseExpression } from './expression-parser.ts';
import { negatesPixels } from './needs.ts';
import { QUOTED } from './quoting.ts';
import { parseRole } from './role-words.ts';
import { type Link, type PathStep, type Selector, SyntaxFault } from './syntax.ts';

const MAX_SELECTOR_LENGTH = 16_384;
const EXCERPT_RADIUS = 60;

const QUOTED_OR_CUT = new RegExp(String.raw`[:=|#]\s*${QUOTED}|>>|$`, 'g');

/** Throws `InvalidSelector`, whose message and `data.column` say where the text went wrong. */
export function parseSelector(text: string): Selector {
  try {
    if (text.length > MAX_SELECTOR_LENGTH)
      throw new SyntaxFault(
        `A selector holds at most ${MAX_SELECTOR_LENGTH} characters.`,
        MAX_SELECTOR_LENGTH,
      );
    const links: Link[] = [];
    let start = 0;
    for (const { 0: found, index } of text.matchAll(QUOTED_OR_CUT)) {
      if (found !== '>>' && found !== '') continue;
      links.push(parseLink(text.slice(0, index), start));
      start = index + found.length;
    }
    if (negatesPixels({ text, links }))
      throw new SyntaxFault(
        'ocr: cannot be negated, since OCR misses text that is there.',
        text.indexOf('!'),
      );
    return { text, links };
  } catch (error) {
    throw error instanceof SyntaxFault ? invalidSelector(text, error) : error;
  }
}

/** Chains the parts that are given and not blank. */
export function joinSelectors(...parts: (string | undefined)[]): string {
  return parts.flatMap((part) => part?.trim() || []).join(' >> ');
}

/** Cuts a selector before its last link. The first part is empty, or ends with `>> `. */
export function splitAtLastLink(text: string): [lead: string, last: string] {
  const cut = [...text.matchAll(QUOTED_OR_CUT)].findLast(([found]) => found === '>>')?.index;
  return cut === undefined ? ['', text] : [`${text.slice(0, cut)}>> `, text.slice(cut + 2).trimStart()];
}

/** Parses what runs from `from` to the end of `source`. */
function parseLink(source: string, from: number): Link {
  const start = source.length - source.slice(from).trimStart().length;
  const link = source.slice(start).trimEnd();
  if (link === '..') return { kind: 'parent' };
  if (link.startsWith('/')) return { kind: 'path', steps: parsePath(link, start) };
  if (!/^nth[:=-]/i.test(link) || /&&|\|\|/.test(link))
    return { kind: 'search', expression: parseExpression(source, start) };
  const index = /^nth(?:[:=]\s*|(?=-))([+-]?\d+)$/i.exec(link)?.[1];
  if (index === undefined) throw new SyntaxFault('nth takes a whole number, as in nth:0.', start + 4);
  return { kind: 'nth', index: Number(index) };
}

function parsePath(path: string, start: number): PathStep[] {
  return [...path.matchAll(/\/([^/]*)/g)].map(({ 1: step = '', index }) => {
    const offset = start + index + 1;
    const [, word, position = '1'] = /^([a-z]+)(?:\[([1-9]\d*)\])?$/i.exec(step.trim()) ?? [];
    if (!word) throw new SyntaxFault('A path step is a role, or one with a count from 1: /Pane[2].', offset);
    return { role: parseRole(word, offset), position: Number(position) };
  });
}

function invalidSelector(text: string, { message, offset }: SyntaxFault): AutomationError {
  const from = Math.max(0, offset - EXCERPT_RADIUS);
  const excerpt = text.slice(from, offset + EXCERPT_RADIUS).replace(/\s/g, ' ');
  const column = offset + 1;
  return new AutomationError(
    'InvalidSelector',
    `Invalid selector at column ${column}: ${message}\n  ${excerpt}\n  ${' '.repeat(offset - from)}^`,
    {
      hint: 'A selector reads like role:Button && name:Save. Quote a name that holds operators: name:"Save && close".',
      data: { selector: headOf(text, MAX_SELECTOR_LENGTH), column },
    },
  );
}
