import {
  type CellPosition,
  cellsIn,
  clipRange,
  parseCellAddress,
  type UiNode,
} from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import { searchedCells, searchedNames, type Selector } from '@terminator-kit/selector';
import type { Desktop } from '../desktop.ts';
import type { AppView } from './views.ts';

/** A spreadsheet has billions of cells, nearly all empty. Its cells are reached by address. */
const MAX_SEARCHED_CELLS = 5_000_000;

/** A range in a selector is searched this far. */
const MAX_RANGE_CELLS = 5000;

export function isPartlyListed({ table, childCount, children }: UiNode): boolean {
  return table !== undefined && childCount > children.length;
}

export async function fetchCells(
  desktop: Desktop,
  app: AppView,
  table: UiNode,
  positions: readonly CellPosition[],
  progress: Progress,
): Promise<UiNode[]> {
  const { rows = 0, columns = 0 } = table.table ?? {};
  const inside = positions.filter(({ row, column }) => row < rows && column < columns);
  if (inside.length === 0) return [];
  const read = await desktop.ask(app.owner, progress, (attended) =>
    desktop.driver.tree.cells(table, inside, attended),
  );
  const cells = read.filter((cell) => cell !== undefined);
  app.addCells(table, cells);
  return cells;
}

/** Fetches the cells that a selector gives by address. A spreadsheet names its cells by address too. */
export async function fetchAddressedCells(
  desktop: Desktop,
  app: AppView,
  selector: Selector,
  progress: Progress,
  mostOfRange = MAX_RANGE_CELLS,
): Promise<void> {
  const ranges = searchedCells(selector);
  const named = searchedNames(selector).flatMap((name) => parseCellAddress(name) ?? []);
  if (ranges.length + named.length === 0) return;
  for (const table of app.nodes.filter((node) => node.table)) {
    const { table: size = { rows: 0, columns: 0 } } = table;
    const addressed = ranges.flatMap((range) => cellsIn(clipRange(range, size), mostOfRange));
    await fetchCells(
      desktop,
      app,
      table,
      isSearchable(table) ? addressed : [...addressed, ...named],
      progress,
    );
  }
}

export function isSearchable({ table }: UiNode): boolean {
  return table !== undefined && table.rows * table.columns <= MAX_SEARCHED_CELLS;
}
