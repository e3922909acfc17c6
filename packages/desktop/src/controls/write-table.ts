import {
  cellAddress,
  type CellRange,
  cellsIn,
  parseCellAddress,
  rangeAddress,
  type UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { readCells } from '../find/tables.ts';
import type { Found, Target } from '../find/target.ts';
import { label } from '../find/views.ts';
import { type Acted, type ActionOptions, afterEarlierInput } from '../input/action.ts';
import { locateTable } from '../input/cells.ts';
import { type Outcome, unseen } from '../observe/outcome.ts';
import { type EntryOptions, kindOf, stoppedAt, type Write } from './cell-entries.ts';
import { cellTexts } from './cell-texts.ts';
import { setValue } from './set-value.ts';
import { writeSheet } from './write-sheet.ts';

const MAX_CELLS = 5000;

interface Written extends Acted {
  range: string;
  /** What the block shows now. */
  rows: string[][];
}

type WriteOptions = ActionOptions & EntryOptions & { at?: string };

/** Writes a block of cells and reads it back. A short row leaves the cells after it as they are. */
export async function writeTable(
  desktop: Desktop,
  target: Target,
  rows: readonly (readonly string[])[],
  options: WriteOptions,
  progress: Progress,
): Promise<Written> {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  if (width === 0 || width * rows.length > MAX_CELLS)
    throw new AutomationError(
      'InvalidArgument',
      `rows must hold 1 to ${MAX_CELLS} cells, not ${width * rows.length}`,
    );
  const given = options.at === undefined ? undefined : parseCellAddress(options.at);
  if (options.at !== undefined && !given)
    throw new AutomationError('InvalidArgument', `at must be a cell such as B2, not "${options.at}"`);
  const { table, cells } = await locateTable(desktop, target, options, progress);
  const first = given ?? cells?.first;
  if (!first)
    throw new AutomationError('InvalidArgument', 'Give at, the first cell of the block, such as B2');
  const block = { first, last: { row: first.row + rows.length - 1, column: first.column + width - 1 } };
  requireRoom(table.node, block);
  const writes = rows.flatMap((values, down) =>
    values.map((text, across): Write => {
      const value = text.replace(/\r\n?/g, '\n');
      return {
        position: { row: first.row + down, column: first.column + across },
        value,
        kind: kindOf(value, options),
      };
    }),
  );
  await options.announce?.(table, progress);
  const write = table.node.sheet ? writeSheet : writeOneByOne;
  const outcome = await write(desktop, table, writes, { ...options, announce: undefined }, progress);
  const now = outcome.after?.node ?? table.node;
  const texts = await readCells(desktop, now, cellsIn(block), progress)
    .then((read) => cellTexts(desktop, now, read, progress))
    .catch((error: unknown) => Promise.reject(afterEarlierInput(error)));
  const shown = rows.map((_, down) => texts.slice(down * width, (down + 1) * width));
  const changes = outcome.changes.filter((line) => !line.includes('[DataItem]'));
  return { ...outcome, changes, element: table, method: 'keyboard', range: rangeAddress(block), rows: shown };
}

function requireRoom(table: UiNode, block: CellRange): void {
  const { rows = 0, columns = 0 } = table.table ?? {};
  if (block.last.row < rows && block.last.column < columns) return;
  const size = `which has ${rows} rows and ${columns} columns`;
  throw new AutomationError(
    'InvalidArgument',
    `${rangeAddress(block)} does not fit in ${label(table)}, ${size}`,
  );
}

/** Any other table takes each value as `set_value` would write it. */
async function writeOneByOne(
  desktop: Desktop,
  table: Found,
  writes: readonly Write[],
  options: WriteOptions,
  progress: Progress,
): Promise<Outcome> {
  const risky = writes.find(({ kind, value }) => kind === 'text' && value.startsWith('='));
  if (risky) {
    throw new AutomationError(
      'UnsupportedOperation',
      `${label(table.node)} might run the text for ${cellAddress(risky.position)} as a formula`,
      {
        hint: 'Nothing was written. Set formulas to have it typed as it is.',
      },
    );
  }
  let outcome = unseen('Nothing was written.');
  const warnings: string[] = [];
  for (const [at, { position, value }] of writes.entries()) {
    const cell = {
      selectors: [`cell:${cellAddress(position)}`],
      within: table,
      timeoutMs: options.patienceMs ?? 0,
    };
    outcome = await setValue(desktop, cell, value, options, progress).catch((error: unknown) =>
      Promise.reject(stoppedAt(position, error, at > 0 || undefined)),
    );
    warnings.push(...outcome.warnings);
  }
  return { ...outcome, after: undefined, warnings };
}
