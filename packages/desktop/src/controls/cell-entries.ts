import { cellAddress, type CellPosition, type CellRange } from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import { afterDelivery } from '../input/action.ts';
import { isPlainNumber } from '../observe/reformatting.ts';

export interface EntryOptions {
  /** A value that begins with `=` is a formula. */
  formulas?: boolean;
  /** Even a plain number is text. */
  asText?: boolean;
}

type CellKind = 'number' | 'formula' | 'text';

export interface Write {
  position: CellPosition;
  value: string;
  kind: CellKind;
}

/** Every cell of a block briefly holds the whole block's values, so its cost grows with the square of its size. */
const BLOCK_SIDE = 25;
const BLOCK_CELLS = 250;
const BLOCK_CHARS = 10_000;

/** What a sheet would read as a number, a date or a truth value, and then give that format to the cell. */
const LOOKS_TYPED =
  /^\P{L}.*\d|^\d|^(true|false)$|^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\p{L}*\W*\d/isu;
const LOOKS_COMPUTED = /^[-+=@]/;

export function kindOf(value: string, { formulas, asText }: EntryOptions): CellKind {
  if (formulas && /^=./s.test(value)) return 'formula';
  return !asText && isPlainNumber(value) ? 'number' : 'text';
}

/**
 * The entries that may leave a value in a cell, to be tried in order. Sheets differ in when they drop a leading
 * apostrophe, and may change a word's case to match its column. None of these runs the text as a formula.
 */
export function entriesFor({ value, kind }: Write): (string | number)[] {
  if (kind === 'number') return [Number(value)];
  if (kind === 'formula' || value === '') return [value];
  const marked = `'${value}`;
  const literal = `="${value.replaceAll('"', '""').replaceAll('\n', '"&CHAR(10)&"')}"`;
  if (LOOKS_COMPUTED.test(value)) return [marked, literal];
  return LOOKS_TYPED.test(value) ? [marked, value, literal] : [value, marked, literal];
}

/** Entered by itself, a text of several lines gets paragraphs of its own, which a formula's result lacks. */
export function fitsInBlock({ kind, value }: Write): boolean {
  return kind !== 'formula' && (!value.includes('\n') || LOOKS_COMPUTED.test(value));
}

interface Block {
  range: CellRange;
  rows: Write[][];
}

/** Parts cells, given row by row, into rectangles. */
export function blocksOf(writes: readonly Write[]): Block[] {
  const runs: { range: CellRange; cells: Write[] }[] = [];
  for (const write of writes) {
    const run = runs.at(-1);
    const { position } = write;
    const follows = run?.range.last.row === position.row && run.range.last.column === position.column - 1;
    if (follows && run.cells.length < BLOCK_SIDE) {
      run.cells.push(write);
      run.range.last = position;
    } else runs.push({ range: { first: position, last: position }, cells: [write] });
  }
  const blocks: Block[] = [];
  const byLowerEdge = new Map<string, Block>();
  for (const { range, cells } of runs) {
    const edge = (row: number): string => `${row} ${range.first.column} ${range.last.column}`;
    let block = byLowerEdge.get(edge(range.first.row - 1));
    if (!block || !hasRoom(block, cells)) blocks.push((block = { range, rows: [] }));
    block.rows.push(cells);
    block.range.last = range.last;
    byLowerEdge.set(edge(range.first.row), block);
  }
  return blocks;
}

function hasRoom({ rows }: Block, more: readonly Write[]): boolean {
  const cells = [...rows.flat(), ...more];
  const chars = cells.reduce((sum, { value }) => sum + value.length, 0);
  return rows.length < BLOCK_SIDE && cells.length <= BLOCK_CELLS && chars <= BLOCK_CHARS;
}

export function stoppedAt(position: CellPosition, error: unknown, delivered?: boolean): AutomationError {
  const { code, message, hint, data } = afterDelivery(error);
  const address = cellAddress(position);
  return new AutomationError(
    code,
    `Writing stopped at ${address}, and other cells may have been changed: ${message}`,
    {
      hint,
      cause: error,
      data: { ...data, ...(delivered && { delivered }), stopped_at: address },
    },
  );
}
