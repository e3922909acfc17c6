import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { randomBytes } from 'node:crypto';
import writeWorkbook from 'write-excel-file/node';
import { tableFor } from '../../testing/rows.ts';

const variables = { name: {}, value: { default: '' } };
const header = ['name', 'value'];
const bookOf = (sheets) =>
  writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();
const valuesOf = async (bytes, format, warn) =>
  (await tableFor({ variables }, bytes, format, warn)).rows.map(({ inputs }) => inputs.value);

/** A workbook with one part edited as text, for what the writer cannot say. */
async function edited(rows, from, to, part = 'xl/worksheets/sheet1.xml') {
  const parts = unzipSync(await bookOf({ Rows: [header, ...rows] }));
  const text = strFromU8(parts[part]);
  expect(text).toMatch(from);
  return Buffer.from(zipSync({ ...parts, [part]: strToU8(text.replace(from, to)) }));
}

test('cells are read as they are shown', async () => {
  const cases = [
    [7, '00000', '00007'],
    [1234.5, '"$"#,##0.00_);("$"#,##0.00)', '$1,234.50'],
    [0.155, '0.0%', '15.5%'],
    [45324, 'dd.mm.yyyy', '02.02.2024'],
    [45325.75, 'd mmm yy h:mm AM/PM', '3 Feb 24 6:00 PM'],
    [0.1 + 0.2, undefined, '0.3'],
    [4930123456789, undefined, '4930123456789'],
    [true, undefined, 'TRUE'],
    [' 007 "a"\n{b}', undefined, ' 007 "a"\n{b}'],
  ];
  const rows = cases.map(([value, format]) => ['x', { value, format }]);
  expect(await valuesOf(await bookOf({ Rows: [['A title'], [], header, ...rows] }))).toEqual(
    cases.map((each) => each[2]),
  );
});

test('a number variable gets the number that is shown', async () => {
  const cells = [
    [1234.567, '"$"#,##0.00'],
    [-5, '0;(0)'],
    [0.15, '0%'],
    [3.5, '#,##0.00 "€"'],
  ];
  const book = await bookOf({ Rows: [['value'], ...cells.map(([value, format]) => [{ value, format }])] });
  const { rows } = await tableFor({ variables: { value: { type: 'number' } } }, book);
  expect(rows.map(({ inputs }) => inputs.value)).toEqual([1234.57, -5, 0.15, 3.5]);
});

test('a date whose order depends on the country is given year first, with a warning', async () => {
  const warnings = [];
  const book = await edited(
    [['x', { value: 45323, format: '0.0' }]],
    /<xf ([^>]*)numFmtId="1\d\d"/,
    '<xf $1numFmtId="14"',
    'xl/styles.xml',
  );
  expect(await valuesOf(book, {}, (warning) => warnings.push(warning))).toEqual(['2024-02-01']);
  expect(warnings).toEqual([expect.stringContaining('The dates in "value"')]);
});

test.each(['1', 'true'])('dates count from 1904 when the flag is %s', async (flag) => {
  const book = await edited(
    [['x', { value: 0, format: 'yyyy-mm-dd' }]],
    /<workbookPr ?\/>/,
    `<workbookPr date1904="${flag}"/>`,
    'xl/workbook.xml',
  );
  expect(await valuesOf(book)).toEqual(['1904-01-01']);
});

test('a cell that is merged downwards belongs to each of its rows', async () => {
  const rows = [header, ['a', { value: 'Rome', rowSpan: 2 }], ['b', null]];
  expect(await valuesOf(await bookOf({ Rows: rows }))).toEqual(['Rome', 'Rome']);
});

test('the sheet is the one that is named, or the only one that fits', async () => {
  const sheets = { Help: [['Fill in the next sheet']], May: [header, ['a', 1]] };
  expect(await valuesOf(await bookOf(sheets))).toEqual(['1']);
  const two = await bookOf({ ...sheets, June: [header, ['a', 2]] });
  expect(await valuesOf(two, { sheet: 'june' })).toEqual(['2']);
  for (const sheet of [undefined, 'July'])
    await expect(valuesOf(two, { sheet })).rejects.toMatchObject({
      hint: 'Choose with --sheet: "Help", "May", "June".',
    });
});

const rows = [
  ['a', 1],
  ['b', 5],
  ['c', 77],
];
const lastCell = /<c r="B4".*?<\/c>/;

test.each([
  [lastCell, '<c r="B4" t="e"><v>#N/A</v></c>', ':4:1: The cell B4 shows the error #N/A'],
  [lastCell, '<c r="B4"><f>B2*2</f></c>', ':4:1: The cell B4 has a formula that was never calculated'],
  [lastCell, '<c r="B4"><v>4111111111111110</v></c>', ':4:1: The cell B4 has more digits'],
  [lastCell, '<c r="B4"><f>SUM(B2:B3)</f><v>6</v></c>', ':4:1: This row totals'],
  [lastCell, '<c r="B4"><f>SUBTOTAL(109,Table1[value])</f><v>6</v></c>', ':4:1: This row totals'],
  ['<row r="3"', '<row r="3" hidden="1"', ':3:1: This row is hidden'],
  ['<row r="3"', '<row r="3" hidden="true"', ':3:1: This row is hidden'],
  ['</sheetData>', `${' '.repeat(100)}<`, 'It is damaged'],
])('refuses %s as %s', async (from, to, message) => {
  await expect(valuesOf(await edited(rows, from, to))).rejects.toThrow(message);
});

test('a small file that unpacks to a huge one is refused, whatever size it declares', async () => {
  const parts = unzipSync(await bookOf({ Rows: [header, ...rows] }));
  const name = 'xl/worksheets/sheet1.xml';
  const packed = Buffer.from(
    zipSync({
      ...parts,
      [name]: Buffer.concat([strToU8(`<!--${randomBytes(100_000).toString('hex')}-->`), parts[name]]),
    }),
  );
  const declaredSize = packed.lastIndexOf(name) - 22;
  packed.writeUInt32LE(65 * 2 ** 20, declaredSize);
  await expect(valuesOf(packed)).rejects.toThrow('the limit of 64 MiB');
  packed.writeUInt32LE(100, declaredSize);
  await expect(valuesOf(packed)).rejects.toThrow('Cannot read');
});

test('a workbook with a password, or an .xls, is named as such', async () => {
  const bytes = Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.alloc(512)]);
  await expect(valuesOf(bytes)).rejects.toThrow('It has a password, or is in the older .xls format');
});
