import type { CellPosition, UiNode } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import { searchedNames, type Selector } from '@terminator-kit/selector';
import type { Desktop } from '../desktop.ts';
import { fetchCells, isPartlyListed, isSearchable } from './large-tables.ts';
import type { AppView } from './views.ts';

const BATCH_CELLS = 2000;
const MAX_HITS = 50;
const MAX_BISECTED_COLUMNS = 20;

type NameReader = (positions: readonly CellPosition[]) => Promise<string[]>;

interface TableSearch {
  /** Cells are taken column by column: a row's name is usually in the first. */
  next: number;
  total: number;
  hits: CellPosition[];
}

/** Looks through the rows that are not on screen for the names in a selector, keeping its place between attempts. */
export class RowSearch {
  readonly #names: string[];
  readonly #tables = new Map<string, TableSearch>();

  constructor(selector: Selector) {
    this.#names = searchedNames(selector).map((name) => name.toLowerCase());
  }

  /** Says how far an unfinished search has come. */
  get unfinished(): string | undefined {
    const open = [...this.#tables.values()].find(({ next, total }) => next < total);
    return open && `${open.next} of a table's ${open.total} cells were searched`;
  }

  /** Adds cells that may match to `app`, a few at a time. It searches on only while the caller asks for more. */
  async *hits(desktop: Desktop, app: AppView, until: number, progress: Progress): AsyncGenerator<UiNode[]> {
    if (this.#names.length === 0) return;
    for (const table of app.nodes.filter(
      (node) => node.visible && isPartlyListed(node) && isSearchable(node),
    )) {
      const { rows = 0, columns = 0 } = table.table ?? {};
      const read: NameReader = (positions) =>
        desktop.ask(app.owner, progress, (attended) =>
          desktop.driver.tree.cellNames(table, positions, attended),
        );
      const search = this.#tables.get(table.ref) ?? {
        next: 0,
        total: 0,
        hits: await this.#guess(read, rows, columns),
      };
      search.total = rows * columns;
      this.#tables.set(table.ref, search);
      if (search.hits.length > 0) yield fetchCells(desktop, app, table, search.hits, progress);
      while (search.next < search.total && performance.now() < until) {
        const positions = Array.from(
          { length: Math.min(BATCH_CELLS, search.total - search.next) },
          (_, at) => ({
            row: (search.next + at) % rows,
            column: Math.floor((search.next + at) / rows),
          }),
        );
        const hits = this.#hitsAmong(positions, await read(positions));
        search.next += positions.length;
        search.hits = [...hits, ...search.hits].slice(0, MAX_HITS);
        if (hits.length > 0) yield fetchCells(desktop, app, table, search.hits, progress);
      }
    }
  }

  /** A long list is usually sorted by some column, and then a few reads find what a scan would take seconds for. */
  async #guess(read: NameReader, rows: number, columns: number): Promise<CellPosition[]> {
    const tried = Array.from({ length: Math.min(columns, MAX_BISECTED_COLUMNS) }, (_, column) => column);
    const found = await Promise.all(
      this.#names.flatMap((name) => tried.map((column) => bisect(read, name, column, rows))),
    );
    return found.filter((position) => position !== undefined);
  }

  /** Whole names first, so that the cap on hits never drops the best one. */
  #hitsAmong(positions: readonly CellPosition[], names: readonly string[]): CellPosition[] {
    const lowered = names.map((name) => name.toLowerCase());
    const whole = positions.filter((_, at) => this.#names.includes(lowered[at] ?? ''));
    const partial = positions.filter((_, at) => this.#names.some((name) => lowered[at]?.includes(name)));
    return [...new Set([...whole, ...partial])];
  }
}

/** Finds a cell with exactly that name, if the column is sorted either way. */
async function bisect(
  read: NameReader,
  name: string,
  column: number,
  rows: number,
): Promise<CellPosition | undefined> {
  const { compare } = new Intl.Collator('en', { numeric: true, sensitivity: 'accent' });
  const [first = '', last = ''] = await read([
    { row: 0, column },
    { row: rows - 1, column },
  ]);
  const direction = compare(first, last) > 0 ? -1 : 1;
  for (let [low, high] = [0, rows - 1]; low <= high;) {
    const row = Math.floor((low + high) / 2);
    const [text = ''] = await read([{ row, column }]);
    const order = compare(text, name) * direction;
    if (order === 0) return { row, column };
    if (order < 0) low = row + 1;
    else high = row - 1;
  }
  return undefined;
}
