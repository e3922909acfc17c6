import { type CellRange, parseCellRange, type UiNode } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import { type Caller, optional } from '../../atspi/application.ts';
import { hasState } from '../../atspi/protocol.ts';
import { sourceOf } from '../../atspi/sources.ts';
import { readText } from '../../atspi/text.ts';
import type { PrimarySelection } from '../../atspi/toolkit.ts';
import { editorOf, performOnSheet } from './sheet-actions.ts';
import { partsOf } from './sheet-parts.ts';

/** A cell takes about 30 ms. */
const LONGEST_MS = 5000;
const OFFER_MS = 500;
const POLL_MS = 2;
/** Such as #DIV/0! and Err:502, in any language. Any other text is what some other program has selected. */
const ERROR_OR_EMPTY = /^(#.+|\p{L}+\s?:\d+|)$/u;
const LAST_INDEX = 2 ** 31 - 1;

/**
 * A cell gives no text for an error, but what is marked is offered as the primary selection just as it shows.
 * Marking moves neither the cursor nor the view.
 */
export async function readErrors(
  caller: Caller,
  sheet: UiNode,
  cells: readonly UiNode[],
  primary: PrimarySelection,
  progress: Progress,
): Promise<(string | undefined)[]> {
  const parts = partsOf(sheet);
  if (!parts || (await editorOf(caller, parts.document))) return [];
  const { path } = sourceOf(sheet).item;
  const marked = await caller.get<number>(path, 'Selection', 'NSelectedChildren');
  const range =
    parts.nameBox && parseCellRange((await readText(caller, sourceOf(parts.nameBox).item.path)) ?? '');
  // A selection of several parts could not be put back.
  if (marked !== 0 && marked !== (range && sizeOf(range))) return [];

  const unmark = (): Promise<unknown> => optional(caller.call(path, 'Selection', 'ClearSelection'));
  const until = performance.now() + LONGEST_MS;
  const errors: (string | undefined)[] = [];
  try {
    for (const node of cells) {
      const index = node.cell ? node.cell.row * (sheet.table?.columns ?? 0) + node.cell.column : Infinity;
      if (index > LAST_INDEX || performance.now() > until) break;
      await unmark();
      // For a cell in a filtered row, Calc would go on offering the last one's text.
      const isMarked =
        hasState(sourceOf(node).item, 'visible') &&
        (await caller.call(path, 'Selection', 'SelectChild', 'i', index));
      errors.push(isMarked ? await offered(primary, progress) : undefined);
    }
  } finally {
    await unmark();
    if (marked !== 0 && range) await performOnSheet(caller, sheet, { kind: 'selectCells', range });
  }
  return errors;
}

async function offered(primary: PrimarySelection, progress: Progress): Promise<string | undefined> {
  const until = performance.now() + OFFER_MS;
  for (;;) {
    const text = (await primary(progress))?.trimEnd();
    if (text !== undefined && ERROR_OR_EMPTY.test(text)) return text;
    if (performance.now() >= until) return undefined;
    await progress.sleep(POLL_MS);
  }
}

function sizeOf({ first, last }: CellRange): number {
  return (last.row - first.row + 1) * (last.column - first.column + 1);
}
