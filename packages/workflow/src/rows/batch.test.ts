import fc from 'fast-check';
import { existsSync, linkSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tableFor } from '../testing/rows.ts';
import { writeTemporary } from '../testing/sequence.ts';
import { runRows } from './run-rows.ts';

const variables = { shop: { type: 'string' }, code: { type: 'string', secret: true } };
const sample = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8');

/** Rounds of one batch. `entered` is what the sequence was run with. A round is cut short at the code `dieAt`. */
function batch(earlier = '') {
  const results = writeTemporary('results.jsonl', earlier);
  const entered = [];
  async function run(rows, { sequence, dieAt, isSavedSince, ...choices } = {}) {
    const table = await tableFor({ variables, ...sequence }, ['shop,code', ...rows].join('\n'));
    if (isSavedSince !== undefined) utimesSync(isSavedSince ? results : table.file, 1, 1);
    return runRows(table, {
      input: 'flow.yml',
      choices: { results, ...choices },
      signal: new AbortController().signal,
      async execute({ shop, code }) {
        if (code === dieAt) throw new Error('Killed');
        entered.push(`${shop},${code}`);
        return shop === 'closed'
          ? { status: 'failed', failure: { error: '=Closed' } }
          : { status: 'success' };
      },
      onDoubts() {},
      onRowStart() {},
      onRowEnd() {},
    });
  }
  return { run, entered, results };
}

test('each row is entered once, however the file is sorted and extended', () => {
  const row = fc.tuple(fc.constantFrom('A', 'B'), fc.constantFrom('GIFT-1', 'GIFT-2', 'GIFT-3')).map(String);
  const round = fc.array(fc.tuple(row, fc.nat()), { minLength: 1, maxLength: 3 });
  return fc.assert(
    fc.asyncProperty(fc.array(round, { minLength: 2, maxLength: 3 }), async (rounds) => {
      const { run, entered, results } = batch();
      const rows = [];
      for (const added of rounds) {
        rows.reverse();
        for (const [text, at] of added) rows.splice(at % (rows.length + 1), 0, text);
        await run(rows);
      }
      expect(entered.sort()).toEqual(rows.sort());
      expect(readFileSync(results, 'utf8')).not.toContain('GIFT');
    }),
    { seed: 17, numRuns: 15 },
  );
});

test('two results files give the same secret different keys', async () => {
  const [one, other] = [batch(), batch()];
  await Promise.all([one.run(['A,1234']), other.run(['A,1234'])]);
  const keyIn = ({ results }) => JSON.parse(readFileSync(results, 'utf8')).key;
  expect(keyIn(one)).not.toBe(keyIn(other));
});

test('an entered row whose secret was edited stops the batch', async () => {
  const { run } = batch();
  await run(['A,GIFT-1']);
  await expect(run(['A,GIFT-2'])).rejects.toThrow('Row 1 has been run');
});

describe('the other inputs', () => {
  const more = { month: { default: 'May' }, password: { secret: true, required: false } };
  const given = (inputs, extra) => ({ sequence: { variables: { ...variables, ...more, ...extra }, inputs } });

  test.each([
    [{}, { month: 'June' }, '"month" was "May", and is now "June"'],
    [{ who: 'Anna' }, {}, '"who" was "Anna", and is now not given'],
    [{}, { who: 'Bob' }, '"who" was not given, and is now "Bob"'],
    [{ text: 'a'.repeat(500) }, { text: `${'a'.repeat(499)}b` }, '"text" was "(a long value'],
  ])('%#: are refused when they differ', async (first, second, message) => {
    const { run, entered } = batch();
    await run(['A,GIFT-1'], given(first));
    await expect(run(['A,GIFT-1', 'B,GIFT-2'], given(second))).rejects.toMatchObject({
      message: expect.stringContaining(message),
      hint: expect.stringContaining('A new --results file starts afresh'),
    });
    expect(entered).toEqual(['A,GIFT-1']);
  });

  test('may differ in a secret, in spelling, in what a column replaces and in a new default', async () => {
    const { run, entered } = batch();
    await run(['A,GIFT-1'], given({ password: 'hunter2', shop: 'X', limits: { a: 1, b: 2 } }));
    const second = { password: 'hunter3', shop: 'Y', limits: { b: 2, a: 1 }, month: 'May' };
    await run(['A,GIFT-1', 'B,GIFT-2'], given(second, { pause: { default: 5 } }));
    expect(entered).toEqual(['A,GIFT-1', 'B,GIFT-2']);
  });

  test('may be corrected while every row has failed', async () => {
    const { run, entered } = batch();
    await run(['closed,GIFT-1'], given({ month: 'Mya' }));
    await run(['closed,GIFT-1'], { ...given({}), retryFailed: true });
    expect(entered).toHaveLength(2);
  });
});

test('each interruption has an answer of its own, which does not outlive it', async () => {
  const { run, entered } = batch();
  const rows = ['A,GIFT-1', 'B,GIFT-2', 'A,GIFT-1', 'C,GIFT-3'];
  await run(rows.slice(0, 1));
  for (const dieAt of ['GIFT-2', 'GIFT-1']) await expect(run(rows, { dieAt })).rejects.toThrow('Killed');
  const [second, third] = (await run(rows)).inDoubt;
  expect([second, third]).toMatchObject([
    { number: 2, inputs: { shop: 'B' }, twins: 0 },
    { number: 3, inputs: { shop: 'A' }, twins: 1 },
  ]);
  const interrupted = [
    { answer: 'retry', interruption: second.interruption },
    { answer: 'done', interruption: third.interruption },
  ];
  await expect(run(rows, { interrupted, dieAt: 'GIFT-2' })).rejects.toThrow('Killed');
  expect((await run(rows, { interrupted })).inDoubt).toMatchObject([{ number: 2 }]);
  expect(entered).toEqual(['A,GIFT-1', 'C,GIFT-3']);
});

test('a row waits while its twin is in doubt', async () => {
  const { run, entered } = batch();
  const rows = ['A,GIFT-1', 'A,GIFT-1', 'B,GIFT-2'];
  await expect(run(rows, { dieAt: 'GIFT-1' })).rejects.toThrow('Killed');
  expect((await run(rows)).counts).toMatchObject({ interrupted: 1, not_run: 1, success: 1 });
  await run(rows, { interrupted: [{ answer: 'retry' }] });
  expect(entered).toEqual(['B,GIFT-2', 'A,GIFT-1', 'A,GIFT-1']);
});

describe('results that were stored', () => {
  const asItWas = ['A,GIFT-1111', 'B,GIFT-2222', 'A,GIFT-3333', 'A,GIFT-4444'];
  const inDoubt = [{ number: 3 }];

  test('in version 2 count after sorting', async () => {
    const { run, entered } = batch(sample('results-v2.jsonl'));
    expect(await run(asItWas.toReversed())).toMatchObject({ inDoubt: [{ number: 2 }] });
    expect(entered).toEqual(['A,GIFT-4444']);
  });

  test('in version 1 count, and from then on follow rows that differ only in a secret', async () => {
    const { run, entered, results } = batch(sample('results-v1-secret.jsonl'));
    expect(await run(asItWas, { isSavedSince: false })).toMatchObject({ inDoubt });
    expect(readFileSync(results, 'utf8')).not.toContain('"version":1');
    expect(await run(['A,GIFT-0000', ...asItWas.toReversed()], { isSavedSince: true })).toMatchObject({
      inDoubt,
    });
    expect(entered).toEqual(['A,GIFT-4444', 'A,GIFT-0000']);
  });

  test('in version 1 are not matched by order to a file that was saved since, unless the user vouches for it', async () => {
    const { run, entered, results } = batch(sample('results-v1-secret.jsonl'));
    await expect(run(['A,GIFT-0000', ...asItWas], { isSavedSince: true })).rejects.toThrow(
      'lines 2, 3, 5, 6',
    );
    expect(readFileSync(results, 'utf8')).toBe(sample('results-v1-secret.jsonl'));
    expect(await run([...asItWas, 'A,GIFT-0000'], { isSavedSince: true, sameOrder: true })).toMatchObject({
      inDoubt,
    });
    expect(entered).toEqual(['A,GIFT-4444', 'A,GIFT-0000']);
  });
});

describe('an export', () => {
  const rows = ['=1+1,GIFT-1', '-5,GIFT-2', 'closed,GIFT-3', '"_x0041_ ""GIFT-4""\n007",GIFT-4'];

  test('as CSV has each result, no formula and no secret', async () => {
    const path = writeTemporary('out.csv', 'an earlier export');
    await batch().run(rows, { export: path });
    expect(readFileSync(path, 'utf8').split('\r\n')).toEqual([
      '\uFEFF"shop","code","status","message","output"',
      `"'=1+1","***","success","The sequence finished",`,
      '"-5","***","success","The sequence finished",',
      `"closed","***","failed","'=Closed",`,
      '"_x0041_ ""***""\n007","***","success","The sequence finished",',
      '',
    ]);
  });

  test('as a workbook has the same text, also after an error', async () => {
    const path = writeTemporary('out.xlsx', '');
    await expect(batch().run(rows, { export: path, dieAt: 'GIFT-4' })).rejects.toThrow('Killed');
    expect((await tableFor({ variables }, readFileSync(path))).rows.map(({ cells }) => cells)).toEqual([
      ['=1+1', '***', 'success', 'The sequence finished', ''],
      ['-5', '***', 'success', 'The sequence finished', ''],
      ['closed', '***', 'failed', '=Closed', ''],
      ['_x0041_ "***"\n007', '***', 'interrupted', '', ''],
    ]);
  });

  test('that would replace the rows, under any name, or cannot be written, stops the batch first', async () => {
    const table = await tableFor({ variables }, 'shop,code\nA,1');
    const beside = (name) => join(dirname(table.file), name);
    linkSync(table.file, beside('hard.csv'));
    symlinkSync(table.file, beside('soft.csv'));
    for (const name of ['rows.csv', 'hard.csv', 'soft.csv', 'results.csv', 'out.txt', 'none/out.csv']) {
      const choices = { export: beside(name), results: beside('results.csv') };
      await expect(runRows(table, { input: 'flow.yml', choices })).rejects.toThrow('Cannot export');
    }
    expect(existsSync(beside('results.csv'))).toBe(false);
  });
});
