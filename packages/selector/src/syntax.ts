import type { Detail, Role, UiNode } from '@terminator-kit/accessibility';
import type { Forest, Place } from './forest.ts';

/** A value as it was written. */
export interface Written {
  text: string;
  quoted: boolean;
  offset: number;
}

/** The text that follows a term's prefix and colon. */
export interface TermReader {
  /** In lower case. */
  prefix: string;
  /** Where reading has got to. */
  offset(): number;
  /** What runs up to the next operator, or what is in quotes. It may be empty. */
  value(): Written;
  required(): Written;
  /** A required value in which operators are mostly text. */
  freeText(): Written;
  /** Skips spaces, then consumes the sticky `pattern` if it comes next. */
  take(pattern: RegExp): RegExpExecArray | null;
  /** A further term, or a group. */
  operand(): Expression;
}

/** One link's search, for a term that looks beyond its candidates. */
export interface Matching {
  forest: Forest;
  /** All that the link searches. */
  scope: readonly Place[];
  select(expression: Expression, candidates: readonly Place[]): readonly Place[];
}

/** All that is known of one kind of term. `terms/table.ts` lists them. */
export interface TermType<Value = unknown> {
  prefixes: readonly [string, ...string[]];
  /** Throws a `SyntaxFault` at what it cannot read. The value is plain data. */
  parse(reader: TermReader): Value;
  /** The candidates that match, looking at each once. */
  select(value: Value, candidates: readonly Place[], matching: Matching): readonly Place[];
  /** What a tree must have been read with. */
  details?(value: Value): Detail[];
  /** The expression inside it, which describes other elements. */
  operand?(value: Value): Expression;
  /** After a miss, how like the wanted element a node is: 2 for the very name, 0.5 for a mere role. */
  resemblance?(value: Value, node: UiNode): number;
  /** It depends on more than an element and its ancestors, so a tree that was read for one name will not do. */
  needsWholeTree?: boolean;
  /** It sorts its matches, so it is applied after the terms beside it. */
  ranks?: boolean;
}

export interface Term {
  kind: 'term';
  /** The first prefix of its type. */
  prefix: string;
  value: unknown;
}

export type Expression =
  Term | { kind: 'not'; operand: Expression } | { kind: 'and' | 'or'; operands: Expression[] };

export interface PathStep {
  role: Role | 'dialog';
  /** Among the children with that role, from one. */
  position: number;
}

export type Link =
  | { kind: 'search'; expression: Expression }
  | { kind: 'nth'; index: number }
  | { kind: 'parent' }
  | { kind: 'path'; steps: PathStep[] };

/** A parsed selector, as plain data. */
export interface Selector {
  text: string;
  links: Link[];
}

/** Why a selector's text cannot be read, and where. It never leaves the parser. */
export class SyntaxFault extends Error {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}
