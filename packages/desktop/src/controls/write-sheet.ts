import { cellAddress, type CellPosition, type UiNode } from '@terminator-kit/accessibility';
import { headOf, type Progress } from '@terminator-kit/core';
import { DEFAULT_PATIENCE_MS, type Desktop } from '../desktop.ts';
import { cellText, readCells } from '../find/tables.ts';
import type { Found } from '../find/target.ts';
import type { ActionOptions } from '../input/action.ts';
import { SheetEntries } from '../input/sheet-entries.ts';
import { transact } from '../input/transaction.ts';
import type { Outcome } from '../observe/outcome.ts';
import {
  blocksOf,
  entriesFor,
  type EntryOptions,
  fitsInBlock,
  stoppedAt,
  type Write,
} from './cell-entries.ts';

const EXTRA_MS_PER_CELL = 500;
const MAX_EXTRA_MS = 60_000;
const SHOWN_CHARS = 80;
const NAMED_IN_WARNING = 10;
/** A formula cannot leave a cell empty, and an empty text could not be told from an empty cell afterwards. */
const TO_BE_CLEARED = 1;

/** Fills what it can block by block, enters the rest cell by cell, and judges every cell by what it then holds. */
export async function writeSheet(
  desktop: Desktop,
  sheet: Found,
  writes: readonly Write[],
  options: ActionOptions & EntryOptions,
  progress: Progress,
): Promise<Outcome> {
  const entries = new SheetEntries(desktop, sheet, options.patienceMs);
  const read = (some: readonly Write[], reading: Progress): Promise<Held[]> =>
    readHeld(desktop, sheet.node, some, reading);
  const send = async (sending: Progress): Promise<void> => {
    const filled = await fillBlocks(entries, writes, sending);
    const left = (
      await read(
        writes.filter(({ value }) => value === ''),
        sending,
      )
    ).filter((one) => one.computed || !holdsValue(one));
    for (const { range } of blocksOf(left)) await stoppingAt(range.first, entries.clear(range, sending));
    // What a cell showed before proves nothing of its type, so all but an empty one is written at least once.
    const isDone = (one: Held): boolean =>
      (filled.has(one.position) || one.value === '') && holdsValue(one) && !one.computed;
    let pending = (await read(writes, sending)).filter((one) => !isDone(one));
    for (let round = 0; pending.length > 0; round++) {
      const tried = await enterEach(entries, pending, round, sending);
      pending = (await read(tried, sending)).filter((one) => !holdsValue(one));
    }
    // A sheet learns how far it is used when it scrolls.
    for (const { position } of writes.slice(-1))
      await entries.select({ first: position, last: position }, sending);
  };
  let held: Held[] = [];
  const unmet = async (_: unknown, reading: Progress): Promise<string | undefined> => {
    held = await read(writes, reading);
    const [wrong, ...more] = held.filter((one) => !holdsValue(one));
    if (!wrong) return undefined;
    const [shown, value] = [wrong.shown, wrong.value].map((text) =>
      JSON.stringify(headOf(text, SHOWN_CHARS)),
    );
    return `holds ${shown} in ${cellAddress(wrong.position)}, not ${value}${more.length > 0 ? `; also wrong: ${addresses(more)}` : ''}`;
  };
  // The write outlasts the usual patience, and the sheet is silent while it computes a block.
  const patienceMs =
    (options.patienceMs ?? DEFAULT_PATIENCE_MS) + Math.min(MAX_EXTRA_MS, writes.length * EXTRA_MS_PER_CELL);
  const outcome = await transact(
    desktop,
    sheet,
    { send, expect: { unmet } },
    { ...options, patienceMs },
    progress,
  );
  return { ...outcome, warnings: [...outcome.warnings, ...warningsOf(held, options)] };
}

async function fillBlocks(
  entries: SheetEntries,
  writes: readonly Write[],
  progress: Progress,
): Promise<Set<CellPosition>> {
  const filled = new Set<CellPosition>();
  for (const { range, rows } of blocksOf(writes.filter(fitsInBlock))) {
    if (rows.flat().every(({ value }) => value === '')) continue;
    const values = rows.map((row) =>
      row.map(({ kind, value }) => (kind === 'number' ? Number(value) : value || TO_BE_CLEARED)),
    );
    if (await stoppingAt(range.first, entries.fill(range, values, progress)))
      for (const { position } of rows.flat()) filled.add(position);
  }
  return filled;
}

/** Gives the cells that had an entry left to try. */
async function enterEach(
  entries: SheetEntries,
  writes: readonly Write[],
  round: number,
  progress: Progress,
): Promise<Write[]> {
  const tried: Write[] = [];
  for (const write of writes) {
    const entry = entriesFor(write)[round];
    if (entry === undefined) continue;
    await stoppingAt(write.position, entries.enter(write.position, entry, progress));
    tried.push(write);
  }
  return tried;
}

function stoppingAt<T>(position: CellPosition, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => Promise.reject(stoppedAt(position, error)));
}

interface Held extends Write {
  shown: string;
  number: number;
  computed: boolean;
}

async function readHeld(
  desktop: Desktop,
  sheet: UiNode,
  writes: readonly Write[],
  progress: Progress,
): Promise<Held[]> {
  const read = await readCells(
    desktop,
    sheet,
    writes.map(({ position }) => position),
    progress,
  );
  const cells = read.filter((cell) => cell !== undefined);
  const contents = await desktop.ask(sheet.owner, progress, async (attended) =>
    desktop.driver.tree.sheets?.contents(cells, attended),
  );
  const byCell = new Map<UiNode | undefined, Pick<Held, 'number' | 'computed'> | undefined>(
    cells.map((cell, at) => [cell, contents?.[at]]),
  );
  return writes.map((write, at) => ({
    ...write,
    shown: cellText(read[at]),
    number: NaN,
    computed: false,
    ...byCell.get(read[at]),
  }));
}

function holdsValue({ kind, value, shown, number, computed }: Held): boolean {
  if (kind === 'formula') return computed;
  if (kind === 'number') return !computed && number === Number(value) && (number !== 0 || shown !== '');
  return shown === value && number === 0;
}

function warningsOf(held: readonly Held[], { formulas, asText }: EntryOptions): string[] {
  const about = (test: (one: Held) => boolean, what: string): string[] => {
    const cells = held.filter(test);
    return cells.length > 0 ? [`${addresses(cells)}: ${what}`] : [];
  };
  return [
    ...about(
      ({ kind, shown }) => kind === 'formula' && /^(#[A-Z/0]+[!?]?|Err:\d+|)$/.test(shown),
      'the formula gives an error, or an empty text.',
    ),
    ...about(({ kind, computed }) => kind === 'text' && computed, 'kept as a formula that gives the text.'),
    ...about(
      ({ value }) => !formulas && !asText && value.startsWith('='),
      'written as text, since formulas is not set.',
    ),
  ];
}

function addresses(writes: readonly Write[]): string {
  const named = writes.slice(0, NAMED_IN_WARNING).map(({ position }) => cellAddress(position));
  return named.join(', ') + (writes.length > named.length ? ` and ${writes.length - named.length} more` : '');
}
