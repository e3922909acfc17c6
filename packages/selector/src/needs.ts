import type { CellRange, Detail, NameFilter } from '@terminator-kit/accessibility';
import { ownTerms, valuesOf } from './expressions.ts';
import type { Expression, Selector, Term } from './syntax.ts';
import { cellTerm } from './terms/cell.ts';
import { nameTerm } from './terms/name.ts';
import { ocrTerm } from './terms/ocr.ts';
import { processOfLink } from './terms/process.ts';
import { roleTerm } from './terms/role.ts';
import { typeOf } from './terms/table.ts';

/** What a tree must have been read with for `selector` to match correctly on it. */
export function requiredDetails(selector: Selector): Detail[] {
  return [...new Set(termsOf(selector, true).flatMap((term) => typeOf(term).details?.(term.value) ?? []))];
}

/** The texts of the `name:` and `text:` terms that are not negated, for looking through lists too long to read. */
export function searchedNames(selector: Selector): string[] {
  return [...new Set(valuesOf(nameTerm, termsOf(selector, false)).map(({ text }) => text))];
}

/** The cells that `cell:` terms name, for fetching from tables too large to read. */
export function searchedCells(selector: Selector): CellRange[] {
  return valuesOf(cellTerm, termsOf(selector, false));
}

/** The range of several cells that a selector ends with, and so stands for as a whole. */
export function wholeRange({ links }: Selector): CellRange | undefined {
  const link = links.at(-1);
  const [range] = link?.kind === 'search' ? valuesOf(cellTerm, ownTerms(link.expression)) : [];
  const single = range?.first.row === range?.last.row && range?.first.column === range?.last.column;
  return single ? undefined : range;
}

/**
 * A name that every match must have, where matching depends on nothing but the elements so named, their
 * ancestors and their contents. The rest of a tree may then go unread.
 */
export function decidingName({ links }: Selector): NameFilter | undefined {
  const searches = links.at(-1)?.kind === 'nth' ? links.slice(0, -1) : links;
  const last = searches.at(-1);
  if (last?.kind !== 'search' || searches.some(({ kind }) => kind !== 'search')) return undefined;
  const terms = termsOf({ text: '', links: searches }, true);
  if (terms.some((term) => typeOf(term).needsWholeTree)) return undefined;
  const [name] = valuesOf(
    nameTerm,
    last.expression.kind === 'and' ? last.expression.operands : [last.expression],
  );
  return name && { text: name.text, whole: name.whole };
}

/** False where the selector names the role of what it looks for, and no part of a menu has that role. */
export function mayMatchInMenu({ links }: Selector): boolean {
  const last = links.findLast(({ kind }) => kind !== 'nth');
  if (last?.kind !== 'search') return true;
  const roles = valuesOf(
    roleTerm,
    last.expression.kind === 'and' ? last.expression.operands : [last.expression],
  );
  return roles.every((role) => ['Menu', 'MenuItem', 'Separator'].includes(role));
}

/** What a selector needs of the pixels, if anything. */
export interface PixelNeeds {
  /** The texts that may be only part of a phrase. */
  parts: string[];
  /** The links before the first that reads pixels. Only the windows that they match need be read. */
  lead: Selector;
}

export function pixelNeeds(selector: Selector): PixelNeeds | undefined {
  const first = selector.links.findIndex(
    (link) => valuesOf(ocrTerm, termsOf({ text: '', links: [link] }, true))[0],
  );
  if (first < 0) return undefined;
  return {
    parts: valuesOf(ocrTerm, termsOf(selector, true)).flatMap(({ text, whole }) => (whole ? [] : text)),
    lead: { text: '', links: selector.links.slice(0, first) },
  };
}

/** Whether something would match because OCR had missed a text. */
export function negatesPixels(selector: Selector): boolean {
  const [all, plain] = [true, false].map((negated) => valuesOf(ocrTerm, termsOf(selector, negated)).length);
  return all !== plain;
}

/** Whether it asks for a window itself, which can be told without a tree. */
export function selectsWindow({ links }: Selector): boolean {
  const last = links.findLast(({ kind }) => kind !== 'nth');
  if (last?.kind !== 'search') return false;
  const roles = valuesOf(roleTerm, ownTerms(last.expression));
  return processOfLink(last) !== undefined || roles.some((role) => role === 'Window' || role === 'dialog');
}

function termsOf({ links }: Selector, includeNegated: boolean): Term[] {
  const within = (part: Expression): Term[] => {
    if (part.kind === 'not') return includeNegated ? within(part.operand) : [];
    if (part.kind !== 'term') return part.operands.flatMap(within);
    const operand = typeOf(part).operand?.(part.value);
    return operand ? [part, ...within(operand)] : [part];
  };
  return links.flatMap((link) => (link.kind === 'search' ? within(link.expression) : []));
}
