import { AutomationError, messageOf } from '@terminator-kit/core';
import { parse } from 'csv-parse/sync';
import type { Report } from '../parsed-row.ts';
import { findHeader, type Grid, HEADER_SEARCH_ROWS, type KnownNames, type Line } from './grid.ts';
import { reportStrayQuotes, STRAY_QUOTE_ADVICE } from './stray-quotes.ts';

const DELIMITERS = [',', ';', '\t', '|'];

interface Reading {
  lines: Line[];
  /** Where the lines stop short, and why. */
  broken?: { line: number; cause: string };
}

/** The known names tell the header from a title above it, and so the delimiter from other punctuation. */
export function readCsv(source: string, file: string, countKnown: KnownNames, report: Report): Grid {
  const declared = /^"?sep=(.)"?[\r\n]/i.exec(source)?.[1];
  const text = source.replace(/\r\n?/g, '\n').replace(declared ? /^.*/ : /^/, '');
  const readings = (declared ? [declared] : DELIMITERS).map((delimiter) => {
    const { lines } = parseLines(text, delimiter, HEADER_SEARCH_ROWS);
    const { index, known } = findHeader(lines, countKnown);
    return { delimiter, index, known, width: lines[index]?.cells.length ?? 0 };
  });
  const { delimiter = ',', index = 0 } =
    readings.sort((a, b) => b.known - a.known || b.width - a.width)[0] ?? {};
  const { lines, broken } = parseLines(text, delimiter);
  const [header, ...rows] = lines.slice(index);
  if (header) reportStrayQuotes(source, { header, rows, delimiter }, report);
  if (broken && !header)
    throw new AutomationError(
      'InvalidFile',
      `${file}:${broken.line}:1: ${broken.cause}. ${STRAY_QUOTE_ADVICE}`,
    );
  if (broken) report(broken.line, `${broken.cause}. ${STRAY_QUOTE_ADVICE}`);
  if (!header) throw new AutomationError('InvalidFile', `${file} is empty`);
  return { header, rows, delimiter };
}

function parseLines(text: string, delimiter: string, limit?: number): Reading {
  const lines: Line[] = [];
  let [lastLine, afterGap] = [0, false];
  try {
    parse(text, {
      delimiter,
      relax_column_count: true,
      relax_quotes: true,
      trim: true,
      on_record(cells: string[], { lines: end }) {
        const isEmpty = cells.every((cell) => /^[ \t]*$/.test(cell));
        if (!isEmpty) lines.push({ line: lastLine + 1, cells, afterGap });
        [lastLine, afterGap] = [end, isEmpty];
        // Only the records that are handed back count towards `to`.
        return limit && !isEmpty ? cells : null;
      },
      to: limit,
    });
    return { lines };
  } catch (error) {
    // The rest of the parser's message may quote a cell, and names the line where it gave up.
    return { lines, broken: { line: lastLine + 1, cause: messageOf(error).replace(/:.*/s, '') } };
  }
}
