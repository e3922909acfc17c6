// A quote that opens a cell takes in everything up to the next quote, and the result can be valid CSV.
import type { Report } from '../parsed-row.ts';
import type { Grid } from './grid.ts';

export const STRAY_QUOTE_ADVICE =
  'Write out the value that a ditto mark (") stands for, and a quote that belongs to a value as in "5"" pipe".';

export function reportStrayQuotes(
  source: string,
  { header, rows, delimiter = ',' }: Grid,
  report: Report,
): void {
  if (!source.includes('"')) return;
  const written = source.split(/\r\n?|\n/);
  const breaks = source.match(/\r\n?|\n/g) ?? [];
  const width = header.cells.length;
  // A sentence has a space after its commas, and a table has none unless its header has.
  const prose = written[header.line - 1]?.includes(`${delimiter} `) ? undefined : `${delimiter} `;
  const widthOf = (line: string): number => cellCount(prose ? line.replaceAll(prose, ' ') : line, delimiter);
  const isAlone = (beside = ''): boolean => beside === delimiter || beside === '\n';

  for (const { line, cells } of [header, ...rows]) {
    if (cells.length < width && cells.some((cell) => cell.trim() === delimiter))
      report(line, `Two quotes join cells of this row. ${STRAY_QUOTE_ADVICE}`);
    const long = cells.filter((cell) => cell.includes('\n'));
    if (long.length === 0) continue;
    const last = line + long.join('').split('\n').length - 1;
    const lines = written.slice(line - 1, last);
    const record = lines.join('\n');
    const isMisquoted = long.some((cell) => !record.includes(`"${cell.replaceAll('"', '""')}"`));
    // Excel ends a row with CRLF, and a line within a cell with LF.
    const breaksLikeRows = breaks.slice(line - 1, last - 1).includes(breaks[header.line - 1] ?? '\n');
    const widths = lines.filter((text) => text.trim() !== '').map(widthOf);
    const hasDittos = long.some((cell) => {
      const bare = cell.replaceAll(' ', '');
      return isAlone(bare[0]) && isAlone(bare.at(-1));
    });
    const areRows = hasDittos
      ? widths.every((count) => count >= Math.min(2, width))
      : width > 1 && widths.every((count) => count === width);
    if (isMisquoted || (breaksLikeRows && areRows))
      report(
        line,
        `A quote joins lines ${line} to ${last} into one row. ${STRAY_QUOTE_ADVICE} If they are one row, save the table as .xlsx.`,
      );
  }
}

/** How many cells the line would have as a row of its own, with a quote that has no partner taken as text. */
function cellCount(line: string, delimiter: string): number {
  const marked = line.replaceAll(delimiter, '\n');
  return marked.replace(/(?<=^|\n)"(?!\n)(?:[^"]|"")*"(?=\n|$)/g, '').split('\n').length;
}
