import { AutomationError } from '@terminator-kit/core';
import type { Term, TermType } from '../syntax.ts';
import { attributeTerm } from './attribute.ts';
import { cellTerm } from './cell.ts';
import { classNameTerm } from './class-name.ts';
import { hasTerm } from './has.ts';
import { idTerm } from './id.ts';
import { nameTerm } from './name.ts';
import { nativeIdTerm } from './native-id.ts';
import { ocrTerm } from './ocr.ts';
import { positionTerm } from './position.ts';
import { processTerm } from './process.ts';
import { relativeTerm } from './relative.ts';
import { roleTerm } from './role.ts';
import { visibleTerm } from './visible.ts';

/** Every kind of term. An earlier prefix wins a tie among the suggestions for a misspelt one. */
const TERMS: readonly TermType[] = [
  roleTerm,
  nameTerm,
  nativeIdTerm,
  idTerm,
  classNameTerm,
  processTerm,
  visibleTerm,
  attributeTerm,
  cellTerm,
  positionTerm,
  hasTerm,
  relativeTerm,
  ocrTerm,
];

export const TERM_BY_PREFIX = new Map(
  TERMS.flatMap((type) => type.prefixes.map((prefix) => [prefix, type] as const)),
);

export function typeOf({ prefix }: Term): TermType {
  const type = TERM_BY_PREFIX.get(prefix);
  if (type) return type;
  throw new AutomationError('Internal', `No term has the prefix "${prefix}"`);
}
