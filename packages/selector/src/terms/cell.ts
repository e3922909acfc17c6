import type { CellPosition } from '@terminator-kit/accessibility';
import { parseCellAddress } from '../cells.ts';
import { SyntaxFault, type TermType } from '../syntax.ts';

export const cellTerm: TermType<CellPosition> = {
  prefixes: ['cell'],
  parse(reader) {
    const { text, offset } = reader.value();
    const cell = parseCellAddress(text);
    if (cell) return cell;
    throw new SyntaxFault('cell: takes a column and a row, as in cell:B7.', offset);
  },
  select: ({ row, column }, candidates) =>
    candidates.filter(({ node: { cell } }) => cell?.row === row && cell.column === column),
  needsWholeTree: true,
};
