import { type CellPosition, MAX_TEXT_LENGTH, type Point, type UiNode } from '@terminator-kit/accessibility';
import { headOf } from '@terminator-kit/core';
import { type Caller, optional } from './application.ts';
import { ItemReader } from './items.ts';
import { fromScreen, readExtents, referenceAt } from './placement.ts';
import { hasState, type Item, NULL_PATH, type ObjectReference, qualified } from './protocol.ts';
import { readName } from './queries.ts';
import { createChildNode, sourceOf } from './sources.ts';

/** The most that one screen shows of a table, for when its far corner cannot be found. */
const MAX_VISIBLE_ROWS = 80;
const MAX_VISIBLE_COLUMNS = 40;
/** Only a spreadsheet is wider than this. */
export const SHEET_COLUMNS = 255;
/** Hit tests step inward from a corner, past headers and borders. */
const INSETS = [3, 15, 30, 45, 70, 100];

export async function readTableSize(caller: Caller, node: UiNode): Promise<void> {
  const { path } = sourceOf(node).item;
  const [rows, columns] = await Promise.all(
    ['NRows', 'NColumns'].map((name) => optional(caller.get<number>(path, 'Table', name))),
  );
  if (rows !== undefined && columns !== undefined) node.table = { rows, columns };
}

/** A sheet's cells are all of one class, so only the first is asked for its role and interfaces. */
function cellReader(
  caller: Caller,
  { table }: UiNode,
): (cell?: ObjectReference) => Promise<Item | undefined> {
  const reader = new ItemReader(caller);
  if (!caller.application.toolkit.sheets || !table || table.columns <= SHEET_COLUMNS)
    return (cell) => reader.item(cell);
  let first: Promise<Item | undefined> | undefined;
  return (cell) => (first ? first.then((like) => reader.item(cell, like)) : (first = reader.item(cell)));
}

export function readCells(
  caller: Caller,
  table: UiNode,
  positions: readonly CellPosition[],
): Promise<(UiNode | undefined)[]> {
  const read = cellReader(caller, table);
  return Promise.all(
    positions.map(async (position) => {
      const item = await read(await cellReference(caller, table, position));
      return item && Object.assign(createChildNode(table, item), { cell: position });
    }),
  );
}

export function readCellNames(
  caller: Caller,
  table: UiNode,
  positions: readonly CellPosition[],
): Promise<string[]> {
  return Promise.all(
    positions.map(async (position) => nameOf(caller, await cellReference(caller, table, position))),
  );
}

/** One at a time: Swing answers for every column with the one label that draws them all. */
export async function readHeaderNames(
  caller: Caller,
  table: UiNode,
  columns: readonly number[],
): Promise<string[]> {
  const names: string[] = [];
  for (const column of columns)
    names.push(await nameOf(caller, await headerReference(caller, table, column)));
  return names;
}

/** The headers and cells on screen. Asking such a table for all its children would hang the application. */
export async function readVisiblePart(caller: Caller, table: UiNode): Promise<UiNode[]> {
  const extents = await readExtents(caller, sourceOf(table).item.path);
  if (!extents || !table.table || !table.visible) return [];
  const { x, y, width, height } = extents;
  const [first = { row: 0, column: 0 }, last] = await Promise.all([
    firstCellAt(
      caller,
      table,
      INSETS.map((inset) => ({ x: x + 3, y: y + inset })),
    ),
    firstCellAt(
      caller,
      table,
      INSETS.map((inset) => ({ x: x + width - inset, y: y + height - inset })),
    ),
  ]);
  const rows = span(first.row, last?.row, MAX_VISIBLE_ROWS, table.table.rows);
  const columns = span(first.column, last?.column, MAX_VISIBLE_COLUMNS, table.table.columns);
  const reader = new ItemReader(caller);
  const onScreen = rows.flatMap((row) => columns.map((column) => ({ row, column })));
  const [headers, cells] = await Promise.all([
    Promise.all(columns.map(async (column) => reader.item(await headerReference(caller, table, column)))),
    (table.table.columns > SHEET_COLUMNS ? readCellsInUse : readCells)(caller, table, onScreen),
  ]);
  return [...headers.map((item) => item && createChildNode(table, item)), ...cells].filter(
    (node) => node !== undefined,
  );
}

/** The cells that hold something or have the cursor. The blank ones of a sheet would drown them. */
async function readCellsInUse(
  caller: Caller,
  sheet: UiNode,
  positions: readonly CellPosition[],
): Promise<(UiNode | undefined)[]> {
  const read = cellReader(caller, sheet);
  const looks = await Promise.all(
    positions.map(async (cell) => {
      const reference = await cellReference(caller, sheet, cell);
      if (!reference || reference[1] === NULL_PATH) return undefined;
      const text = await optional(caller.call<string>(reference[1], 'Text', 'GetText', 'ii', 0, -1));
      return { cell, reference, text, item: text === '' ? undefined : await read(reference) };
    }),
  );
  const hasCursor = looks.some((look) => look?.item && hasState(look.item, 'focused'));
  const blank = hasCursor ? [] : looks.filter((look) => look !== undefined).filter(({ text }) => text === '');
  await Promise.all(
    blank.map(async (look) => {
      const states = await optional(caller.call<number[]>(look.reference[1], 'Accessible', 'GetState'));
      if (states && hasState({ states }, 'focused')) look.item = await read(look.reference);
    }),
  );
  return looks.map((look) => {
    if (!look?.item) return undefined;
    const node = Object.assign(createChildNode(sheet, look.item), { cell: look.cell });
    if (look.text !== undefined && !node.password) node.value = headOf(look.text, MAX_TEXT_LENGTH);
    return node;
  });
}

function span(first: number, last: number | undefined, most: number, total: number): number[] {
  const end = Math.min(last === undefined || last < first ? Infinity : last + 1, first + most, total);
  return Array.from({ length: Math.max(0, end - first) }, (_, offset) => first + offset);
}

export function cellAt(caller: Caller, table: UiNode, point: Point): Promise<CellPosition | undefined> {
  return firstCellAt(caller, table, [fromScreen(sourceOf(table).placement, point)]);
}

async function firstCellAt(
  caller: Caller,
  table: UiNode,
  points: readonly Point[],
): Promise<CellPosition | undefined> {
  const { path } = sourceOf(table).item;
  for (const point of points) {
    const [, hit = path] = (await referenceAt(caller, path, point)) ?? [];
    const position = hit === path ? undefined : await positionOf(caller, table, hit);
    if (position && position.row >= 0 && position.column >= 0) return position;
  }
  return undefined;
}

async function positionOf(
  caller: Caller,
  table: UiNode,
  cellPath: string,
): Promise<CellPosition | undefined> {
  const interfaces = await optional(caller.call<string[]>(cellPath, 'Accessible', 'GetInterfaces'));
  if (interfaces?.includes(qualified.TableCell)) {
    const position = await optional(caller.get<[number, number]>(cellPath, 'TableCell', 'Position'));
    if (position) return { row: position[0], column: position[1] };
  }
  const index = await optional(caller.call<number>(cellPath, 'Accessible', 'GetIndexInParent'));
  if (index === undefined || index < 0) return undefined;
  const [row, column] = await Promise.all(
    ['GetRowAtIndex', 'GetColumnAtIndex'].map((member) =>
      optional(caller.call<number>(sourceOf(table).item.path, 'Table', member, 'i', index)),
    ),
  );
  return row === undefined || column === undefined ? undefined : { row, column };
}

export function cellReference(
  caller: Caller,
  table: UiNode,
  { row, column }: CellPosition,
): Promise<ObjectReference | undefined> {
  return optional(
    caller.call<ObjectReference>(sourceOf(table).item.path, 'Table', 'GetAccessibleAt', 'ii', row, column),
  );
}

function headerReference(
  caller: Caller,
  table: UiNode,
  column: number,
): Promise<ObjectReference | undefined> {
  return optional(
    caller.call<ObjectReference>(sourceOf(table).item.path, 'Table', 'GetColumnHeader', 'i', column),
  );
}

async function nameOf(caller: Caller, reference: ObjectReference | undefined): Promise<string> {
  return (await readName(caller, reference)) ?? '';
}
