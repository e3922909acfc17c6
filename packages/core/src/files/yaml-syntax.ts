import { Composer, CST, type Document, Lexer, type LineCounter, Parser, type YAMLError } from 'yaml';

/** The library needs up to 700 bytes for a token and 70 for a character, so a file at either limit takes about 600 MB. */
const MAX_TOKENS = 600_000;
const MAX_LENGTH = 8 * 1024 * 1024;
export const MAX_DEPTH = 100;
export const TOO_DEEP = `This nests deeper than ${MAX_DEPTH} levels.`;

const STANDARD_TAG = /^!!(?:str|int|float|bool|null|map|seq)$/;
const LEADING_BANG =
  'YAML takes an unquoted ! for a tag, and would drop it with the word that follows. Put the whole value in quotes.';

/** A reason not to read the text, and where it stands. */
export class YamlFault extends Error {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

/** The syntax tree of a text with one document, or what is wrong with it. Passing a limit throws at once. */
export function parseSyntax(text: string, lines: LineCounter): Document.Parsed | YamlFault[] {
  if (text.length > MAX_LENGTH) throw new YamlFault(`This is larger than the limit of 8 MiB.`, 0);
  const bangs: YamlFault[] = [];
  // Its own search for repeated keys takes quadratic time.
  const composer = new Composer({ uniqueKeys: false });
  const [document, second] = composer.compose(tokensOf(text, lines, bangs), true, text.length);
  if (bangs.length > 0) return bangs;
  if (second)
    return [new YamlFault('A second document starts here. A file holds only one.', second.range[0])];
  const { errors = [], warnings = [] } = document ?? {};
  const faults = [...errors, ...warnings.filter(({ code }) => /^(TAG_RESOLVE|BAD_COLLECTION)/.test(code))];
  return document && faults.length === 0 ? document : explain(faults.slice(0, 1000), text);
}

function* tokensOf(text: string, lines: LineCounter, bangs: YamlFault[]): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let [count, inScalar] = [0, false];
  for (const lexeme of new Lexer().lex(text)) {
    if (!inScalar && lexeme.startsWith('!') && !STANDARD_TAG.test(lexeme))
      bangs.push(new YamlFault(LEADING_BANG, parser.offset));
    if (bangs.length > 100) return;
    inScalar = !inScalar && lexeme === CST.SCALAR;
    if (!inScalar && ++count > MAX_TOKENS)
      throw new YamlFault(
        `The limit of ${MAX_TOKENS} values, marks and line breaks is passed here. Keep large data in a file of its own.`,
        parser.offset,
      );
    // Beside the open collections, the stack holds the document and the latest value.
    if (parser.stack.length > MAX_DEPTH + 2) throw new YamlFault(TOO_DEEP, parser.offset);
    yield* parser.next(lexeme);
  }
  yield* parser.end();
}

/** Names the causes that the library does not: what was pasted along, and what an editor shows as a space. */
function explain(errors: YAMLError[], text: string): YamlFault[] {
  const lineAt = (offset: number): string => {
    const start = text.lastIndexOf('\n', offset - 1) + 1;
    return text.slice(start, start + 1000).split('\n', 1)[0] ?? '';
  };
  const fence = text.search(/^```/m);
  if (fence >= 0) return [new YamlFault('This is a Markdown fence. Remove it, and the other one.', fence)];
  const tabbed = errors.find(({ pos }) => /^ *\t/.test(lineAt(pos[0])));
  // JSON may be indented with tabs. Elsewhere one tab sets off many errors, most of them misleading.
  if (tabbed && !/^\s*[[{]/.test(text) && /indent|column|implicit|nested/i.test(tabbed.message))
    return [new YamlFault('This line is indented with a tab. YAML takes only spaces.', tabbed.pos[0])];
  return errors.map(({ message, pos: [offset] }) => {
    const hasNoBreakSpace = /(?:^ *|[:-])\u00A0/.test(lineAt(offset));
    const cause = hasNoBreakSpace ? '. This line has a no-break space: replace it with a plain one.' : '';
    return new YamlFault(message + cause, offset);
  });
}
