import { type CellRange, parseCellRange } from '@terminator-kit/accessibility';
import { SyntaxFault, type TermType } from '../syntax.ts';

export const cellTerm: TermType<CellRange> = {
  prefixes: ['cell'],
  parse(reader) {
    const { text, offset } = reader.value();
    const range = parseCellRange(text);
    if (range) return range;
    throw new SyntaxFault(
      'cell: takes a column and a row, as in cell:B7, or a range, as in cell:A1:C9 or cell:B:B.',
      offset,
    );
  },
  select: ({ first, last }, candidates) =>
    candidates.filter(
      ({ node: { cell } }) =>
        cell &&
        cell.row >= first.row &&
        cell.row <= last.row &&
        cell.column >= first.column &&
        cell.column <= last.column,
    ),
  needsWholeTree: true,
};
