import {
  cellAddress,
  type CellPosition,
  type CellRange,
  cellsIn,
  flatten,
  parseCellRange,
  type SheetPort,
  type UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import { type Caller, optional, type Toolkit } from '../../atspi/application.ts';
import { ItemReader } from '../../atspi/items.ts';
import { hasInterface, NULL_PATH } from '../../atspi/protocol.ts';
import { sourceOf } from '../../atspi/sources.ts';
import { cellReference } from '../../atspi/tables.ts';
import { readText } from '../../atspi/text.ts';
import { blockFormula } from './block-formula.ts';
import { editorOf } from './sheet-actions.ts';
import { readErrors } from './sheet-errors.ts';
import { partsOf, sheetOf } from './sheet-parts.ts';

/** The search for the last row, and then for the last column, looks at about this many cells. */
const MAX_SCANNED_CELLS = 10_000;
const CELLS_AT_ONCE = 500;
/** Data that comes this close to the end of a scroll bar's reach may go on beyond it. */
const MARGIN = 5;
/** A scroll bar's actions, by index. It takes no value. */
const LINE_BACK = 0;
const LINE_ON = 1;

export const sheets: NonNullable<Toolkit['sheets']> = {
  lastUsed,
  blockFormula,
  content,
  errors: readErrors,
  formulas,
};

/** The scroll bars reach a screen past the last cell in use. */
async function lastUsed(
  caller: Caller,
  sheet: UiNode,
  { from, to, widthOnly }: Parameters<SheetPort['lastUsed']>[1],
): Promise<CellPosition | undefined> {
  const { rows = 0, columns = 0 } = sheet.table ?? {};
  const reach = async (vertical: boolean, size: number): Promise<number> => {
    const bars = partsOf(sheet)?.scrollBars.filter((bar) => bar.vertical === vertical) ?? [];
    const ends = await Promise.all(
      bars.map((bar) => caller.get<number>(sourceOf(bar).item.path, 'Value', 'MaximumValue')),
    );
    if (ends.length > 0) return Math.min(size - 1, Math.max(...ends));
    throw new AutomationError(
      'UnsupportedOperation',
      'A sheet without scroll bars does not tell its used range',
      {
        hint: 'Give a range.',
      },
    );
  };
  await refreshScrollBars(caller, sheet);
  const [row, column] = await Promise.all([reach(true, rows), reach(false, columns)]);
  const lastColumnUpTo = (limit: number): Promise<number> => {
    const band = {
      first: { row: Math.min(from, limit), column: 0 },
      last: { row: Math.min(to, limit), column },
    };
    return lastLine(caller, sheet, 'column', band, columns);
  };
  const lastColumn = widthOnly ? await lastColumnUpTo(rows - 1) : -1;
  if (lastColumn >= 0) return { row: to, column: lastColumn };
  const lastRow = await lastLine(
    caller,
    sheet,
    'row',
    { first: { row: 0, column: 0 }, last: { row, column } },
    rows,
  );
  if (lastRow < 0) return undefined;
  return { row: lastRow, column: Math.max(0, await lastColumnUpTo(lastRow)) };
}

/** Calc measures the sheet only as it scrolls, so it goes one row on and back. */
async function refreshScrollBars(caller: Caller, sheet: UiNode): Promise<void> {
  const bar = partsOf(sheet)?.scrollBars.findLast(({ vertical }) => vertical);
  if (!bar) return;
  const { path } = sourceOf(bar).item;
  const position = (): Promise<number> => caller.get<number>(path, 'Value', 'CurrentValue');
  const before = await position();
  await caller.doAction(path, LINE_ON);
  if ((await position()) !== before) await caller.doAction(path, LINE_BACK);
}

/** Searches an area backwards for the last row or column that holds anything. Where it gives up, that may be the one. */
async function lastLine(
  caller: Caller,
  sheet: UiNode,
  axis: 'row' | 'column',
  { first, last }: CellRange,
  size: number,
): Promise<number> {
  const across = axis === 'row' ? 'column' : 'row';
  const breadth = last[across] - first[across] + 1;
  const step = Math.ceil(CELLS_AT_ONCE / breadth);
  let end = last[axis];
  for (let scanned = 0; end >= 0 && scanned < MAX_SCANNED_CELLS; end -= step, scanned += step * breadth) {
    const cells = cellsIn({
      first: { ...first, [axis]: Math.max(0, end - step + 1) },
      last: { ...last, [axis]: end },
    });
    const used = await Promise.all(
      cells.map(async (cell) => ((await isUsed(caller, sheet, cell)) ? cell[axis] : -1)),
    );
    const found = Math.max(...used);
    if (found < 0) continue;
    if (found <= last[axis] - MARGIN || last[axis] === size - 1) return found;
    const wider = { ...last, [axis]: Math.min(size - 1, 2 * last[axis] + MARGIN) };
    return lastLine(caller, sheet, axis, { first, last: wider }, size);
  }
  return end;
}

async function isUsed(caller: Caller, sheet: UiNode, cell: CellPosition): Promise<boolean> {
  const [, path = NULL_PATH] = (await cellReference(caller, sheet, cell)) ?? [];
  if (path === NULL_PATH) return false;
  // A formula that gives an error has no text.
  return Boolean(
    (await optional(caller.get<number>(path, 'Text', 'CharacterCount'))) ||
    (await optional(formulaAt(caller, path))),
  );
}

async function content(caller: Caller, cell: UiNode): Promise<{ number: number; computed: boolean }> {
  const [number, formula] = await Promise.all([
    caller.get<number>(sourceOf(cell).item.path, 'Value', 'CurrentValue'),
    formulaAt(caller, sourceOf(cell).item.path),
  ]);
  return { number, computed: formula !== '' };
}

async function formulaAt(caller: Caller, path: string): Promise<string> {
  const attributes = await caller.call<Record<string, string>>(path, 'Accessible', 'GetAttributes');
  return attributes.Formula ?? '';
}

/** A cell's attribute is cut at the first colon or semicolon. Such a formula shows whole only in the input line. */
async function formulas(
  caller: Caller,
  sheet: UiNode,
  cells: readonly UiNode[],
): Promise<(string | undefined)[]> {
  const escaped = await Promise.all(cells.map((cell) => formulaAt(caller, sourceOf(cell).item.path)));
  const cut = cells.filter((_, at) => /(?<!\\)(\\\\)*\\$/.test(escaped[at] ?? ''));
  const whole = await readInInputLine(caller, sheet, cut);
  return cells.map(
    (cell, at) => whole.get(cell) ?? (escaped[at] ? `=${escaped[at].replace(/\\(.)/gs, '$1')}` : undefined),
  );
}

async function readInInputLine(
  caller: Caller,
  sheet: UiNode,
  cells: readonly UiNode[],
): Promise<Map<UiNode, string>> {
  const read = new Map<UiNode, string>();
  const parts = partsOf(sheet);
  const [{ cell: first } = {}] = cells;
  if (!first || !parts) return read;
  const { nameBox, formulaBar, document } = parts;
  const inputLine = formulaBar && (await inputLineIn(caller, formulaBar));
  const named = nameBox && parseCellRange((await readText(caller, sourceOf(nameBox).item.path)) ?? '');
  const cursor = sheet.children.find(({ focused }) => focused)?.cell ?? named?.first;
  if (!inputLine || !cursor || (await editorOf(caller, document))) {
    throw new AutomationError(
      'UnsupportedOperation',
      `The formula of ${cellAddress(first)} cannot be read now`,
      {
        hint: 'The formula bar must be showing, the cursor on a cell in sight, and no cell being edited.',
      },
    );
  }
  const moveCursor = async (to: CellPosition | undefined): Promise<void> => {
    const [, path] = (to && (await cellReference(caller, sheet, to))) ?? [];
    if (path) await caller.call(path, 'Component', 'GrabFocus');
  };
  try {
    for (const cell of cells) {
      await moveCursor(cell.cell);
      read.set(cell, (await readText(caller, inputLine)) ?? '');
    }
  } finally {
    await moveCursor(cursor);
  }
  return read;
}

/** Its panel calls itself defunct, and so is in no tree. */
async function inputLineIn(caller: Caller, formulaBar: UiNode): Promise<string | undefined> {
  const viewport = flatten(formulaBar).find(({ nativeRole }) => nativeRole === 'viewport');
  const reader = new ItemReader(caller);
  let item = viewport && sourceOf(viewport).item;
  while (item && !hasInterface(item, 'Text')) [item] = await reader.children(item.path, 0);
  return item?.path;
}

/** The cell under the cursor goes on giving its old text once it has been emptied. The input line tells. */
export async function correctCursorCell(caller: Caller, cell: UiNode): Promise<void> {
  const sheet = cell.focused ? sheetOf(cell) : undefined;
  const bar = sheet && partsOf(sheet)?.formulaBar;
  if (!bar || !(await readText(caller, sourceOf(cell).item.path))) return;
  const [held, inputLine] = await Promise.all([optional(content(caller, cell)), inputLineIn(caller, bar)]);
  if (held?.number === 0 && !held.computed && inputLine && (await readText(caller, inputLine)) === '')
    cell.value = '';
}
