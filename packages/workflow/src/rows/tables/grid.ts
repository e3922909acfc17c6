/** How far down a header may stand, below a title. */
export const HEADER_SEARCH_ROWS = 20;

/** A row of a table that has something in it. */
export interface Line {
  line: number;
  cells: string[];
  /** An empty row stands above it. */
  afterGap: boolean;
  /** In a workbook: the number that a formatted cell shows, by column. */
  numbers?: Map<number, number>;
  /** In a workbook: a formula in it adds up its own column. */
  addsUp?: boolean;
}

export interface Grid {
  header: Line;
  rows: Line[];
  delimiter?: string;
  sheet?: string;
}

/** Counts the cells that name something in the sequence. */
export type KnownNames = (cells: string[]) => number;

/** The header is the first line with the most known names. What stands above it is a title. */
export function findHeader(lines: Line[], countKnown: KnownNames): { index: number; known: number } {
  const counts = lines.slice(0, HEADER_SEARCH_ROWS).map(({ cells }) => countKnown(cells));
  const known = Math.max(0, ...counts);
  return { index: Math.max(0, counts.indexOf(known)), known };
}
