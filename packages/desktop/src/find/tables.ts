import { type CellPosition, type CellRange, flatten, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { parseSelector, wholeRange } from '@terminator-kit/selector';
import type { Desktop } from '../desktop.ts';
import { describe } from './reading.ts';
import type { Found, Target } from './target.ts';
import { type Element, label } from './views.ts';

/** The table or list that an element is, holds, or is a cell of. */
export function tableOf({ node, app }: Element): UiNode {
  const inside = flatten(node).filter(({ visible }) => visible);
  const table = node.table
    ? node
    : (inside.find(({ sheet }) => sheet) ??
      inside.find((one) => one.table) ??
      inside.find(({ role }) => ['Table', 'DataGrid', 'Tree', 'List'].includes(role)) ??
      (node.cell && app.ancestorsOf(node).find((one) => one.table)));
  if (table) return table;
  throw new AutomationError('InvalidArgument', `${label(node)} is no table or list, and holds none`);
}

export function namesRange({ selectors, fallbacks = [] }: Target): boolean {
  return [...selectors, ...fallbacks].some((text) => wholeRange(parseSelector(text)));
}

/** The cell or the range that a selector has found. */
export function foundCells({ node: { cell }, selector }: Found): CellRange | undefined {
  return cell && (wholeRange(parseSelector(selector)) ?? { first: cell, last: cell });
}

/** The cells as they are now, with their values. */
export async function readCells(
  desktop: Desktop,
  table: UiNode,
  positions: readonly CellPosition[],
  progress: Progress,
): Promise<(UiNode | undefined)[]> {
  const cells = await desktop.ask(table.owner, progress, (attended) =>
    desktop.driver.tree.cells(table, positions, attended),
  );
  await describe(
    desktop,
    cells.flatMap((cell) => (cell ? flatten(cell) : [])),
    ['value'],
    progress,
  );
  return cells;
}

export function cellText(cell: UiNode | undefined): string {
  if (!cell) return '';
  if (cell.children.length > 0 && !cell.value)
    return cell.name || cell.children.map(cellText).filter(Boolean).join(' ');
  return cell.value ?? (cell.name || (cell.toggled === undefined ? '' : String(cell.toggled)));
}
