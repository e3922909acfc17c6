import { cellAddress, cellsIn } from '@terminator-kit/accessibility';
import fc from 'fast-check';
import { blocksOf, entriesFor, kindOf } from './cell-entries.ts';

test('only a plain number is a number, and a formula is one only on request', () => {
  const values = ['-1.5', '007', '+49', '12E3', '1234567890123456', '=A1'];
  expect(values.map((value) => kindOf(value, {}))).toEqual(['number', ...Array(5).fill('text')]);
  expect([kindOf('=A1', { formulas: true }), kindOf('42', { asText: true })]).toEqual(['formula', 'text']);
});

test.each(['=1+1', '+A1', '-A1', '@A1', '="&A1&"'])('no way of entering the text %s runs it', (value) => {
  for (const entry of entriesFor({ value, kind: 'text' })) expect(entry).toMatch(/^'|^="([^"]|"")*"$/);
});

test('blocks are rectangles of bounded size that hold each cell once', () => {
  const grid = fc.array(fc.array(fc.nat(9), { maxLength: 60, size: 'max' }), { maxLength: 40 });
  fc.assert(
    fc.property(grid, (rows) => {
      const writes = rows.flatMap((cells, row) =>
        cells.flatMap((given, column) =>
          given ? [{ position: { row, column }, value: 'x', kind: 'text' }] : [],
        ),
      );
      const addresses = (cells) => cells.map(({ position }) => cellAddress(position));
      const blocks = blocksOf(writes);
      for (const { range, rows: held } of blocks) {
        expect(addresses(held.flat())).toEqual(cellsIn(range).map(cellAddress));
        expect(Math.max(held.length, held[0].length)).toBeLessThanOrEqual(25);
      }
      expect(addresses(blocks.flatMap((block) => block.rows.flat())).sort()).toEqual(
        addresses(writes).sort(),
      );
    }),
    { seed: 7, numRuns: 30 },
  );
});
