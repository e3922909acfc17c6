import { type Expr, Lexer, Parser } from '@actions/expressions';
import { TokenType } from '@actions/expressions/lexer';
import { AutomationError, headOf, messageOf, shorten } from '@terminator-kit/core';
import type { Scalar } from '../model/values.ts';

const CONTEXTS = 'github env vars secrets inputs job jobs steps needs strategy matrix runner runConfig'.split(
  ' ',
);
export const STATUS_FUNCTIONS = ['success', 'failure', 'cancelled', 'always'] as const;
const FUNCTIONS = [
  ...STATUS_FUNCTIONS.map((name) => ({ name, minArgs: 0, maxArgs: 0 })),
  { name: 'hashFiles', minArgs: 1, maxArgs: 255 },
];

export interface Expression {
  source: string;
  tree: Expr;
  /** The functions it calls, in lower case. */
  calls: string[];
  /** The contexts it reads, in lower case, each with the first key after it. */
  references: { context: string; key?: string }[];
}

/** Text as `literals[0]`, `expressions[0]`, `literals[1]` and so on. */
export interface Template {
  literals: string[];
  expressions: string[];
}

export function splitTemplate(text: string): Template {
  const template: Template = { literals: [], expressions: [] };
  let from = 0;
  for (let open; (open = text.indexOf('${{', from)) >= 0;) {
    let close = open + 3;
    for (let quoted = false; quoted || !text.startsWith('}}', close); close++) {
      if (close >= text.length) {
        throw new AutomationError(
          'InvalidFile',
          `"${headOf(text.slice(open), 40).trim()}" has no closing }}.`,
        );
      }
      if (text[close] === "'") quoted = !quoted;
    }
    template.literals.push(text.slice(from, open));
    template.expressions.push(text.slice(open + 3, close).trim());
    from = close + 2;
  }
  template.literals.push(text.slice(from));
  return template;
}

/** The expression that is the whole of the text, if there is one. Its value keeps its type. */
export function soleExpression({ literals, expressions }: Template): string | undefined {
  return expressions.length === 1 && literals.join('') === '' ? expressions[0] : undefined;
}

export function parseExpression(source: string): Expression {
  try {
    const { tokens } = new Lexer(source).lex();
    // The lexer undoes only the first doubled quote of a string.
    for (const token of tokens) {
      if (token.type === TokenType.STRING) token.value = token.lexeme.slice(1, -1).replaceAll("''", "'");
    }
    const tree = new Parser(tokens, CONTEXTS, FUNCTIONS).parse() as Expr | undefined;
    if (!tree) throw new Error('An expression was expected');
    const expression: Expression = { source, tree, calls: [], references: [] };
    for (const [index, { type, lexeme }] of tokens.entries()) {
      if (type !== TokenType.IDENTIFIER || tokens[index - 1]?.type === TokenType.DOT) continue;
      const [next, after] = [tokens[index + 1]?.type, tokens[index + 2]];
      const key = next === TokenType.DOT && after?.type === TokenType.IDENTIFIER ? after.lexeme : undefined;
      if (next === TokenType.LEFT_PAREN) expression.calls.push(lexeme.toLowerCase());
      else expression.references.push({ context: lexeme.toLowerCase(), key });
    }
    return expression;
  } catch (error) {
    throw expressionError(source, error);
  }
}

export function expressionError(source: string, cause: unknown): AutomationError {
  const shown = shorten(source, 200);
  return new AutomationError('InvalidFile', `In \${{ ${shown} }}: ${messageOf(cause)}`, { cause });
}

/** An `if` value as one expression. As on GitHub, text around `${{ }}` turns the whole into a string. */
export function conditionSource(condition: Scalar | undefined): string {
  const text = String(condition ?? '');
  if (text.trim() === '') return 'success()';
  const template = splitTemplate(text);
  if (template.expressions.length === 0) return text;
  const pattern = template.literals
    .map((literal, index) => (index > 0 ? `{${index - 1}}` : '') + literal.replace(/['{}]/g, '$&$&'))
    .join('');
  return soleExpression(template) ?? `format('${pattern}', ${template.expressions.join(', ')})`;
}
