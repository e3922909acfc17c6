import { execute, writeTemporary } from './testing/sequence.ts';

const run = (text, args = {}) => execute({ url: writeTemporary('spellings.yml', text), ...args });
const echo = (words, more = '') => `{ tool_name: run_command, arguments: { run: 'echo ${words}'${more} } }`;
const script = (code, more = '') =>
  `{ tool_name: run_command, arguments: { engine: js, run: '${code}'${more} } }`;

test('inputs and defaults are written as they were typed', async () => {
  const { record } = await run(`
inputs: { zip: 01234, version: 1.10, phone: +4930123, list: [1.0, { iban: 12345678901234567890 }] }
variables:
  price: { type: number, default: 10.50 }
  name: { type: string, default: 1.20 }
  month: { type: enum, options: [01, 02], default: 02 }
  count: { type: number, default: 010 }
steps:
  - ${echo('{{zip}} {{inputs.version}} {{phone}} {{list[0]}} {{list[1].iban}} {{price}} {{name}} {{month}} {{count}} $V', ", env: { V: '{{version}}' }")}`);
  expect(record.env.stdout).toBe('01234 1.10 +4930123 1.0 12345678901234567890 10.50 1.20 02 10 1.10\n');
});

test('a script reckons with 10.50, and gets a postcode as text', async () => {
  const { record } = await run(`
inputs: { price: 10.50, zip: 01234 }
steps:
  - ${script('return { got: [price + 1, again + 1, zip, code] }', ", env: { again: '{{price}}', code: 007 }")}`);
  expect([record.env.got, record.warnings]).toEqual([[11.5, 11.5, '01234', '007'], undefined]);
});

test("1.10 in a script's env is text, and the run says so", async () => {
  const { record } = await run(
    `steps:\n  - ${script('return { got: [v, n, b] }', ', env: { v: 1.10, n: 2, b: True }')}`,
  );
  expect(record.env.got).toEqual(['1.10', 2, true]);
  expect(record.warnings).toEqual([expect.stringContaining('gets 1.10 as text')]);
});

test("a value from the caller or a step does not take the file's spelling", async () => {
  const text = `
inputs: { a: 1.10, b: 1.10, c: 1.10 }
variables: { d: { default: 1.10 } }
steps:
  - ${script('return { b: 1.1 }')}
  - ${echo('{{a}} {{b}} {{c}} {{d}}')}`;
  expect((await run(text, { inputs: { a: 1.1, d: 1.1 } })).record.env.stdout).toBe('1.1 1.1 1.10 1.1\n');
});

test('ids, older argument names, aliases and nested steps keep their spelling', async () => {
  const { record } = await run(`
inputs: { outer: 2.50, shared: &shared 0x7fff }
steps:
  - { id: 01, tool_name: run_command, arguments: { command: TRUE, timeout_ms: *shared, fail_on_error: false } }
  - tool_name: execute_sequence
    id: inner
    arguments:
      inputs: { zip: 01234, v: 1.10 }
      steps:
        - ${echo('{{outer}} {{zip}} {{v}} $A $B', ', env: { A: 007, B: *shared }')}`);
  expect(record.env['01_result'][0].stderr).toMatch(/TRUE: command not found/);
  expect(record.env.inner_result[0].env.stdout).toBe('2.50 01234 1.10 007 0x7fff\n');
});

test('a spelling is handed on to another file', async () => {
  const inner = writeTemporary(
    'inner.yml',
    `variables: { b: { type: string } }\nsteps: [${echo('{{a}} {{b}} {{c}}')}]`,
  );
  const { record } = await run(`
inputs: { price: 2.50 }
steps:
  - { id: inner, tool_name: execute_sequence, arguments: { url: '${inner}', inputs: { a: '{{price}}', b: 3.0, c: 007 } } }`);
  expect(record.env.inner_result[0].env.stdout).toBe('2.50 3.0 007\n');
});

test("a variable's regex gives its verdict, however it backtracks", async () => {
  const variables = { firm: { type: 'string', regex: String.raw`^(\w+\s?)+$` } };
  const inputs = { firm: 'Internationale Handelsgesellschaft Nordrhein und Westfalen GmbH.' };
  await expect(run(`steps: [${echo('a')}]`, { variables, inputs })).rejects.toThrow('"firm" must match');
});
