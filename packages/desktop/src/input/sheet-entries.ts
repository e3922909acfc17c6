import {
  cellAddress,
  type CellPosition,
  type CellRange,
  type KeyStroke,
  plainKey,
  type UiNode,
} from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { readCells } from '../find/tables.ts';
import type { Element } from '../find/views.ts';
import { selectedAround } from './cells.ts';
import { Typist } from './typist.ts';

/** Typing, unlike F2, drops what the cell held and makes the sheet take the edit for a change. */
const OPEN_EDITOR: KeyStroke = { character: '_', modifiers: [] };
const ESCAPE: KeyStroke = plainKey('Escape');
/** How long a sheet that keeps answering may take to get to a key or a command. */
const STEP_MS = 5000;
const POLL_MS = 10;

/** Makes entries in a sheet's cells, as the sending part of a transaction. */
export class SheetEntries {
  readonly #desktop: Desktop;
  readonly #sheet: UiNode;
  readonly #typist: Typist;

  constructor(desktop: Desktop, sheet: Element, patienceMs: number | undefined) {
    this.#desktop = desktop;
    this.#sheet = sheet.node;
    this.#typist = new Typist(desktop, sheet, patienceMs);
  }

  /** Selects a range and scrolls to it, where the sheet has a way to. */
  select(range: CellRange, progress: Progress): Promise<boolean> {
    return this.#desktop.driver.tree.perform(this.#sheet, { kind: 'selectCells', range }, progress);
  }

  /** The sheet parses a text as if it had been typed, but corrects and completes nothing. */
  async enter(position: CellPosition, entry: string | number, progress: Progress): Promise<void> {
    const { tree } = this.#desktop.driver;
    const cell = await this.#cell(position, progress);
    if (typeof entry === 'number')
      return void (await tree.perform(cell, { kind: 'setNumber', value: entry }, progress));
    const selected = await this.select({ first: position, last: position }, progress);
    if (!selected && !(await tree.perform(cell, { kind: 'focus' }, progress))) throw refused(position);
    await this.#edit(position, entry, [], progress);
  }

  /** Gives a block its values in one edit, which the sheet takes as they are. False where it has no way to. */
  async fill(
    range: CellRange,
    rows: readonly (readonly (string | number)[])[],
    progress: Progress,
  ): Promise<boolean> {
    const { tree } = this.#desktop.driver;
    const { first } = range;
    const formula = await tree.sheets?.blockFormula(this.#sheet, first, rows, progress);
    if (!formula || !(await this.#selectOnly(range, progress))) return false;
    await this.#edit(first, formula, ['Alt'], progress);
    if (!(await this.#soon(() => this.#isComputed(first, progress), progress))) throw refused(first);
    await tree.perform(this.#sheet, { kind: 'dropFormulas' }, progress);
    // A command runs later, on whatever is selected by then.
    const dropped = await this.#soon(async () => !(await this.#isComputed(first, progress)), progress);
    await this.#press([ESCAPE], progress);
    return dropped;
  }

  /** Empties a block whose first cell holds something. */
  async clear(range: CellRange, progress: Progress): Promise<void> {
    const { first } = range;
    if (!(await this.#selectOnly(range, progress))) return;
    await this.#press([plainKey('Delete')], progress);
    const isEmpty = async (): Promise<boolean> =>
      !(await this.#cell(first, progress)).value && !(await this.#isComputed(first, progress));
    if (!(await this.#soon(isEmpty, progress))) throw refused(first);
  }

  async #selectOnly(range: CellRange, progress: Progress): Promise<boolean> {
    if (!(await this.select(range, progress))) return false;
    const there = async (): Promise<boolean> => (await this.#cell(range.first, progress)).focused;
    return (
      (await this.#soon(there, progress)) &&
      !(await selectedAround(this.#desktop, this.#sheet, range, progress))
    );
  }

  async #isComputed(position: CellPosition, progress: Progress): Promise<boolean> {
    const cell = await this.#cell(position, progress);
    return (await this.#desktop.driver.tree.sheets?.contents([cell], progress))?.[0]?.computed === true;
  }

  async #edit(
    cell: CellPosition,
    text: string,
    modifiers: KeyStroke['modifiers'],
    progress: Progress,
  ): Promise<void> {
    const draft = (): Promise<boolean> =>
      this.#desktop.driver.tree.perform(this.#sheet, { kind: 'setDraft', cell, text }, progress);
    await this.#press([OPEN_EDITOR], progress);
    if (!(await this.#soon(draft, progress))) {
      // Whatever has opened in its place must not keep the character. A dialog stays, since no key goes to one.
      await this.#press([ESCAPE], progress).catch(() => undefined);
      throw refused(cell);
    }
    await this.#press([{ key: 'Enter', modifiers }], progress);
  }

  async #cell(position: CellPosition, progress: Progress): Promise<UiNode> {
    const [cell] = await readCells(this.#desktop, this.#sheet, [position], progress);
    if (!cell) throw refused(position);
    return cell;
  }

  async #soon(done: () => Promise<boolean>, progress: Progress): Promise<boolean> {
    const deadline = performance.now() + STEP_MS;
    for (let last = false; !(await done()); last = performance.now() >= deadline) {
      if (last) return false;
      await progress.sleep(POLL_MS);
    }
    return true;
  }

  async #press(strokes: readonly KeyStroke[], progress: Progress): Promise<void> {
    await this.#typist.type({ strokes, hold: 'window' }, 0, progress);
    await this.#typist.land(0, progress);
  }
}

function refused(position: CellPosition): AutomationError {
  return new AutomationError('NoEffect', `${cellAddress(position)} did not take its entry`, {
    hint: 'It may be protected, or merged with others. See whether a dialog says why.',
  });
}
