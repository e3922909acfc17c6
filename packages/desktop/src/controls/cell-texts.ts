import type { UiNode } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { cellText } from '../find/tables.ts';

/** Stands for the result of a formula that is an error or an empty text, where the sheet cannot be asked which. */
export const UNREAD_RESULT = '#UNREAD';

/**
 * What cells hold. Calc gives no text for an error such as #DIV/0!, which must not pass for an empty cell. Asking for
 * it marks the cell for a moment, so that is done `exclusively`.
 */
export async function cellTexts(
  desktop: Desktop,
  table: UiNode,
  cells: readonly (UiNode | undefined)[],
  progress: Progress,
  exclusively: <T>(work: () => Promise<T>) => Promise<T> = (work) => work(),
): Promise<string[]> {
  const { sheets } = desktop.driver.tree;
  if (!table.sheet || !sheets) return cells.map(cellText);
  const blank = cells.filter((cell) => cell !== undefined).filter((cell) => cellText(cell) === '');
  const contents = await desktop.ask(table.owner, progress, (attended) => sheets.contents(blank, attended));
  const computed = blank.filter((_, at) => contents[at]?.computed);
  if (computed.length === 0) return cells.map(cellText);
  const errors = await exclusively(() =>
    desktop.ask(table.owner, progress, (attended) => sheets.errors(table, computed, attended)),
  );
  const results = new Map(computed.map((cell, at) => [cell, errors[at] ?? UNREAD_RESULT]));
  return cells.map((cell) => (cell && results.get(cell)) ?? cellText(cell));
}
