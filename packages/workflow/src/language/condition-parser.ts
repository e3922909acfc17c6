import { AutomationError, didYouMean } from '@terminator-kit/core';
import { PATH_PATTERN } from './values.ts';

const MAX_CONDITION_LENGTH = 10_000;
const MAX_CONDITION_DEPTH = 50;

/** The fewest and the most arguments of each function. */
const FUNCTIONS = {
  always: [0, 0],
  contains: [2, 2],
  startsWith: [2, 2],
  endsWith: [2, 2],
  coalesce: [1, Infinity],
} as const;

/** From the loosest binding to the tightest. */
const PRECEDENCE = [['||'], ['&&'], ['==', '!='], ['<', '<=', '>', '>=']] as const;

export type FunctionName = keyof typeof FUNCTIONS;
type Operator = (typeof PRECEDENCE)[number][number];

export type Expression =
  | { kind: 'literal'; value: string | number | boolean | null }
  | { kind: 'path'; path: string }
  | { kind: 'not'; operand: Expression }
  | { kind: 'binary'; operator: Operator; left: Expression; right: Expression }
  | { kind: 'call'; name: FunctionName; args: Expression[] };

interface Token {
  kind: 'string' | 'number' | 'word' | 'symbol' | 'end';
  text: string;
  offset: number;
}

const TOKEN_PATTERNS = [
  ['string', /'[^']*'|"[^"]*"|`[^`]*`|[‘’][^‘’]*[‘’]|[“”][^“”]*[“”]/y],
  ['number', /-?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?(?![\p{L}\p{N}_.[-])/uy],
  ['word', new RegExp(PATH_PATTERN, 'uy')],
  ['symbol', /\$?\{\{|\}\}|[=!]==?|[<>]=?|&&|\|\||[!(),]/y],
] as const;

const KEYWORDS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);
const CLOSERS = new Map([
  ['(', ')'],
  ['${{', '}}'],
  ['{{', '}}'],
]);

function fail(problem: string, offset: number): never {
  throw new AutomationError('InvalidArgument', `${problem} (at character ${offset + 1})`);
}

function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  for (let offset = 0; offset < text.length;) {
    const character = text.charAt(offset);
    if (/\s/.test(character)) {
      offset++;
      continue;
    }
    const token = tokenAt(text, offset);
    if (!token && /['"`‘“]/.test(character)) fail('This quote is never closed', offset);
    if (!token) fail(`Unexpected "${character}"${character === '=' ? '; compare with ==' : ''}`, offset);
    offset += token.text.length;
    tokens.push(
      token.kind === 'symbol' ? { ...token, text: token.text.replace(/^([=!])==$/, '$1=') } : token,
    );
  }
  return tokens;
}

function tokenAt(text: string, offset: number): Token | undefined {
  for (const [kind, pattern] of TOKEN_PATTERNS) {
    pattern.lastIndex = offset;
    const found = pattern.exec(text);
    if (found) return { kind, text: found[0], offset };
  }
  return undefined;
}

/** Throws `InvalidArgument`, naming the character at which the text stops making sense. */
export function parseCondition(text: string): Expression {
  if (text.length > MAX_CONDITION_LENGTH) fail(`A condition may have ${MAX_CONDITION_LENGTH} characters`, 0);
  const tokens = tokenize(text);
  let next = 0;
  const peek = (): Token => tokens[next] ?? { kind: 'end', text: '', offset: text.length };
  const accept = (symbol: string): boolean => peek().text === symbol && ++next > 0;
  const expected = (what: string): never =>
    fail(`Expected ${what}, found ${peek().kind === 'end' ? 'the end' : `"${peek().text}"`}`, peek().offset);

  function binary(depth: number, level = 0): Expression {
    const operators = PRECEDENCE[level];
    if (!operators) return operand(depth);
    let left = binary(depth, level + 1);
    for (let operator; (operator = operators.find(accept));) {
      left = { kind: 'binary', operator, left, right: binary(depth, level + 1) };
    }
    return left;
  }

  function operand(depth: number): Expression {
    const token = peek();
    if (depth > MAX_CONDITION_DEPTH) fail(`A condition may nest ${MAX_CONDITION_DEPTH} deep`, token.offset);
    if (accept('!')) return { kind: 'not', operand: operand(depth + 1) };
    const closer = CLOSERS.get(token.text);
    if (closer && accept(token.text)) {
      const inner = binary(depth + 1);
      return accept(closer) ? inner : expected(`"${closer}"`);
    }
    if (token.kind === 'symbol' || token.kind === 'end') return expected('a value');
    next++;
    if (token.kind === 'number') return { kind: 'literal', value: Number(token.text) };
    if (token.kind === 'string') {
      if (token.text.includes('${{')) fail('Write the name alone, without quotes or ${{ }}', token.offset);
      return { kind: 'literal', value: token.text.slice(1, -1) };
    }
    if (accept('(')) return call(token, depth);
    const keyword = KEYWORDS.get(token.text);
    return keyword === undefined ? { kind: 'path', path: token.text } : { kind: 'literal', value: keyword };
  }

  function call({ text: name, offset }: Token, depth: number): Expression {
    if (!Object.hasOwn(FUNCTIONS, name))
      fail(`There is no function "${name}".${didYouMean(name, Object.keys(FUNCTIONS))}`, offset);
    const args: Expression[] = [];
    if (!accept(')')) {
      do args.push(binary(depth + 1));
      while (accept(','));
      if (!accept(')')) expected('")"');
    }
    const [fewest, most] = FUNCTIONS[name as FunctionName];
    if (args.length < fewest || args.length > most)
      fail(
        `${name}() takes ${most > fewest ? 'at least ' : ''}${fewest} arguments, not ${args.length}`,
        offset,
      );
    return { kind: 'call', name: name as FunctionName, args };
  }

  const expression = binary(0);
  return peek().kind === 'end' ? expression : expected('an operator');
}
