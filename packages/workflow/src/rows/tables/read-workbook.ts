import type { Workbook } from '@borgar/xlsx-convert';
import { AutomationError } from '@terminator-kit/core';
import type { Report } from '../parsed-row.ts';
import { findHeader, type Grid, type KnownNames, type Line } from './grid.ts';
import { openWorkbook } from './open-workbook.ts';
import { type ShownCell, shownNumber } from './shown-cell.ts';

/** Rows times columns, empty cells included. */
const MAX_CELLS = 10_000_000;

type Sheet = Workbook['sheets'][number];
type Cell = Sheet['cells'][string];

interface SheetLine extends Line {
  shown: Map<number, ShownCell & { address: string }>;
}

interface WorkbookReading {
  file: string;
  sheet?: string;
  countKnown: KnownNames;
  /** Whether the sequence has a use for the column under this header. */
  isUsed(header: string): boolean;
  report: Report;
  warn(message: string): void;
}

/** Reads one sheet, with each cell as the spreadsheet shows it. */
export async function readWorkbook(bytes: Buffer, reading: WorkbookReading): Promise<Grid> {
  const { file, countKnown, report } = reading;
  const book = await openWorkbook(bytes, file);
  const { sheet, lines } = chooseSheet(book, reading);
  const [header, ...rows] = lines.slice(findHeader(lines, countKnown).index);
  if (!header) throw new AutomationError('InvalidFile', `The sheet "${sheet.name}" of ${file} is empty`);
  header.cells = header.cells.map((cell) => cell.trim());
  const used = header.cells.map((name) => reading.isUsed(name));
  const present = new Set(rows.map(({ line }) => line));
  for (const { start, end } of sheet.rows?.filter(({ size }) => size === 0) ?? [])
    for (let line = start; line <= end; line++)
      if (present.has(line))
        report(line, 'This row is hidden or filtered out. Show it to enter it, or delete it.');
  const regional = new Set<string>();
  for (const { line, shown } of rows)
    for (const [column, { address, problem, isRegional }] of shown) {
      if (!used[column]) continue;
      if (problem) report(line, `The cell ${address} ${problem}.`);
      if (isRegional) regional.add(`"${header.cells[column]}"`);
    }
  if (regional.size > 0)
    reading.warn(
      `The dates in ${[...regional].join(', ')} look different in each country, and are entered as yyyy-mm-dd. For another order, give them a custom format.`,
    );
  return { header, rows, sheet: sheet.name };
}

function chooseSheet(
  book: Workbook,
  { file, sheet: wanted, countKnown }: WorkbookReading,
): { sheet: Sheet; lines: SheetLine[] } {
  const sheets = book.sheets.filter(Boolean);
  const isWanted = ({ name, hidden }: Sheet): boolean =>
    wanted === undefined ? !hidden : name.toLowerCase() === wanted.toLowerCase();
  const offered = sheets.filter(isWanted).map((sheet) => ({ sheet, lines: linesOf(sheet, book, file) }));
  const filled = offered.filter(({ lines }) => lines.length > 0);
  const fitting = filled.filter(({ lines }) => findHeader(lines, countKnown).known > 0);
  const [only] = [offered, filled, fitting].find(({ length }) => length === 1) ?? [];
  if (only) return only;
  const cause = wanted === undefined ? 'has no one sheet that must be meant' : `has no sheet "${wanted}"`;
  throw new AutomationError('InvalidArgument', `${file} ${cause}`, {
    hint: `Choose with --sheet: ${sheets.map(({ name }) => `"${name}"`).join(', ')}.`,
  });
}

function linesOf(sheet: Sheet, book: Workbook, file: string): SheetLine[] {
  const byNumber = new Map<number, SheetLine>();
  let width = 0;
  for (const [address, cell] of Object.entries(sheet.cells)) {
    const shown = shownCell(cell, book);
    if (shown.text.trim() === '' && !shown.problem) continue;
    const { line, column, letters } = placeOf(address);
    const row: SheetLine = byNumber.get(line) ?? { line, cells: [], afterGap: false, shown: new Map() };
    byNumber.set(line, row);
    row.shown.set(column, { ...shown, address });
    row.addsUp ||= addsUpAbove(cell.f, letters, line);
    width = Math.max(width, column + 1);
  }
  if (byNumber.size * width > MAX_CELLS)
    throw new AutomationError(
      'InvalidFile',
      `The sheet "${sheet.name}" of ${file} spans more than the limit of ${MAX_CELLS} cells`,
    );
  for (const range of sheet.merges ?? []) spreadMerged(range, byNumber);
  const lines = [...byNumber.values()].sort((a, b) => a.line - b.line);
  for (const row of lines) {
    row.afterGap = !byNumber.has(row.line - 1);
    row.cells = Array.from({ length: width }, (_, column) => row.shown.get(column)?.text ?? '');
    for (const [column, { number }] of row.shown)
      if (number !== undefined) (row.numbers ??= new Map()).set(column, number);
  }
  return lines;
}

function shownCell({ v: value, t: type, f: formula, s: style }: Cell, book: Workbook): ShownCell {
  if (type === 'e') return { text: String(value), problem: `shows the error ${value}` };
  if (value == null && formula != null)
    return { text: '', problem: 'has a formula that was never calculated. Open the workbook, and save it' };
  if (typeof value === 'number')
    return shownNumber(value, book.styles?.[style ?? 0]?.numberFormat, book.calculationProperties?.epoch);
  if (typeof value === 'boolean') return { text: value ? 'TRUE' : 'FALSE' };
  return { text: (value ?? '').replace(/\r\n?/g, '\n') };
}

function placeOf(address: string): { line: number; column: number; letters: string } {
  const letters = address.replace(/\d+$/, '');
  const column = [...letters].reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0) - 1;
  return { line: Number(address.slice(letters.length)), column, letters };
}

function addsUpAbove(formula: Cell['f'], letters: string, line: number): boolean {
  if (typeof formula !== 'string') return false;
  // The totals row of an Excel table names its column, where a row's own sum has [#This Row] or [@…].
  if (/^SUBTOTAL\(\d+,[^[]*\[[^[\]@#]+\]\)$/i.test(formula)) return true;
  const [, first, last, end] =
    /^(?:SUM\(|SUBTOTAL\(\d+,)([A-Z]+)\d+:([A-Z]+)(\d+)\)$/i.exec(formula.replaceAll('$', '')) ?? [];
  return first === letters && last === letters && Number(end) < line;
}

/** A cell that is merged downwards is shown beside each of its rows. */
function spreadMerged(range: string, rows: Map<number, SheetLine>): void {
  const [from = '', to = ''] = range.split(':');
  const [start, end] = [placeOf(from), placeOf(to)];
  const shown = rows.get(start.line)?.shown.get(start.column);
  for (let line = start.line + 1; shown && line <= end.line; line++)
    rows.get(line)?.shown.set(start.column, shown);
}
