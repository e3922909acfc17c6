import { type CellPosition, flatten, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { cellAddress, parseCellAddress } from '@terminator-kit/selector';
import type { Desktop } from '../desktop.ts';
import { DEFAULT_PATIENCE_MS, describe } from '../find/reading.ts';
import { type Element, label } from '../find/views.ts';

const DEFAULT_ROWS = 50;
const DEFAULT_COLUMNS = 26;
/** One call reads at most this many cells, and says where the next should begin. */
const MAX_CELLS = 5000;

interface TableContent {
  selector: string;
  rowCount: number;
  columnCount: number;
  /** The cells that `rows` holds. */
  range: string;
  nextRange?: string;
  headers: string[];
  rows: string[][];
  /** A selector for the range's first cell, as the pattern for any other. */
  exampleCell?: string;
}

interface Span {
  first: CellPosition;
  last: CellPosition;
}

/** Reads a range of the table that `element` is or holds. A plain list reads as one row for each item. */
export async function readTable(
  desktop: Desktop,
  { node, app }: Element,
  range: string | undefined,
  progress: Progress,
): Promise<TableContent> {
  const inside = flatten(node).filter(({ visible }) => visible);
  const table = node.table
    ? node
    : (inside.find((one) => one.table) ??
      inside.find(({ role }) => ['Table', 'DataGrid', 'Tree', 'List'].includes(role)));
  if (!table)
    throw new AutomationError('InvalidArgument', `${label(node)} is no table or list, and holds none`);
  const items = table.table ? [] : table.children.filter(({ role }) => role !== 'ScrollBar');
  const listed = items.map((item) =>
    flatten(item)
      .filter(({ children }) => children.length === 0)
      .map(({ name }) => name)
      .filter(Boolean),
  );
  const { rows: rowCount, columns: columnCount } = table.table ?? {
    rows: listed.length,
    columns: listed.reduce((most, row) => Math.max(most, row.length), 1),
  };
  const selector = app.selectorFor(table);
  if (rowCount === 0 && range === undefined)
    return { selector, rowCount, columnCount, range: '', headers: [], rows: [] };

  const wanted = parseRange(range, rowCount, columnCount);
  const { first } = wanted;
  const columns = count(first.column, wanted.last.column);
  const lastRow = Math.min(
    wanted.last.row,
    first.row + (range === undefined ? DEFAULT_ROWS : Math.ceil(MAX_CELLS / columns.length)) - 1,
  );
  const rowNumbers = count(first.row, lastRow);
  const content = {
    selector,
    rowCount,
    columnCount,
    range: formatRange({ first, last: { ...wanted.last, row: lastRow } }),
    nextRange:
      lastRow < wanted.last.row
        ? formatRange({ ...wanted, first: { ...first, row: lastRow + 1 } })
        : undefined,
  };
  if (!table.table) {
    const item = items[first.row];
    return {
      ...content,
      headers: [],
      rows: rowNumbers.map((row) => columns.map((column) => listed[row]?.[column] ?? '')),
      exampleCell: item && app.selectorFor(item),
    };
  }
  const { tree } = desktop.driver;
  const positions = rowNumbers.flatMap((row) => columns.map((column) => ({ row, column })));
  const [headers, cells] = await desktop.attend(app.owner, DEFAULT_PATIENCE_MS, progress, (attended) =>
    Promise.all([tree.columnHeaders(table, columns, attended), tree.cells(table, positions, attended)]),
  );
  await describe(
    desktop,
    cells.flatMap((cell) => (cell ? flatten(cell) : [])),
    ['value'],
    progress,
  );
  const rows = rowNumbers.map((_, at) =>
    cells.slice(at * columns.length, (at + 1) * columns.length).map(textOf),
  );
  return { ...content, headers, rows, exampleCell: `${selector} >> cell:${cellAddress(first)}` };
}

function textOf(cell: UiNode | undefined): string {
  if (!cell) return '';
  if (cell.children.length > 0 && !cell.value)
    return cell.name || cell.children.map(textOf).filter(Boolean).join(' ');
  return cell.value ?? (cell.name || (cell.toggled === undefined ? '' : String(cell.toggled)));
}

function parseRange(range: string | undefined, rows: number, columns: number): Span {
  const lastColumn = Math.min(columns, DEFAULT_COLUMNS) - 1;
  if (range === undefined)
    return { first: { row: 0, column: 0 }, last: { row: rows - 1, column: lastColumn } };
  const [from = '', to = from, ...extra] = range.split(':').map((part) => part.trim());
  const corner = (text: string, column: number): CellPosition | undefined =>
    /^[1-9]\d*$/.test(text) ? { row: Number(text) - 1, column } : parseCellAddress(text);
  const [first, last] = [corner(from, 0), corner(to, lastColumn)];
  if (!first || !last || extra.length > 0 || first.row > last.row || first.column > last.column) {
    throw new AutomationError('InvalidArgument', `"${range}" is not a range such as B7, A1:D20 or 500:520`);
  }
  if (first.row >= rows || first.column >= columns) {
    throw new AutomationError(
      'InvalidArgument',
      `${range} lies outside the table, which has ${rows} rows and ${columns} columns`,
    );
  }
  return { first, last: { row: Math.min(last.row, rows - 1), column: Math.min(last.column, columns - 1) } };
}

function formatRange({ first, last }: Span): string {
  return `${cellAddress(first)}:${cellAddress(last)}`;
}

function count(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}
