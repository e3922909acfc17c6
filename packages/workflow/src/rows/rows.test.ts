import fc from 'fast-check';
import { appendFileSync, readFileSync } from 'node:fs';
import { tableFor } from '../testing/rows.ts';
import { writeTemporary } from '../testing/sequence.ts';
import { RowLedger } from './row-ledger.ts';

const variables = {
  full_name: { type: 'string' },
  age: { type: 'number' },
  member: { type: 'boolean', default: false },
};

const tableOf = (content, format) => tableFor({ variables }, content, format);
const rowsOf = async (content) => (await tableOf(content)).rows;

const csv = 'full_name,age,member,zip\n"Ng, Zoë",41,TRUE,007\nBo,7,,\n';

test.each([
  ['plain CSV', csv],
  ['a BOM, CRLF and empty rows', `\uFEFF${csv.replace('Bo', ',,,\n\nBo').replaceAll('\n', '\r\n')}`],
  ['semicolons and loose headers', 'Full Name; AGE ;member;zip\nNg, Zoë;41;true;007\nBo;7'],
  ['a sep line', 'sep=|\nfull_name|age|member|zip\nNg, Zoë|41|true|007\nBo|7||'],
  ['a title', `People, as of May\n\n${csv}`],
  [
    'UTF-16 with tabs',
    Buffer.from('\uFEFFfull_name\tage\tmember\tzip\r\nNg, Zoë\t41\tTRUE\t007\r\nBo\t7\t\t\r\n', 'utf16le'),
  ],
  [
    'JSON Lines',
    '{"full_name":"Ng, Zoë","age":41,"member":true,"zip":"007"}\n\n{"full_name":"Bo","age":7,"zip":""}',
  ],
  [
    'a JSON array, with null for a default',
    '[\n{"full_name":"Ng, Zoë","age":41,"member":true,"zip":"007"},\n{"full_name":"Bo","age":7,"member":null,"zip":""}]',
  ],
])('reads %s', async (_form, content) => {
  expect((await rowsOf(content)).map(({ inputs }) => inputs)).toEqual([
    { full_name: 'Ng, Zoë', age: 41, member: true, zip: '007' },
    { full_name: 'Bo', age: 7, zip: '' },
  ]);
});

test.each([
  ['full_name,age\n"A\nB",1\nBo,old\n,3', /:4:1: In "age", "old": write a number/],
  ['full_name,age\nA,1\n,3', /:3:1: .*"full_name" is required/],
  ['full_name,age\nA,12345678901234567891', /so many digits/],
  ['Ada,1\nBo,2', /uses none of the columns/],
  ['full_name,age\nNg, Zoë,41', /:2:1: This row has more cells/],
  ['full_name,age,Age\nA,1,2', /Two columns are named "age"/],
  ['full_name,age,menber\nA,1,true', /column "menber", and "member" has none/],
  ['full_name;age\nA;1.234', /thousands or decimals/],
  ['full_name\tage\tfee\nA\t1.234\t12,50', /thousands or decimals/],
  ['full_name,age\n"A,1', /:2:1: Quote Not Closed/],
  [Buffer.from('full_name,age\nZoë,1', 'latin1'), /:2:3: This is not UTF-8.*--encoding windows-1252/],
  ['{"full_name":"A","age":1}\n[1]', /:2:1: Each line/],
  ['[\n{"full_name":"A","age":1},\n{"age":2}\n]', /:3:1: .*"full_name" is required/],
  ['{"full_name":"A","age":1,"card":12345678901234567891}', /:1:1: In "card": .* so many digits/],
  ['full_name,age\nA,1.1\nB,2.2\nTotal,3.3', /:4:1: This row totals/],
  ['full_name,age\nA,1\nExported on Monday', /:3:1: This line has one cell/],
  ['full_name,age\n', /has no rows/],
  ['full_name,age\nA,1\n#N/A,2', /:3:1: In "full_name": #N\/A is a spreadsheet's error/],
  [
    '[\n{"full_name":"A","age":1},\n{"full_name":"B",\n"age":NaN}\n]',
    /^[^\n]*:4:1: This is not a valid JSON array[^\n]*$/,
  ],
])('refuses %j', (content, message) => expect(rowsOf(content)).rejects.toThrow(message));

test('a last row that is only named Total is a row', async () => {
  expect(await rowsOf('full_name,age\nA,1\nB,2\nTotal,100')).toHaveLength(3);
});

const texts = { variables: { name: {}, amount: { default: '' }, zip: { default: '' } } };
const cellsOf = async (content, format) =>
  (await tableFor(texts, content, format)).rows.map(({ cells }) => cells);

test.each([
  ['name,amount,zip\nAnna,Rome,1\nBob,",2\nCarl,",3\n', /:3:1: A quote joins lines 3 to 4/],
  ['name;amount;zip\r\nAnna;1;9\r\nBob;2;"\r\nCarl;3;8\r\nDan;4;"\r\n', /:3:1: A quote joins lines 3 to 5/],
  ['name,amount,zip\nBob,"\nCarl,"\n', /:2:1: A quote joins/],
  ['name,amount,zip\nBob, " ,2\nCarl, " ,3\n', /:2:1: (A quote joins|Invalid Closing Quote)/],
  ['name\nAnna\n"\n"\nBob\n', /:3:1: A quote joins/],
  ['name,amount,zip\n"Big Joe,1,2\nCarl,5" pipe,3\n', /:2:1: (A quote joins|Invalid Closing Quote)/],
  ['name,amount,zip\nJoe,"big,2\nCarl,pipe 5",3\n', /:2:1: A quote joins/],
  ['name,amount,zip\nBob,",2\n"Ng, Zoë",4,3\n', /:2:1: (A quote joins|Invalid Closing Quote)/],
  ['name;amount;zip\nAnna;1;2\n\nBob;";2\nCarl;1;3\n', /:4:1: Quote Not Closed/],
  ['name,amount,zip\nAnna,1,2\nBob,","\n', /:3:1: Two quotes join cells/],
  ['name;amount\nAnna;1,50\nBob;2,25\nTotal;3,75\n', /:4:1: This row totals/],
  ['name,amount\nAnna,"1,200.00"\nBob,"2,000.00"\nTotal due,"3,200.00"\n', /:4:1: This row totals/],
  ['name;amount\nAnna;1.200,00 €\nBob;-200,00 €\nSumme;1.000,00 €\n', /:4:1: This row totals/],
  ['name,amount\nAnna,$12.00\nBob,($2.00)\n,$10.00\n', /:4:1: This row totals/],
  [
    'name,amount\nA,1\nB,2\nSubtotal,3\nC,4\nSubtotal,4\nD,9\n',
    /:4:1: This row totals[^]*:6:1: This row totals/,
  ],
  ['name,amount,zip\nA,5,1\nB,7,4\nTotal,2,\n', /:4:1: This row totals/],
  ['name,amount\nAnna,1\nBob,2\n,\nChecked,\n', /:5:1: This looks like a note/],
  ['name,amount\nAnna,1\nBob,2\nAll amounts are in euros,\n', /:4:1: This looks like a note/],
  ['name,amount\nAnna,1\nBob,2\n\nPrinted:,3 May\n', /:5:1: This looks like a note/],
  [
    'name,amount\nAnna,1\nBob,2\nTotal,3\n,\nExported on 3 May,\n',
    /:4:1: This row totals[^]*:6:1: This looks like a note/,
  ],
  [
    'Invoices\nname,Betrag\nAnna,1\n',
    /:2:1: Nothing uses these columns: Betrag. These have no column.*: amount, zip/,
  ],
])('stops at %j', (content, message) => expect(cellsOf(content)).rejects.toThrow(message));

test.each([
  ['name,amount,zip\nAnna,"Main St, 5\nRome, Italy",1\n', ['Anna', 'Main St, 5\nRome, Italy', '1']],
  ['name,amount,zip\r\nAnna,"a,b\nc,d",1\r\n', ['Anna', 'a,b\nc,d', '1']],
  ['name,amount,zip\nAnna,5" pipe,"a\nb"\n', ['Anna', '5" pipe', 'a\nb']],
  ['name\n"a\nb"\n', ['a\nb']],
  ['name,amount\nAnna,1\nBob,2\nCarl,\n', ['Carl', '']],
  ['name,amount\nAnna,1\nBob,2\nCarl,3\n', ['Carl', '3']],
  ['name,amount\nAnna,1\n\nBob,2\n', ['Bob', '2']],
  ['name,amount\nAnna,1\nBob,2\nTotal Energies,50\n', ['Total Energies', '50']],
])('takes the last row of %j', async (content, cells) =>
  expect((await cellsOf(content)).at(-1)).toEqual(cells),
);

test('any cells that Excel saved come back as they were', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a1",;\n $'), maxLength: 8 });
  const row = fc.tuple(
    cell.map((text) => `x${text}`),
    cell,
    cell.map((text) => `z${text}`),
  );
  const line = (cells) => `${cells.map((text) => `"${text.replaceAll('"', '""')}"`).join(',')}\r\n`;
  return fc.assert(
    fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 4 }), async (rows) => {
      expect(await cellsOf(`name,amount,zip\r\n${rows.map(line).join('')}`)).toEqual(rows);
    }),
    { seed: 17, numRuns: 150 },
  );
});

test('the headers are checked against script files too', async () => {
  const script_file = writeTemporary('enter.js', 'enter(name, env["Post code"])');
  const sequence = { output_parser: { javascript_file_path: script_file } };
  expect((await tableFor(sequence, 'Post code\n1\n')).rows).toHaveLength(1);
  await expect(tableFor(sequence, 'Anna\nBob\n')).rejects.toThrow(/:1:1: The sequence uses none/);
});

test('a code page is read when it is named, and only when it fits', async () => {
  const western = Buffer.from('name\nZo\xeb \x80', 'latin1');
  const japanese = Buffer.from('name\n\x93\x8c\x8b\x9e', 'latin1');
  expect(await cellsOf(western, { encoding: 'CP1252' })).toEqual([['Zoë €']]);
  expect(await cellsOf(japanese, { encoding: 'shift_jis' })).toEqual([['東京']]);
  expect(await cellsOf('\uFEFFname\nZoë', { encoding: 'windows-1252' })).toEqual([['Zoë']]);
  await expect(cellsOf('name\nZoë', { encoding: 'windows-1252' })).rejects.toThrow('is UTF-8');
  await expect(cellsOf(western, { encoding: 'shift_jis' })).rejects.toThrow(':2:3: This is not shift_jis');
  await expect(cellsOf(western, { encoding: 'ansi' })).rejects.toThrow('not a known encoding');
});

describe('the results file', () => {
  const sample = readFileSync(new URL('../fixtures/results-v1.jsonl', import.meta.url), 'utf8');
  const statuses = async (path, content) => {
    const table = await tableOf(`full_name,age\n${content}`);
    const ledger = await RowLedger.open(path, table);
    await ledger.close();
    return table.rows.map((row) => ledger.resultOf(row)?.status);
  };

  test('version 1 is read as a kill leaves it, and follows rows that have moved', async () => {
    const path = writeTemporary('results.jsonl', sample);
    appendFileSync(path, '{"version":1,"row":2,"ke');
    expect(await statuses(path, 'New,3\nB,2\nA,1\nA,1')).toEqual([
      undefined,
      'interrupted',
      'success',
      undefined,
    ]);
    const lines = readFileSync(path, 'utf8').trim().split('\n').map(JSON.parse);
    expect(lines.map(({ row, inputs }) => [row, inputs.full_name])).toEqual([
      [2, 'B'],
      [3, 'A'],
    ]);
  });

  test('an entered row that was edited is not entered again', async () => {
    await expect(statuses(writeTemporary('r.jsonl', sample), 'A,100\nB,2')).rejects.toThrow(
      'Row 1 has been run',
    );
  });

  test('a file that holds something else is left alone', async () => {
    const path = writeTemporary('notes.txt', 'my notes');
    await expect(statuses(path, 'A,1')).rejects.toThrow('not a result');
    expect(readFileSync(path, 'utf8')).toBe('my notes');
  });
});
