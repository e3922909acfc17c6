import { ROLES } from '@terminator-kit/accessibility';
import { didYouMean } from '@terminator-kit/core';
import { termOf } from './expressions.ts';
import { decodeCharacters, QUOTED, unquote } from './quoting.ts';
import { BARE_ROLE, findRole, parseRole } from './role-words.ts';
import { type Expression, SyntaxFault, type TermReader, type Written } from './syntax.ts';
import { idTerm } from './terms/id.ts';
import { nameTerm, toName } from './terms/name.ts';
import { roleTerm } from './terms/role.ts';
import { TERM_BY_PREFIX } from './terms/table.ts';

const MAX_NESTING = 64;

const PREFIXES = [...TERM_BY_PREFIX.keys(), 'nth'];

const QUOTED_VALUE = new RegExp(QUOTED, 'y');
const NEXT_TERM = /[\s!(]*(?:#\d|([a-z]+)[:|])/iy;
const ROLE_AND_PIPE = /(?:role:\s*)?([a-z]+)\s*\|(?!\|)\s*(?:name:\s*)?(?:contains:)?/iy;

/**
 * Parses the link that runs from `start` to the end of `source`. If that fails, it tries again with
 * the punctuation in values taken as text, so that `name:Export (PDF)` needs no quotes.
 */
export function parseExpression(source: string, start: number): Expression {
  const link = source.slice(start);
  const loneAttribute = /^attr:/i.test(link) && !/&&|\|\|/.test(link);
  try {
    return new ExpressionParser(source, start, loneAttribute).parse();
  } catch (first) {
    try {
      return new ExpressionParser(source, start, true).parse();
    } catch (second) {
      // The attempt that got further has met the real mistake.
      throw (second as SyntaxFault).offset > (first as SyntaxFault).offset ? second : first;
    }
  }
}

class ExpressionParser {
  readonly #source: string;
  readonly #start: number;
  readonly #lenient: boolean;
  #at: number;
  #openGroups = 0;

  constructor(source: string, start: number, lenient: boolean) {
    this.#source = source;
    this.#start = this.#at = start;
    this.#lenient = lenient;
  }

  parse(): Expression {
    const expression = this.#or(0);
    if (this.#take(/$/y)) return expression;
    throw new SyntaxFault(`Expected &&, || or >> here, not "${this.#source[this.#at]}".`, this.#at);
  }

  #or(depth: number): Expression {
    return this.#joined('or', /\|\||,/y, () => this.#joined('and', /&&/y, () => this.#unary(depth)));
  }

  #joined(kind: 'and' | 'or', operator: RegExp, operand: () => Expression): Expression {
    const first = operand();
    const operands = [first];
    while (this.#take(operator)) operands.push(operand());
    return operands.length === 1 ? first : { kind, operands };
  }

  #unary(depth: number): Expression {
    if (depth > MAX_NESTING) throw new SyntaxFault(`Terms nest more than ${MAX_NESTING} deep.`, this.#at);
    if (this.#take(/!/y)) return { kind: 'not', operand: this.#unary(depth + 1) };
    const opening = this.#take(/\(/y);
    if (!opening) return this.#term(depth);
    this.#openGroups++;
    const group = this.#or(depth + 1);
    this.#openGroups--;
    if (this.#take(/\)/y)) return group;
    throw new SyntaxFault('This parenthesis is not closed before the link ends.', opening.index);
  }

  #term(depth: number): Expression {
    const offset = this.#at;
    if (this.#take(/nth[:=-]|\.\.|\//iy))
      throw new SyntaxFault('nth, .. and a path are links of their own: put >> on both sides.', offset);
    if (this.#take(/#/y)) return termOf(idTerm, this.#required('#').text);
    const legacyRole = this.#take(ROLE_AND_PIPE)?.[1];
    if (legacyRole) {
      const name = this.#value();
      if (!name.quoted && /(?<!\|)\|(?!\|)/.test(this.#source.slice(name.offset, this.#at)))
        throw new SyntaxFault('Role|Name takes one pipe. Put the name in quotes.', name.offset);
      return roleAndName(legacyRole, offset, name);
    }
    const prefix = this.#take(/([a-z_]+)\s*:/iy)?.[1];
    return prefix ? this.#prefixed(prefix, offset, depth) : this.#bareRole();
  }

  #prefixed(written: string, offset: number, depth: number): Expression {
    const prefix = written.toLowerCase();
    const type = TERM_BY_PREFIX.get(prefix);
    if (type) {
      const reader: TermReader = {
        prefix,
        offset: () => this.#at,
        value: () => this.#value(),
        required: () => this.#required(`${prefix}:`),
        freeText: () => this.#required(`${prefix}:`, this.#endOfText(offset)),
        take: (pattern) => this.#take(pattern),
        operand: () => this.#unary(depth + 1),
      };
      return termOf(type, type.parse(reader));
    }
    if (findRole(written)) return roleAndName(written, offset, this.#value());
    throw new SyntaxFault(
      `"${written}" is neither a prefix nor a role.${didYouMean(written, [...PREFIXES, ...ROLES])}`,
      offset,
    );
  }

  #bareRole(): Expression {
    const { text, offset } = this.#value();
    if (BARE_ROLE.test(this.#source.slice(offset, this.#at).trim()))
      return termOf(roleTerm, parseRole(text, offset));
    if (!text) throw new SyntaxFault('Expected a term here, such as role:Button or name:Save.', offset);
    const meant = `${findRole(text) ? 'role' : 'name'}:${text}`;
    throw new SyntaxFault(`"${text}" needs a prefix, as in ${meant}.`, offset);
  }

  #required(prefix: string, end?: number): Written {
    const value = this.#value(end);
    if (value.text || value.quoted) return value;
    throw new SyntaxFault(`${prefix} needs a value.`, value.offset);
  }

  #value(end?: number): Written {
    const quoted = this.#take(QUOTED_VALUE);
    if (quoted) return { text: unquote(quoted[0]), quoted: true, offset: quoted.index };
    const offset = this.#at;
    this.#at = end ?? this.#endOfValue((at) => !this.#lenient || this.#termFollows(at), this.#lenient);
    return { text: decodeCharacters(this.#source.slice(offset, this.#at).trim()), quoted: false, offset };
  }

  #endOfText(termOffset: number): number {
    const source = this.#source;
    if (termOffset === this.#start && !/text:/i.test(source.slice(this.#at))) return source.length;
    return this.#endOfValue((at) => this.#peek(/\|\|\s*text:/iy, at) !== null, true);
  }

  /** `separates` says whether the comma or `||` at an offset is an operator. */
  #endOfValue(separates: (at: number) => boolean, literalParentheses: boolean): number {
    const source = this.#source;
    let ownParentheses = 0;
    for (let at = this.#at; at < source.length; at++) {
      const character = source[at];
      if (source.startsWith('&&', at)) return at;
      if ((character === ',' || source.startsWith('||', at)) && separates(at)) return at;
      if (character !== '(' && character !== ')') continue;
      if (!literalParentheses) return at;
      if (character === '(') ownParentheses++;
      else if (ownParentheses > 0) ownParentheses--;
      else if (this.#openGroups > 0) return at;
    }
    return source.length;
  }

  /** After `||`, a misspelt prefix counts too, so that it is reported instead of joining the value. */
  #termFollows(operatorAt: number): boolean {
    const comma = this.#source[operatorAt] === ',';
    const next = this.#peek(NEXT_TERM, operatorAt + (comma ? 1 : 2));
    if (!next) return false;
    const word = next[1]?.toLowerCase();
    return !comma || !word || PREFIXES.includes(word) || findRole(word) !== undefined;
  }

  #peek(pattern: RegExp, at: number): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.#source);
  }

  /** Skips spaces, then consumes `pattern` if it comes next. */
  #take(pattern: RegExp): RegExpExecArray | null {
    this.#at += this.#peek(/\s*/y, this.#at)?.[0].length ?? 0;
    const found = this.#peek(pattern, this.#at);
    if (found) this.#at += found[0].length;
    return found;
  }
}

function roleAndName(word: string, offset: number, name: Written): Expression {
  const role = termOf(roleTerm, parseRole(word, offset));
  return name.text || name.quoted ? { kind: 'and', operands: [role, termOf(nameTerm, toName(name))] } : role;
}
