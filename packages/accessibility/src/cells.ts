import type { CellPosition, CellRange } from './node.ts';

const LETTERS = 26;
const CODE_OF_A = 65;

/** A spreadsheet's name for the cell, such as `B7`. */
export function cellAddress({ row, column }: CellPosition): string {
  let letters = '';
  for (let rest = column + 1; rest > 0; rest = Math.floor((rest - 1) / LETTERS)) {
    letters = String.fromCharCode(CODE_OF_A + ((rest - 1) % LETTERS)) + letters;
  }
  return `${letters}${row + 1}`;
}

/** Undefined when `text` is no address. Case and `$` marks do not matter. */
export function parseCellAddress(text: string): CellPosition | undefined {
  const [, letters, digits] = /^\$?([A-Z]{1,6})\$?([1-9]\d{0,9})$/.exec(text.trim().toUpperCase()) ?? [];
  if (!letters) return undefined;
  const count = [...letters].reduce((sum, letter) => sum * LETTERS + letter.charCodeAt(0) - CODE_OF_A + 1, 0);
  return { row: Number(digits) - 1, column: count - 1 };
}

/** Stands for a table's last row or column, in a range that names whole ones. */
export const TO_THE_END = Number.MAX_SAFE_INTEGER;

/** Reads `B7`, `A1:C9`, whole columns as `B:D`, or whole rows as `3:5`. */
export function parseCellRange(text: string): CellRange | undefined {
  const [from = '', to, ...extra] = text.split(':').map((part) => part.trim());
  const corner = (part: string, open: number): CellPosition | undefined => {
    const wholeColumn = to === undefined ? undefined : parseCellAddress(`${part}1`);
    if (wholeColumn && !/\d/.test(part)) return { row: open, column: wholeColumn.column };
    const isRow = to !== undefined && /^[1-9]\d{0,9}$/.test(part);
    return isRow ? { row: Number(part) - 1, column: open } : parseCellAddress(part);
  };
  const [first, last] = [corner(from, 0), corner(to ?? from, TO_THE_END)];
  if (!first || !last || extra.length > 0) return undefined;
  return first.row <= last.row && first.column <= last.column ? { first, last } : undefined;
}

export function rangeAddress({ first, last }: CellRange): string {
  return `${cellAddress(first)}:${cellAddress(last)}`;
}

/** Cuts a range's end to a table's size. */
export function clipRange({ first, last }: CellRange, size: { rows: number; columns: number }): CellRange {
  return {
    first,
    last: { row: Math.min(last.row, size.rows - 1), column: Math.min(last.column, size.columns - 1) },
  };
}

/** Row by row, and no more than `most`. */
export function cellsIn({ first, last }: CellRange, most = Infinity): CellPosition[] {
  const cells: CellPosition[] = [];
  for (let { row } = first; row <= last.row && first.column <= last.column && cells.length < most; row++)
    for (let { column } = first; column <= last.column && cells.length < most; column++)
      cells.push({ row, column });
  return cells;
}
