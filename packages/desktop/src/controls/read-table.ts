import {
  cellAddress,
  type CellRange,
  cellsIn,
  clipRange,
  flatten,
  parseCellRange,
  rangeAddress,
  TO_THE_END,
  type UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { foundCells, readCells, tableOf } from '../find/tables.ts';
import type { Found } from '../find/target.ts';
import { label } from '../find/views.ts';
import { withInputLock } from '../input/lock.ts';
import { cellTexts } from './cell-texts.ts';

const DEFAULT_ROWS = 50;
const DEFAULT_COLUMNS = 26;
/** One call reads at most this many cells, and says where the next should begin. */
const MAX_CELLS = 5000;
/** A sheet's width is found anew for this many rows at a time. */
const SHEET_ROWS = 100;

interface TableContent {
  selector: string;
  rowCount: number;
  columnCount: number;
  /** The cells that `rows` holds. */
  range: string;
  nextRange?: string;
  headers: string[];
  rows: string[][];
  /** By the address of their cells. */
  formulas?: Record<string, string>;
  /** A selector for the range's first cell, as the pattern for any other. */
  exampleCell?: string;
}

/** Reads a range of the table that `element` is or holds. A plain list reads as one row for each item. */
export async function readTable(
  desktop: Desktop,
  element: Found,
  { range, formulas }: { range?: string; formulas?: boolean },
  progress: Progress,
): Promise<TableContent> {
  const { app } = element;
  const { tree } = desktop.driver;
  const table = tableOf(element);
  if (formulas && !table.sheet)
    throw new AutomationError('UnsupportedOperation', `${label(table)} does not tell its formulas`);
  const items = table.table ? [] : table.children.filter(({ role }) => role !== 'ScrollBar');
  const listed = items.map((item) =>
    flatten(item)
      .filter(({ children }) => children.length === 0)
      .map(({ name }) => name)
      .filter(Boolean),
  );
  const size = table.table ?? {
    rows: listed.length,
    columns: listed.reduce((most, row) => Math.max(most, row.length), 1),
  };
  const selector = app.selectorFor(table);
  const empty = {
    selector,
    rowCount: size.rows,
    columnCount: size.columns,
    range: '',
    headers: [],
    rows: [],
  };
  const named = range === undefined ? foundCells(element) : parseRange(range, size);
  const wanted = await closeRange(desktop, table, named, size, progress);
  if (!wanted) return empty;

  const { first } = wanted;
  const columns = count(first.column, wanted.last.column);
  const openEnded = table.sheet && (!named || named.last.column === TO_THE_END);
  const usualRows = openEnded ? SHEET_ROWS : named ? Infinity : DEFAULT_ROWS;
  const rowLimit = Math.min(usualRows, Math.ceil(MAX_CELLS / columns.length));
  const lastRow = Math.min(wanted.last.row, first.row + rowLimit - 1);
  const page = { first, last: { ...wanted.last, row: lastRow } };
  const rowNumbers = count(first.row, lastRow);
  const rest = { ...wanted, first: { ...first, row: lastRow + 1 } };
  const next = openEnded ? `${lastRow + 2}:${wanted.last.row + 1}` : rangeAddress(rest);
  const content = {
    ...empty,
    range: rangeAddress(page),
    nextRange: lastRow < wanted.last.row ? next : undefined,
  };
  if (!table.table) {
    const item = items[first.row];
    return {
      ...content,
      rows: rowNumbers.map((row) => columns.map((column) => listed[row]?.[column] ?? '')),
      exampleCell: item && app.selectorFor(item),
    };
  }
  const [headers, cells] = await Promise.all([
    desktop.ask(app.owner, progress, async (attended) =>
      table.sheet ? [] : tree.columnHeaders(table, columns, attended),
    ),
    readCells(desktop, table, cellsIn(page), progress),
  ]);
  const texts = await cellTexts(desktop, table, cells, progress, (work) =>
    withInputLock(desktop, progress, work),
  );
  const rows = rowNumbers.map((_, at) => texts.slice(at * columns.length, (at + 1) * columns.length));
  return {
    ...content,
    headers,
    rows,
    formulas: formulas ? await readFormulas(desktop, table, cells, progress) : undefined,
    exampleCell: `${selector} >> cell:${cellAddress(first)}`,
  };
}

type Size = NonNullable<UiNode['table']>;

/** Ends a range that is left open where the table ends, or where a sheet is last used. Undefined if that leaves nothing. */
async function closeRange(
  desktop: Desktop,
  table: UiNode,
  range: CellRange | undefined,
  size: Size,
  progress: Progress,
): Promise<CellRange | undefined> {
  const { first, last } = range ?? {
    first: { row: 0, column: 0 },
    last: { row: TO_THE_END, column: TO_THE_END },
  };
  const { sheets } = desktop.driver.tree;
  const band = {
    from: first.row,
    to: Math.min(last.row, first.row + SHEET_ROWS - 1),
    widthOnly: last.row !== TO_THE_END,
  };
  // A click that arrived while the sheet is scrolled away would hit the wrong cell.
  const end =
    table.sheet && sheets && [last.row, last.column].includes(TO_THE_END)
      ? await withInputLock(desktop, progress, () =>
          desktop.ask(table.owner, progress, (attended) => sheets.lastUsed(table, band, attended)),
        )
      : { row: size.rows - 1, column: Math.max(first.column, DEFAULT_COLUMNS - 1) };
  if (!end) return undefined;
  const row = last.row === TO_THE_END ? end.row : last.row;
  const column = last.column === TO_THE_END ? end.column : last.column;
  const closed = clipRange({ first, last: { row, column } }, size);
  return closed.last.row < first.row || closed.last.column < first.column ? undefined : closed;
}

async function readFormulas(
  desktop: Desktop,
  sheet: UiNode,
  read: readonly (UiNode | undefined)[],
  progress: Progress,
): Promise<Record<string, string>> {
  const cells = read.filter((cell) => cell !== undefined);
  // Input that arrived while the cursor is away would go to the wrong cell.
  const formulas = await withInputLock(desktop, progress, () =>
    desktop.ask(sheet.owner, progress, async (attended) =>
      desktop.driver.tree.sheets?.formulas(sheet, cells, attended),
    ),
  );
  return Object.fromEntries(
    cells.flatMap(({ cell }, at) => (cell && formulas?.[at] ? [[cellAddress(cell), formulas[at]]] : [])),
  );
}

function parseRange(text: string, { rows, columns }: Size): CellRange {
  const range = parseCellRange(/^\s*\d+\s*$/.test(text) ? `${text}:${text}` : text);
  if (!range)
    throw new AutomationError(
      'InvalidArgument',
      `"${text}" is not a range such as B7, A1:D20, B:B or 500:520`,
    );
  if (range.first.row >= rows || range.first.column >= columns) {
    throw new AutomationError(
      'InvalidArgument',
      `${text} lies outside the table, which has ${rows} rows and ${columns} columns`,
    );
  }
  return range;
}

function count(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}
