import {
  cellAddress,
  type CellPosition,
  type CellRange,
  clipRange,
  type KeyStroke,
  type NamedKey,
  rangeAddress,
  type UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { locate } from '../find/locate.ts';
import { type Objection, usability } from '../find/objections.ts';
import { foundCells, readCells, tableOf } from '../find/tables.ts';
import type { Found, Target } from '../find/target.ts';
import { type Element, focusedIn, label } from '../find/views.ts';
import type { Acted, ActionOptions } from './action.ts';
import { transact } from './transaction.ts';
import { Typist } from './typist.ts';
import { bringForward } from './windows.ts';

/** A range that is wider and higher than this, taken together, is not walked with the arrow keys. */
const MAX_ARROW_KEYS = 2000;

const EDITING: Objection = {
  code: 'ElementNotEnabled',
  reason: 'has a cell that is being edited',
  hint: 'End the edit with {Enter} or {Escape} first.',
};

/** Waits until the target's table can take input. `cells` is the cell or the range that the target names. */
export async function locateTable(
  desktop: Desktop,
  target: Target,
  options: ActionOptions,
  progress: Progress,
): Promise<{ table: Found; cells?: CellRange }> {
  const check = async (element: Element, checking: Progress): Promise<Objection | undefined> => {
    const table = { ...element, node: tableOf(element) };
    const objection = usability(table) ?? (await bringForward(desktop, element.window, options, checking));
    const focused = focusedIn(element.window.node);
    return (
      objection ?? (table.node.sheet && focused?.editable && focused.role === 'Text' ? EDITING : undefined)
    );
  };
  const found = await locate(
    desktop,
    { ...target, takesRange: true },
    { forInput: true, narrow: false, check },
    progress,
  );
  const node = tableOf(found);
  if (!node.table)
    throw new AutomationError('UnsupportedOperation', `${label(node)} has no rows and columns to address`);
  const cells = foundCells(found);
  return { table: { ...found, node }, cells: cells && clipRange(cells, node.table) };
}

/** Makes the range that the target names its table's selection. */
export async function selectRange(
  desktop: Desktop,
  target: Target,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted & { range: string }> {
  const { table, cells: range } = await locateTable(desktop, target, options, progress);
  if (!range) throw new AutomationError('InvalidArgument', 'The selector names no cells');
  await options.announce?.(table, progress);
  const send = async (sending: Progress): Promise<void> => {
    if (await desktop.driver.tree.perform(table.node, { kind: 'selectCells', range }, sending)) return;
    await selectByKeys(desktop, table, range, options, sending);
  };
  const expect = {
    unmet: ({ node }: Element, reading: Progress) => misselected(desktop, node, range, reading),
  };
  const outcome = await transact(desktop, table, { send, expect }, options, progress);
  // Each selected cell would be listed twice.
  const changes = outcome.changes.filter((line) => !line.includes('[DataItem]'));
  return { ...outcome, changes, element: table, method: 'action', range: rangeAddress(range) };
}

async function selectByKeys(
  desktop: Desktop,
  table: Found,
  { first, last }: CellRange,
  { patienceMs }: ActionOptions,
  progress: Progress,
): Promise<void> {
  const [down, across] = [last.row - first.row, last.column - first.column];
  const [corner] =
    down + across <= MAX_ARROW_KEYS ? await readCells(desktop, table.node, [first], progress) : [];
  if (!corner || !(await desktop.driver.tree.perform(corner, { kind: 'focus' }, progress)))
    throw new AutomationError(
      'UnsupportedOperation',
      `${label(table.node)} has no way to select ${rangeAddress({ first, last })}`,
    );
  const extend = (key: NamedKey, length: number): KeyStroke[] =>
    Array.from({ length }, () => ({ key, modifiers: ['Shift'] }));
  const strokes = [...extend('Right', across), ...extend('Down', down)];
  await new Typist(desktop, table, patienceMs).type({ strokes, hold: 'window' }, 0, progress);
}

async function misselected(
  desktop: Desktop,
  table: UiNode,
  range: CellRange,
  progress: Progress,
): Promise<string | undefined> {
  const corners = [range.first, range.last];
  const cells = await readCells(desktop, table, corners, progress);
  const missing = corners.find((_, at) => !cells[at]?.selected);
  if (missing) return `does not have ${cellAddress(missing)} selected`;
  const extra = await selectedAround(desktop, table, range, progress);
  return extra && `also has ${cellAddress(extra)} selected`;
}

/** A selected cell just outside a range, as when a merged cell has widened the selection. */
export async function selectedAround(
  desktop: Desktop,
  table: UiNode,
  { first, last }: CellRange,
  progress: Progress,
): Promise<CellPosition | undefined> {
  const { rows = 0, columns = 0 } = table.table ?? {};
  const around = [
    { ...first, row: first.row - 1 },
    { ...first, column: first.column - 1 },
    { ...last, row: last.row + 1 },
    { ...last, column: last.column + 1 },
  ].filter(({ row, column }) => row >= 0 && column >= 0 && row < rows && column < columns);
  const cells = await readCells(desktop, table, around, progress);
  return around.find((_, at) => cells[at]?.selected);
}
