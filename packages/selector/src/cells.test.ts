import { cellAddress, parseCellAddress } from '@terminator-kit/accessibility';
import fc from 'fast-check';
import { matchAll, parseSelector, searchedCells, wholeRange } from './index.ts';
import { node } from './testing/trees.ts';

test('cell: finds a cell by its spreadsheet address', () => {
  const cells = [0, 1].map((column) => node('DataItem', '', { cell: { row: 6, column } }));
  const selector = parseSelector('role:Table >> cell:b7');
  expect(matchAll(selector, [node('Table', '', {}, cells)])).toEqual([cells[1]]);
  expect(searchedCells(selector)).toEqual([{ first: { row: 6, column: 1 }, last: { row: 6, column: 1 } }]);
  expect(() => parseSelector('cell:B0')).toThrow('as in cell:B7');
});

test('addresses count columns as spreadsheets do, both ways', () => {
  expect([25, 26, 16_383].map((column) => cellAddress({ row: 0, column }))).toEqual(['Z1', 'AA1', 'XFD1']);
  fc.assert(
    fc.property(fc.nat(2 ** 31), fc.nat(20_000), (row, column) => {
      expect(parseCellAddress(cellAddress({ row, column }))).toEqual({ row, column });
    }),
    { seed: 4 },
  );
});

test.each([
  ['cell:B2:C3', 'B2 C2 B3 C3'],
  ['cell:$b$2:$b$3', 'B2 B3'],
  ['cell:B:B', 'B1 B2 B3'],
  ['cell:3:9', 'A3 B3 C3'],
])('%s is a range', (text, expected) => {
  const cells = [0, 1, 2].flatMap((row) =>
    [0, 1, 2].map((column) => node('DataItem', '', { cell: { row, column } })),
  );
  const found = matchAll(parseSelector(text), [node('Table', '', {}, cells)]);
  expect(found.map(({ cell }) => cellAddress(cell)).join(' ')).toBe(expected);
  expect(wholeRange(parseSelector(text))).toBeDefined();
  expect(wholeRange(parseSelector(`${text} >> nth:0`))).toBeUndefined();
});

test.each(['B', '3', 'C3:A1', 'A1:B2:C3', 'A1:'])('cell:%s is refused', (text) => {
  expect(() => parseSelector(`cell:${text}`)).toThrow('cell:A1:C9');
});
