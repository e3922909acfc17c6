// What people put below a table, and would not want entered as a row.
import type { Report } from '../parsed-row.ts';
import type { Grid, Line } from './grid.ts';

const TOTAL_WORD = String.raw`(?:grand |sub-? ?)?totals?|sum|(?:gesamt|zwischen)?summe|(?:ins)?gesamt|totaal|totale|somme|suma|summa|razem|итого|合計|合计`;
const ONLY_TOTAL = new RegExp(`^(?:${TOTAL_WORD}) ?:?$`, 'iu');
const MENTIONS_TOTAL = new RegExp(`(?<!\\p{L})(?:${TOTAL_WORD})(?!\\p{L})`, 'iu');
const OPENS_NOTE =
  /^(?:[*#] |[©†]|(?:notes?|source|n\.?b\.?) ?:|(?:exported|generated|printed|created|prepared|updated) (?:on|at|by|from)\b|page \d|\d+ (?:rows|records)\b|end of )/i;
const WORDS_OF_A_SENTENCE = 4;
const HALF_A_CENT = 0.005;
/** A dot or a comma may be either kind of separator, so each column is added up both ways. */
const DECIMAL_MARKS = ['.', ','];

export function reportFooters({ header, rows }: Grid, report: Report): void {
  const notesFrom = startOfNotes(rows);
  const table = rows.slice(0, notesFrom);
  const totals = totalsIn(table, header.cells.length);
  for (const { line } of totals)
    report(line, 'This row totals the rows above it. Remove it, or move it up if it is to be entered.');
  for (const { line, cells } of rows.slice(notesFrom)) {
    const kind = cells.some((cell) => ONLY_TOTAL.test(cell.trim())) ? 'a total' : 'a note';
    report(line, `This looks like ${kind} below the table. Remove it, or move it up if it is to be entered.`);
  }
}

const filled = ({ cells }: Line): string[] => cells.filter((cell) => cell.trim() !== '');
const wordCount = (text = ''): number => text.trim().split(/\s+/).length;

function startOfNotes(rows: Line[]): number {
  const counts = rows.map((row) => filled(row).length);
  // For each row, what all those above it have in common.
  let [fewest, longest] = [Infinity, 0];
  const above = rows.map((row, index) => {
    const before = { fewest, longest };
    fewest = Math.min(fewest, counts[index] ?? 0);
    longest = Math.max(longest, wordCount(filled(row)[0]));
    return before;
  });
  const fullest = counts.reduce((most, count) => Math.max(most, count), 0);
  let start = rows.length;
  let widestBelow = 0;
  for (let index = rows.length - 1; index > 0; index--) {
    const [row, { fewest = 0, longest = 0 } = {}] = [rows[index] as Line, above[index]];
    const [first = '', ...others] = filled(row);
    widestBelow = Math.max(widestBelow, others.length + 1);
    const isSparse = others.length === 0 && fullest > 1;
    const isSentence = wordCount(first) >= WORDS_OF_A_SENTENCE && wordCount(first) > longest;
    const readsAsNote = OPENS_NOTE.test(first) && !OPENS_NOTE.test(filled(rows[0] as Line)[0] ?? '');
    const standsApart =
      row.afterGap &&
      (widestBelow * 2 < fewest || (isSparse && widestBelow < fewest) || readsAsNote || first.endsWith(':'));
    if (standsApart || (isSparse && (readsAsNote || (isSentence && fewest > 1)))) start = index;
    else if (others.length + 1 === fullest && start > index + 1) break;
  }
  return start;
}

function totalsIn(rows: Line[], width: number): Line[] {
  const zeros = (): number[] => Array<number>(width * DECIMAL_MARKS.length).fill(0);
  const [overall, gaps] = [zeros(), new Set<number>()];
  let sinceLast = zeros();
  return rows.filter((row, index) => {
    const cells = Array.from({ length: width }, (_, column) => row.cells[column]?.trim() ?? '');
    const amounts = cells.flatMap((cell) => DECIMAL_MARKS.map((mark) => amountIn(cell, mark)));
    const matches = (sums: number[]): boolean =>
      amounts.some((amount, at) => amount !== 0 && Math.abs(amount - (sums[at] ?? 0)) < HALF_A_CENT);
    const isSum = matches(overall) || matches(sinceLast);
    const isLast = index === rows.length - 1;
    const lacksCell = cells.some((cell, column) => cell === '' && !gaps.has(column));
    // The label alone could be a customer's name, and a sum alone could be chance.
    const isTotal =
      row.addsUp ||
      (index > 0 && cells.some((cell) => ONLY_TOTAL.test(cell)) && (isSum || lacksCell)) ||
      (isLast && index > 1 && isSum && cells.some((cell) => MENTIONS_TOTAL.test(cell))) ||
      (isLast &&
        index > 1 &&
        isSum &&
        lacksCell &&
        !cells.some((cell) => /\p{L}{4}/u.test(cell)) &&
        cells[0] === '');
    if (isTotal) {
      sinceLast = zeros();
      return true;
    }
    for (const [column, cell] of cells.entries()) if (cell === '') gaps.add(column);
    for (const [at, amount] of amounts.entries())
      for (const sums of [overall, sinceLast]) sums[at] = (sums[at] ?? 0) + amount;
    return false;
  });
}

/** Reads 1,200.00, $12, 3,75 € and (5). Anything else counts as nothing. */
function amountIn(cell: string, decimalMark: string): number {
  const digits = /^[^\d]{0,6}(\d[\d.,'’\s]{0,30})[^\d]{0,6}$/.exec(cell)?.[1];
  if (!digits) return 0;
  const plain = digits.replace(decimalMark === '.' ? /[^\d.]/g : /[^\d,]/g, '').replace(',', '.');
  return (/[-−(]/.test(cell) ? -1 : 1) * Number(plain) || 0;
}
